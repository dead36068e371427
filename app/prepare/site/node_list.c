#include "app/prepare/site/node_list.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "workloads/machine/fields.h"
#include "workloads/machine/hostlist.h"

typedef struct collector {
    const bl_machine *machine;
    bl_node_spans *spans;
    bl_names *unknown;
} collector;

static bool add_span(bl_node_spans *spans, int64_t first, int64_t count, bl_error *error)
{
    if (spans->count > 0) {
        bl_node_span *last = &spans->items[spans->count - 1];
        if (last->first + last->count == first) {
            last->count += (int32_t)count;
            return true;
        }
    }
    return bl_vec_push(spans, ((bl_node_span){(int32_t)first, (int32_t)count}), error);
}

/* Positions low .. high count through all the groups of that name. */
static bool add_positions(const collector *self, const char *name, int64_t low, int64_t high,
                          bl_error *error)
{
    int64_t passed = 0;
    bool known = false;
    for (size_t g = 0; g < self->machine->groups.count; g++) {
        const bl_node_group *group = &self->machine->groups.items[g];
        if (!bl_group_answers_to(self->machine, g, name))
            continue;
        int64_t from = BL_MAX(low - passed, 0), to = BL_MIN(high - passed, group->count - 1);
        if (from <= to && !add_span(self->spans, group->first + from, to - from + 1, error))
            return false;
        passed += group->count;
        known = true;
    }
    if (!known)
        return bl_fail_unknown_group(self->machine, name, error);
    return high < passed || high == INT64_MAX ||
           bl_fail(error, "%.60s has %s, counted from 0", name,
                   bl_human_tally((double)passed, "node").text);
}

static bool add_range(const collector *self, const char *name, char *range, bl_error *error)
{
    int64_t low, high;
    const char *first = strsep(&range, "-");
    if (!bl_parse_integer(first, &low, error) ||
        !bl_parse_integer(range ? range : first, &high, error) || high < low || high > BL_NODES_MAX)
        return bl_fail(error, "write the nodes' numbers as in %.60s[0-3,8]", name);
    return add_positions(self, name, low, high, error);
}

/* `group` or `group[0-3,8]`; the text is cut up. */
static bool add_group(const collector *self, char *text, bl_error *error)
{
    const char *name = strsep(&text, "[");
    if (!text)
        return add_positions(self, name, 0, INT64_MAX, error);
    char *ranges = strsep(&text, "]");
    if (!text || *text)
        return bl_fail(error, "name one group a row, as in %.60s[0-3,8]", name);
    while (ranges)
        if (!add_range(self, name, strsep(&ranges, ","), error))
            return false;
    return true;
}

static bool add_percentage(const bl_machine *machine, const char *text, bl_node_spans *spans,
                           bl_error *error)
{
    double fraction;
    if (!bl_parse_percentage(text, &fraction, error))
        return false;
    if (bl_machine_is_pool(machine)) {
        int64_t count = bl_fraction_of(fraction, machine->cores);
        return count == 0 || add_span(spans, 0, count, error);
    }
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        int64_t count = bl_fraction_of(fraction, group->count);
        if (count > 0 && !add_span(spans, group->first + group->count - count, count, error))
            return false;
    }
    return true;
}

bool bl_nodes_by_position(const bl_machine *machine, const char *text, bl_node_spans *spans,
                          bl_error *error)
{
    if (strchr(text, '%'))
        return add_percentage(machine, text, spans, error);
    bool is_pool = bl_machine_is_pool(machine);
    int64_t all = is_pool ? machine->cores : machine->nodes, count = all;
    if (strcasecmp(text, "all") == 0 || bl_parse_integer(text, &count, error))
        return count >= 1 && count <= all
                   ? add_span(spans, 0, count, error)
                   : bl_fail(error, "%.60s is out of range; the machine has %s", text,
                             bl_human_tally((double)all, is_pool ? "processor" : "node").text);
    if (is_pool)
        return bl_fail(
            error,
            "a pool has no nodes called '%.60s'; give all, a number of processors or a percentage",
            text);
    char *copy = bl_strdup(text, error);
    bool ok = copy && add_group(&(collector){machine, spans, NULL}, copy, error);
    free(copy);
    return ok;
}

static bool add_host(void *context, const char *host, bl_error *error)
{
    const collector *self = context;
    const bl_names *hosts = &self->machine->hosts;
    bl_name name = bl_names_find(hosts, host);
    if (name) {
        int32_t node = bl_machine_node_of(self->machine, name);
        return node < 0 || add_span(self->spans, node, 1, error);
    }
    if (self->unknown)
        return bl_names_intern(self->unknown, host, strlen(host), &name, error);
    bl_suggestion suggestion = {.unknown = host};
    for (bl_name known = 1; known < bl_names_count(hosts); known++)
        bl_suggestion_offer(&suggestion, bl_names_text(hosts, known));
    return bl_fail_unknown(&suggestion, "host", error);
}

bool bl_nodes_by_host(const bl_machine *machine, const char *list, bl_node_spans *spans,
                      bl_names *unknown, bl_error *error)
{
    if (strcasecmp(list, "all") == 0)
        return bl_nodes_by_position(machine, list, spans, error);
    if (bl_names_count(&machine->hosts) <= 1)
        return bl_fail(error, "the machine's nodes have no host names; give a slurm.conf as "
                              "--machine, or a machine file whose groups have \"hosts\"");
    return bl_hostlist_each(list, add_host, &(collector){machine, spans, unknown}, error);
}

static bool is_unknown(void *hosts, const char *host, bl_error *error)
{
    (void)error;
    return !bl_names_find(hosts, host);
}

bool bl_looks_like_hosts(const bl_machine *machine, const char *text)
{
    const char *ranges = strchr(text, '[');
    if (ranges && ranges[1] == '0' && isdigit((unsigned char)ranges[2]))
        return true;
    /* The visits stop at the first host that the machine has, and then leave no message. */
    bl_error error = {0};
    return !bl_hostlist_each(text, is_unknown, (void *)&machine->hosts, &error) && !*error.message;
}
