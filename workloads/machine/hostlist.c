#include "workloads/machine/hostlist.h"

#include <stdio.h>
#include <string.h>

#include "sim/machine.h"

#define HOST_LENGTH_MAX 255
#define DIGITS_MAX 9
#define SEPARATORS ", \t"

typedef struct range {
    long first, last;
    int width;
} range;

typedef struct expansion {
    bl_host_visitor *visit;
    void *context;
    char host[HOST_LENGTH_MAX + 1];
} expansion;

static bool scan_number(const char **at, long *number)
{
    size_t digits = strspn(*at, "0123456789");
    *number = strtol(*at, NULL, 10);
    *at += digits;
    return digits > 0 && digits <= DIGITS_MAX;
}

/* Moves from a [ or a comma to the comma or ] after the range. */
static bool scan_range(const char **at, range *into)
{
    const char *start = ++*at;
    bool ok = scan_number(at, &into->first);
    into->width = (int)(*at - start);
    into->last = into->first;
    if (ok && **at == '-') {
        ++*at;
        ok = scan_number(at, &into->last);
    }
    return ok && into->first <= into->last && (**at == ',' || **at == ']');
}

/* Moves to the end of one pattern, and adds its hosts to *total. */
static bool measure(const char **at, double *total, bl_error *error)
{
    double hosts = 1;
    size_t length = 0;
    for (; !strchr(SEPARATORS, **at); ++*at) {
        if (**at == ']')
            return bl_fail(error, "a ] has no [ before it");
        if (**at == '=')
            return bl_fail(error, "it may hold no =; is a quote out of place?");
        double choices = **at != '[';
        length += **at == '[' ? DIGITS_MAX : 1;
        for (range next; **at == '[' || **at == ',';
             choices += (double)(next.last - next.first + 1))
            if (!scan_range(at, &next))
                return bl_fail(error, "brackets hold numbers and rising ranges, as in n[01-08,12]");
        hosts *= choices;
    }
    *total += hosts;
    return length <= HOST_LENGTH_MAX || bl_fail(error, "a host's name is too long");
}

/* Each bracket goes one level deeper, so the length of a name bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool expand(expansion *self, size_t length, const char *pattern, bl_error *error)
{
    size_t plain = strcspn(pattern, "[" SEPARATORS);
    memcpy(self->host + length, pattern, plain);
    length += plain;
    self->host[length] = '\0';
    const char *at = pattern + plain;
    if (*at != '[')
        return length == 0 || self->visit(self->context, self->host, error);
    const char *rest = strchr(at, ']') + 1;
    for (range next; *at != ']' && scan_range(&at, &next);)
        for (long number = next.first; number <= next.last; number++) {
            int digits = snprintf(self->host + length, sizeof self->host - length, "%0*ld",
                                  next.width, number);
            if (!expand(self, length + (size_t)digits, rest, error))
                return false;
        }
    return true;
}

bool bl_hostlist_each(const char *list, bl_host_visitor *visit, void *context, bl_error *error)
{
    double total = 0;
    for (const char *at = list; *at; at += strspn(at, SEPARATORS))
        if (!measure(&at, &total, error))
            return bl_fail_in(error, "the host list '%.80s'", list);
    if (total > BL_NODES_MAX)
        return bl_fail(error, "the host list '%.80s' is too long; the limit is %d hosts", list,
                       BL_NODES_MAX);
    expansion self = {.visit = visit, .context = context};
    for (const char *at = list; *at; at += strspn(at, SEPARATORS))
        if (!expand(&self, 0, at, error) || !measure(&at, &total, error))
            return false;
    return true;
}

/* Where the digits that end the name begin. */
static size_t stem_length(const char *host)
{
    size_t length = strlen(host);
    while (length > 0 && g_ascii_isdigit(host[length - 1]))
        length--;
    return length;
}

/* Whether `next` is `host` with the next number, padded as that is. */
static bool follows(const char *host, const char *next)
{
    size_t stem = stem_length(host), width = strlen(host + stem);
    if (width == 0 || width > DIGITS_MAX || strncmp(host, next, stem) != 0)
        return false;
    char number[sizeof "-9223372036854775808"];
    snprintf(number, sizeof number, "%0*ld", (int)width, strtol(host + stem, NULL, 10) + 1);
    return strcmp(next + stem, number) == 0;
}

void bl_hostlist_add(bl_hostlist_writer *self, const char *host)
{
    if (self->first && !(host && follows(self->last, host))) {
        int stem = (int)stem_length(self->first);
        if (self->first == self->last)
            g_string_append(self->text, self->first);
        else
            g_string_append_printf(self->text, "%.*s[%s-%s]", stem, self->first, self->first + stem,
                                   self->last + stem);
        g_string_append(self->text, host ? "," : "");
        self->first = NULL;
    }
    self->first = self->first ? self->first : host;
    self->last = host;
}
