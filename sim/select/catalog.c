/* The values of --select. `plugin` and `python` run a guest, passing every call on to it. */
#include "sim/guests/guest.h"
#include "sim/select/neighbours.h"

static void *create(const void *config, bl_view *view, bl_error *error)
{
    return bl_guest_create(BL_GUEST_SELECTOR, config, view, error);
}

static bool choose(void *state, bl_view *view, const bl_request *job, bl_time start,
                   const bl_free_node **nodes, size_t *count, bl_error *error)
{
    bl_guest *self = state;
    return self->selector.choose(self->state, view, job, start, nodes, count,
                                 bl_guest_error(error));
}

#define BUILT_IN(how, word, what)                                                                  \
    &(const bl_selection_way){{.component = {.name = (word), .summary = (what)}}, how}             \
         .selector.component

#define GUEST(described)                                                                           \
    &(const bl_selection_way){{described, create, bl_guest_close, choose}, BL_AS_CHOSEN}           \
         .selector.component

const bl_catalog bl_selection_catalog = {
    .kind = "selector",
    .components =
        (const bl_component *const[]){
            BUILT_IN(BL_FIRST_FIT, "first-fit", "The nodes with the lowest numbers; the default"),
            BUILT_IN(BL_BEST_FIT, "best-fit", "The smallest row of consecutive nodes that will do"),
            BUILT_IN(BL_LEAST_LOADED, "least-loaded", "Those with the largest share of cores free"),
            BUILT_IN(BL_BY_TREE, "tree", "Those under few switches, and near ones"),
            BUILT_IN(BL_LAST_FIT, "last-fit", "The nodes with the highest numbers"),
            BUILT_IN(BL_BUSY_FIRST, "busy-first", "Those that other jobs are on"),
            &bl_fewest_neighbours.selector.component,
            GUEST(BL_PLUGIN_COMPONENT("selector")),
            GUEST(BL_PYTHON_COMPONENT("selector")),
            NULL,
        },
};
