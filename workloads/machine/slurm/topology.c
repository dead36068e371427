#include "workloads/machine/slurm/topology.h"

#include <string.h>

#include "workloads/machine/hostlist.h"
#include "workloads/machine/slurm/lines.h"

#define SWITCHES_MAX 65536
#define LEVELS_MAX 64
#define VISITS_MAX (20 * BL_NODES_MAX)

typedef struct tree_reader {
    bl_machine *machine;
    bl_names names;                /* of the switches, in their order */
    BL_VEC(const char *) children; /* by switch, as the file lists them; NULL for a leaf */
    uint32_t current;
    int visits;
    bool overlaps;
} tree_reader;

static bool add_switch(void *context, const bl_slurm_line *line, bl_error *error)
{
    tree_reader *self = context;
    const char *name = line->pairs.items[0].value, *below = bl_slurm_line_value(line, "Switches");
    bl_switch alone = {.parent = (uint32_t)self->machine->switches.count};
    if (!*name || bl_names_find(&self->names, name))
        return bl_fail(error, "give each switch a name of its own");
    if (alone.parent == SWITCHES_MAX)
        return bl_fail(error, "there are too many switches; the limit is %d", SWITCHES_MAX);
    if (!below && !bl_slurm_line_value(line, "Nodes"))
        return bl_fail(error, "give the switch %.60s either Nodes or Switches", name);
    return bl_names_intern(&self->names, name, strlen(name), &(bl_name){0}, error) &&
           bl_vec_push(&self->children, below, error) &&
           bl_vec_push(&self->machine->switches, alone, error);
}

static bool count_visit(tree_reader *self, bl_error *error)
{
    return ++self->visits <= VISITS_MAX ||
           bl_fail(error, "switches may name %d nodes and switches in all", VISITS_MAX);
}

/* Like Slurm, this passes over a host that the machine lacks. */
static bool attach_host(void *context, const char *host, bl_error *error)
{
    tree_reader *self = context;
    bl_name name = bl_names_find(&self->machine->hosts, host);
    int32_t *leaf = &self->machine->leaf_of_host.items[name];
    if (name && *leaf < 0)
        *leaf = (int32_t)self->current;
    self->overlaps |= name && *leaf != (int32_t)self->current;
    return count_visit(self, error);
}

/* Spines that all join the same switches, as in a fat tree, are as good as one. */
static bool attach_switch(void *context, const char *name, bl_error *error)
{
    tree_reader *self = context;
    bl_name known = bl_names_find(&self->names, name);
    if (!known)
        return bl_fail(error, "no SwitchName line describes %s", name);
    if (known - 1 == self->current)
        return bl_fail(error, "the switch %s cannot be below itself", name);
    uint32_t *parent = &self->machine->switches.items[known - 1].parent;
    if (*parent == known - 1)
        *parent = self->current;
    if (*parent != self->current && !self->overlaps)
        self->overlaps =
            strcmp(self->children.items[*parent], self->children.items[self->current]) != 0;
    return count_visit(self, error);
}

static bool attach_children(void *context, const bl_slurm_line *line, bl_error *error)
{
    tree_reader *self = context;
    self->current = bl_names_find(&self->names, line->pairs.items[0].value) - 1;
    const char *below = self->children.items[self->current];
    return below ? bl_hostlist_each(below, attach_switch, self, error)
                 : bl_hostlist_each(bl_slurm_line_value(line, "Nodes"), attach_host, self, error);
}

static bool set_levels(const tree_reader *self, const char *path, bl_error *error)
{
    bl_switch *all = self->machine->switches.items;
    for (uint32_t start = 0; start < self->children.count; start++) {
        int32_t level = self->children.items[start] != NULL;
        for (uint32_t at = start;; at = all[at].parent, level++) {
            if (level > LEVELS_MAX)
                return bl_fail(error,
                               "%s: the switches above %.60s form a circle, or over %d levels",
                               path, bl_names_text(&self->names, start + 1), LEVELS_MAX);
            all[at].level = BL_MAX(all[at].level, level);
            if (all[at].parent == at)
                break;
        }
    }
    return true;
}

static bool note_gaps(const tree_reader *self, bl_notes *notes, bl_error *error)
{
    const bl_machine *machine = self->machine;
    bl_examples loose = {0};
    for (bl_name host = 1; host <= (bl_name)machine->nodes; host++)
        if (machine->leaf_of_host.items[host] < 0)
            bl_examples_add(&loose, bl_names_text(&machine->hosts, host));
    return (!loose.count ||
            bl_note(notes, error, "The topology puts %s on no switch (%s).",
                    bl_human_tally((double)loose.count, "node").text, loose.text)) &&
           (!self->overlaps ||
            bl_note(notes, error,
                    "The topology puts some nodes or switches below several switches; only the "
                    "first counts."));
}

static bool build(tree_reader *self, const bl_slurm_lines *lines, const char *path, bl_error *error)
{
    bl_machine *machine = self->machine;
    for (size_t host = 0; host < bl_names_count(&machine->hosts); host++)
        if (!bl_vec_push(&machine->leaf_of_host, -1, error))
            return false;
    return bl_slurm_lines_each(lines, "SwitchName", add_switch, self, error) &&
           bl_slurm_lines_each(lines, "SwitchName", attach_children, self, error) &&
           set_levels(self, path, error);
}

bool bl_slurm_topology_read(const char *path, bl_machine *machine, bl_slurm_remarks *remarks,
                            bl_error *error)
{
    bl_slurm_lines lines = {0};
    tree_reader self = {.machine = machine};
    bool ok =
        bl_slurm_lines_read(&lines, path, NULL, error) &&
        (bl_slurm_lines_find(&lines, "SwitchName")
             ? build(&self, &lines, path, error) && note_gaps(&self, &remarks->notes, error)
             : bl_note(&remarks->notes, error,
                       "%s has no switches, so nodes are chosen without regard to the network.",
                       path));
    free(self.children.items);
    bl_names_free(&self.names);
    bl_slurm_lines_free(&lines);
    return ok;
}
