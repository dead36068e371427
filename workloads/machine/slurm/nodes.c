#include "workloads/machine/slurm/nodes.h"

#include <string.h>
#include <strings.h>

#include "sim/machine.h"
#include "workloads/machine/hostlist.h"

#define VISITS_MAX (20 * BL_NODES_MAX)
#define DOWN_STATES "DOWN,DRAIN,DRAINED,FAIL,FAILING"

typedef struct node_reader {
    bl_slurm_nodes *nodes;
    bl_slurm_remarks *remarks;
    bl_slurm_node_keys defaults;
    bl_examples down;

    /* Of the line being read. */
    bl_slurm_node node;
    bool is_down;
} node_reader;

static bool add_node(void *context, const char *host, bl_error *error)
{
    node_reader *self = context;
    bl_slurm_nodes *nodes = self->nodes;
    if (bl_names_find(&nodes->hosts, host))
        return bl_fail(error, "the node %s is described twice; remove one", host);
    if (nodes->all.count == BL_NODES_MAX)
        return bl_fail(error, "there are too many nodes; the limit is %d", BL_NODES_MAX);
    if (self->is_down)
        bl_examples_add(&self->down, host);
    return bl_names_intern(&nodes->hosts, host, strlen(host), &self->node.name, error) &&
           bl_vec_push(&nodes->all, self->node, error);
}

static bool read_node_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    node_reader *self = context;
    bl_slurm_node_keys keys = self->defaults;
    if (!bl_slurm_node_keys_add(&keys, line, self->remarks, error))
        return false;
    const char *hosts = line->pairs.items[0].value, *state = keys.state ? keys.state : "";
    if (strcasecmp(hosts, "DEFAULT") == 0) {
        self->defaults = keys;
        return true;
    }
    if (line->is_shown && (!keys.cpus || !keys.state))
        return bl_fail(error, "the record of %.60s is cut short; export the nodes again", hosts);
    /* What scontrol shows held for one moment. The node events say for how long. */
    self->is_down = !line->is_shown && bl_slurm_list_has(DOWN_STATES, state);
    self->node = (bl_slurm_node){.line = line,
                                 .is_absent = self->is_down ||
                                              strncasecmp(state, "FUTURE", strlen("FUTURE")) == 0};
    return bl_slurm_hardware_of(&keys, line, &self->node.hardware, self->remarks, error) &&
           bl_hostlist_each(hosts, add_node, self, error);
}

static bool take_down(void *context, const char *host, bl_error *error)
{
    node_reader *self = context;
    bl_name name = bl_names_find(&self->nodes->hosts, host);
    if (++self->nodes->visits > (size_t)VISITS_MAX)
        return bl_fail(error, "DownNodes may name %d nodes in all", VISITS_MAX);
    if (!name || self->nodes->all.items[name - 1].is_absent)
        return true;
    self->nodes->all.items[name - 1].is_absent = true;
    if (self->is_down)
        bl_examples_add(&self->down, host);
    return true;
}

static bool read_down_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    node_reader *self = context;
    const char *state = bl_slurm_line_value(line, "State");
    self->is_down = !state || bl_slurm_list_has(DOWN_STATES, state);
    return (!self->is_down && strcasecmp(state, "FUTURE") != 0) ||
           bl_hostlist_each(line->pairs.items[0].value, take_down, self, error);
}

static int by_name(const void *left, const void *right)
{
    return strverscmp(((const bl_slurm_node *)left)->host, ((const bl_slurm_node *)right)->host);
}

static int by_weight(const void *left, const void *right)
{
    const bl_slurm_node *a = left, *b = right;
    if (a->is_absent != b->is_absent)
        return BL_COMPARE(a->is_absent, b->is_absent);
    return a->hardware.weight != b->hardware.weight
               ? BL_COMPARE(a->hardware.weight, b->hardware.weight)
               : BL_COMPARE(a->rank, b->rank);
}

static bool put_in_order(bl_slurm_nodes *nodes, bl_error *error)
{
    bl_slurm_node *all = nodes->all.items;
    for (size_t i = 0; i < nodes->all.count; i++) {
        all[i].host = bl_names_text(&nodes->hosts, all[i].name);
        nodes->present += !all[i].is_absent;
    }
    bl_sort(all, nodes->all.count, sizeof *all, by_name);
    for (size_t i = 0; i < nodes->all.count; i++)
        all[i].rank = (int32_t)i;
    bl_sort(all, nodes->all.count, sizeof *all, by_weight);
    nodes->position = bl_alloc(bl_names_count(&nodes->hosts), sizeof *nodes->position, error);
    for (uint32_t i = 0; nodes->position && i < nodes->all.count; i++)
        nodes->position[all[i].name] = i;
    return nodes->position != NULL;
}

typedef struct selection {
    bl_slurm_nodes *nodes;
    bl_slurm_members *members;
} selection;

static bool select_node(const selection *self, uint32_t position, bool wanted, bl_error *error)
{
    bl_slurm_node *node = &self->nodes->all.items[position];
    if (++self->nodes->visits > (size_t)VISITS_MAX)
        return bl_fail(error, "partitions and sets may name %d nodes in all", VISITS_MAX);
    if (!wanted || node->is_absent || node->selection == self->nodes->selections)
        return true;
    node->selection = self->nodes->selections;
    return bl_vec_push(self->members, position, error);
}

/* A NULL feature selects every node. */
static bool select_by_feature(const selection *self, const char *feature, bl_error *error)
{
    for (uint32_t i = 0; i < self->nodes->all.count; i++) {
        const char *features = self->nodes->all.items[i].hardware.features;
        if (!select_node(self, i, !feature || bl_slurm_list_has(features, feature), error))
            return false;
    }
    return true;
}

static bool select_named(void *context, const char *name, bl_error *error)
{
    const selection *self = context;
    const bl_slurm_nodes *nodes = self->nodes;
    bl_name host = bl_names_find(&nodes->hosts, name);
    if (host)
        return select_node(self, nodes->position[host], true, error);
    if (strcasecmp(name, "ALL") == 0)
        return select_by_feature(self, NULL, error);
    if (strncmp(name, "feature{", strlen("feature{")) == 0) {
        const char *feature = strchr(name, '{') + 1;
        return select_by_feature(self, bl_labelf("%.*s", (int)strcspn(feature, "}"), feature).text,
                                 error);
    }
    bl_name set = bl_names_find(&nodes->set_names, name);
    if (!set)
        return bl_fail(error, "no NodeName or NodeSet line describes %s", name);
    const bl_slurm_members *members = &nodes->sets.items[set - 1];
    for (size_t i = 0; i < members->count; i++)
        if (!select_node(self, members->items[i], true, error))
            return false;
    return true;
}

static bool read_set_line(void *context, const bl_slurm_line *line, bl_error *error)
{
    bl_slurm_nodes *nodes = context;
    const char *text = line->pairs.items[0].value;
    if (!*text || bl_names_find(&nodes->set_names, text))
        return bl_fail(error, "give each NodeSet a name of its own");
    if (!bl_vec_push(&nodes->sets, (bl_slurm_members){0}, error))
        return false;
    selection self = {nodes, &nodes->sets.items[nodes->sets.count - 1]};
    nodes->selections++;
    bool ok = true;
    for (size_t i = 1; ok && i < line->pairs.count; i++) {
        const bl_slurm_pair *pair = &line->pairs.items[i];
        if (strcasecmp(pair->key, "Nodes") == 0)
            ok = bl_hostlist_each(pair->value, select_named, &self, error);
        else if (strcasecmp(pair->key, "Feature") == 0)
            ok = select_by_feature(&self, pair->value, error);
        else
            ok = bl_fail(error, "a NodeSet has Nodes and Feature, but no %.60s", pair->key);
    }
    bl_name name;
    return ok && bl_names_intern(&nodes->set_names, text, strlen(text), &name, error);
}

bool bl_slurm_nodes_read(bl_slurm_nodes *nodes, const bl_slurm_lines *lines,
                         bl_slurm_remarks *remarks, bl_error *error)
{
    node_reader self = {.nodes = nodes, .remarks = remarks};
    return bl_slurm_lines_each(lines, "NodeName", read_node_line, &self, error) &&
           bl_slurm_lines_each(lines, "DownNodes", read_down_line, &self, error) &&
           (!self.down.count ||
            bl_note(&remarks->notes, error,
                    "The slurm.conf has %s down or drained (%s); no job runs there.",
                    bl_human_tally((double)self.down.count, "node").text, self.down.text)) &&
           put_in_order(nodes, error) &&
           bl_slurm_lines_each(lines, "NodeSet", read_set_line, nodes, error);
}

void bl_slurm_nodes_free(bl_slurm_nodes *nodes)
{
    for (size_t i = 0; i < nodes->sets.count; i++)
        free(nodes->sets.items[i].items);
    free(nodes->sets.items);
    free(nodes->all.items);
    free(nodes->position);
    bl_names_free(&nodes->hosts);
    bl_names_free(&nodes->set_names);
    *nodes = (bl_slurm_nodes){0};
}

bool bl_slurm_nodes_select(bl_slurm_nodes *nodes, const char *list, bl_slurm_members *members,
                           bl_error *error)
{
    uint32_t mark = ++nodes->selections;
    if (!bl_hostlist_each(list, select_named, &(selection){nodes, members}, error))
        return false;
    bl_slurm_node *all = nodes->all.items;
    for (size_t i = 0; i < members->count; i++) {
        uint32_t at = members->items[i];
        if (at > 0 && all[at - 1].selection != mark)
            all[at].starts_group = true;
        if (at + 1 < nodes->all.count && all[at + 1].selection != mark)
            all[at + 1].starts_group = true;
    }
    return true;
}
