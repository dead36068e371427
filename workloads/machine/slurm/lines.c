#include "workloads/machine/slurm/lines.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/chars.h"
#include "base/text.h"
#include "base/units.h"

#define BLANKS " \t"
#define INCLUDE_DEPTH_MAX 16
#define FILES_MAX 1000
#define BYTES_MAX ((size_t)64 << 20)

typedef struct reading {
    bl_slurm_lines *lines;
    const char *top; /* the file that includes the others */
    bool lacks_include;
    int depth, files;
    size_t bytes;
} reading;

static bool cut_pair(char **at, bl_slurm_pair *pair, bl_error *error)
{
    char *key = *at, *key_end = key + strcspn(key, "=" BLANKS);
    char *value = key_end + strspn(key_end, BLANKS);
    if (*value++ != '=' || key_end == key)
        return bl_fail(error,
                       "'%.60s' is not of the form Key=Value; give slurm.conf itself, and start "
                       "a comment with #",
                       key);
    /* Blanks may follow the equals sign. But if the word after them is itself a pair, this value is
     * empty. */
    char *word = value + strspn(value, BLANKS);
    if (*key_end != '=' || *word == '"' || word[strcspn(word, "=" BLANKS)] != '=')
        value = word;
    bool quoted = *value == '"';
    value += quoted;
    char *end = value + strcspn(value, quoted ? "\"" : BLANKS);
    *key_end = '\0';
    if (quoted && !*end)
        return bl_fail(error, "%.60s: the closing quote is missing", key);
    *at = *end ? end + 1 + strspn(end + 1, BLANKS) : end;
    *end = '\0';
    *pair = (bl_slurm_pair){key, value};
    return true;
}

/* Some settings, such as a program's arguments, end in words that are not pairs. */
static bool is_free_text(const bl_slurm_line *line)
{
    return line->pairs.count > 0 && (strcasestr(line->pairs.items[0].key, "prolog") ||
                                     strcasestr(line->pairs.items[0].key, "epilog") ||
                                     strcasestr(line->pairs.items[0].key, "prog") ||
                                     strcasestr(line->pairs.items[0].key, "command"));
}

static bool add_line(bl_slurm_lines *lines, const bl_text *file, size_t number, const char *text,
                     bl_error *error)
{
    if (!bl_vec_push(lines, (bl_slurm_line){0}, error))
        return false;
    bl_slurm_line *line = &lines->items[lines->count - 1];
    line->place = bl_format(error, "%s:%zu", bl_text_name(file), number);
    line->text = bl_strdup(text, error);
    if (!line->place || !line->text)
        return false;
    for (char *at = line->text; *at && !is_free_text(line);) {
        bl_slurm_pair pair;
        if (!cut_pair(&at, &pair, error) || !bl_vec_push(&line->pairs, pair, error))
            return bl_fail_in(error, "%s", line->place);
    }
    return true;
}

/* Cuts off the comment and the blanks at the end, and drops the backslashes that escape other
 * characters. Gives the new length. */
static size_t clean_line(char *line, bool *continued)
{
    size_t length = 0;
    *continued = false;
    for (const char *at = line; *at && *at != '#' && !*continued; at++) {
        if (*at == '\\') {
            const char *next = at + 1 + strspn(at + 1, BLANKS);
            *continued = !*next || (*next == '#' && next > at + 1);
            at += !*continued;
        }
        if (!*continued)
            line[length++] = *at;
    }
    while (!*continued && length > 0 && strchr(BLANKS, line[length - 1]))
        length--;
    return length;
}

/* Joins a line and those that continue it. `joined` is left with no items at the end. */
static bool read_joined(reading *self, bl_text *file, bl_chars *joined, bl_error *error)
{
    joined->count = 0;
    for (bool continued = true; continued;) {
        char *line;
        size_t length;
        if (!bl_text_read_line(file, &line, &length, error))
            return false;
        if (!line)
            return joined->count == 0 || bl_vec_push(joined, '\0', error);
        self->bytes += length + 1;
        if (self->bytes > BYTES_MAX)
            return bl_fail(error, "%s: the limit for a slurm.conf is 64 MiB", bl_text_name(file));
        length = clean_line(line, &continued);
        if (!bl_chars_add_part(joined, line, length, error))
            return false;
    }
    return bl_vec_push(joined, '\0', error);
}

char *bl_slurm_path_beside(const char *file, const char *name, bl_error *error)
{
    const char *slash = strrchr(file, '/');
    return bl_format(error, "%.*s/%s", slash ? (int)(slash - file) : 1, slash ? file : ".", name);
}

/* A relative name starts at the including file's folder. An absolute one may not be on this
 * computer, as when a site's files were copied from /etc/slurm. Then ever shorter ends of it are
 * tried in the copy. */
static char *included_path(const reading *self, const char *parent, const char *name,
                           bl_error *error)
{
    if (*name != '/')
        return bl_slurm_path_beside(parent, name, error);
    if (access(name, F_OK) == 0)
        return bl_strdup(name, error);
    for (const char *slash = name; slash; slash = strchr(slash + 1, '/')) {
        char *path = bl_slurm_path_beside(self->top, slash + 1, error);
        if (!path || access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return bl_slurm_path_beside(parent, strrchr(name, '/') + 1, error);
}

/* %c stands for the name of the cluster, in lower case. */
static bool expand_name(const bl_slurm_lines *lines, const char *name, bl_chars *expanded,
                        bl_error *error)
{
    const char *cluster = NULL;
    for (size_t i = 0; strstr(name, "%c") && i < lines->count; i++)
        if (bl_slurm_line_is(&lines->items[i], "ClusterName"))
            cluster = lines->items[i].pairs.items[0].value;
    bool ok = true;
    for (; ok && *name && expanded->count < PATH_MAX; name++) {
        if (strncmp(name, "%c", 2) != 0) {
            ok = bl_vec_push(expanded, *name, error);
            continue;
        }
        ok = cluster || bl_fail(error, "%%c needs a ClusterName line before it");
        for (const char *at = cluster; ok && *at; at++)
            ok = bl_vec_push(expanded, (char)tolower((unsigned char)*at), error);
        name++;
    }
    return ok && bl_vec_push(expanded, '\0', error);
}

// NOLINTBEGIN(misc-no-recursion): INCLUDE_DEPTH_MAX bounds it
static bool read_file(reading *self, const char *path, bl_error *error);

static bool include(reading *self, const bl_text *file, const char *name, bl_error *error)
{
    if (self->depth == INCLUDE_DEPTH_MAX || ++self->files > FILES_MAX) {
        bl_error_set(error, "Include is limited to %d files, %d deep; does a file include itself?",
                     FILES_MAX, INCLUDE_DEPTH_MAX);
        return bl_text_blame(file, error);
    }
    bl_chars expanded = {0};
    char *path = expand_name(self->lines, name, &expanded, error)
                     ? included_path(self, bl_text_name(file), expanded.items, error)
                     : NULL;
    free(expanded.items);
    if (!path)
        return bl_text_blame(file, error);
    if (access(path, R_OK) != 0) {
        self->lacks_include = true;
        bl_error_set(error, "cannot read the included file %s; copy it there", path);
        free(path);
        return bl_text_blame(file, error);
    }
    self->depth++;
    bool ok = read_file(self, path, error);
    self->depth--;
    free(path);
    return ok;
}

static bool read_file(reading *self, const char *path, bl_error *error)
{
    bl_text *file = bl_text_open(path, error);
    bl_chars joined = {0};
    bool ok = file != NULL;
    while (ok) {
        size_t number = bl_text_line_number(file) + 1;
        ok = read_joined(self, file, &joined, error);
        if (!ok || joined.count == 0)
            break;
        const char *text = joined.items + strspn(joined.items, BLANKS);
        size_t word = strcspn(text, BLANKS);
        if (word == strlen("include") && strncasecmp(text, "include", word) == 0 && text[word])
            ok = include(self, file, text + word + strspn(text + word, BLANKS), error);
        else if (*text)
            ok = add_line(self->lines, file, number, text, error);
    }
    free(joined.items);
    if (file)
        bl_text_close(file);
    return ok;
}

// NOLINTEND(misc-no-recursion)

bool bl_slurm_lines_read(bl_slurm_lines *lines, const char *path, bool *lacks_include,
                         bl_error *error)
{
    reading self = {.lines = lines, .top = path};
    bool ok = read_file(&self, path, error);
    if (lacks_include)
        *lacks_include = self.lacks_include;
    return ok;
}

void bl_slurm_lines_free(bl_slurm_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i].place);
        free(lines->items[i].text);
        free(lines->items[i].pairs.items);
    }
    free(lines->items);
    *lines = (bl_slurm_lines){0};
}

bool bl_slurm_line_is(const bl_slurm_line *line, const char *key)
{
    return strcasecmp(line->pairs.items[0].key, key) == 0;
}

const char *bl_slurm_line_value(const bl_slurm_line *line, const char *key)
{
    for (size_t i = line->pairs.count; i-- > 0;)
        if (strcasecmp(line->pairs.items[i].key, key) == 0)
            return line->pairs.items[i].value;
    return NULL;
}

const bl_slurm_line *bl_slurm_lines_find(const bl_slurm_lines *lines, const char *key)
{
    for (size_t i = 0; i < lines->count; i++)
        if (bl_slurm_line_is(&lines->items[i], key))
            return &lines->items[i];
    return NULL;
}

bool bl_slurm_lines_each(const bl_slurm_lines *lines, const char *key,
                         bool (*read)(void *, const bl_slurm_line *, bl_error *), void *context,
                         bl_error *error)
{
    for (size_t i = 0; i < lines->count; i++) {
        const bl_slurm_line *line = &lines->items[i];
        if (bl_slurm_line_is(line, key) && !read(context, line, error))
            return bl_fail_in(error, "%s", line->place);
    }
    return true;
}

bool bl_slurm_list_has(const char *list, const char *word)
{
    for (size_t length; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && strncasecmp(list, word, length) == 0)
            return true;
    }
    return false;
}

bool bl_slurm_count(const char *text, int64_t most, int64_t *count, bl_error *error)
{
    return bl_parse_integer(text, count, error) &&
           ((*count >= 0 && *count <= most) ||
            bl_fail(error, "%.60s is not between 0 and %lld", text, (long long)most));
}
