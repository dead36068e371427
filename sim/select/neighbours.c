/* --select fewest-neighbours. A failure takes down every job on its node. So a job is put on as few
 * nodes as will hold it, which makes fewer failures hit it, and among those on the ones with the
 * fewest other jobs, which makes the worst failure hit fewer. Like every built-in selector, it
 * first of all prefers nodes that are awake. */
#include "sim/select/neighbours.h"

#include <string.h>

#include "sim/power/sleep.h"
#include "sim/site_view.h"

typedef struct neighbours_config {
    int64_t pack;
} neighbours_config;

typedef struct ranked_node {
    const bl_free_node *node;
    bl_node_state state;
    int32_t room, crowding;
} ranked_node;

typedef struct neighbours {
    int32_t pack;
    size_t node_count;
    int32_t *jobs_on; /* by node */
    ranked_node *ranked;
} neighbours;

static void destroy(void *state)
{
    neighbours *self = state;
    free(self->jobs_on);
    free(self->ranked);
    free(self);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    neighbours *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->pack = (int32_t)((const neighbours_config *)config)->pack;
    self->node_count = (size_t)bl_view_surroundings(view).machine->nodes;
    if ((self->jobs_on = bl_alloc(self->node_count, sizeof *self->jobs_on, error)) &&
        (self->ranked = bl_alloc(self->node_count, sizeof *self->ranked, error)))
        return self;
    destroy(self);
    return NULL;
}

/* Counts the running jobs that are planned to be there still at `start`. */
static void count_jobs(neighbours *self, const bl_view *view, bl_time start)
{
    memset(self->jobs_on, 0, self->node_count * sizeof *self->jobs_on);
    for (const bl_request *job = bl_view_running(view); job; job = bl_view_next(job)) {
        const bl_parcels *parcels = bl_view_parcels(view, job);
        if (job->start + job->planned > start)
            BL_EACH_NODE (node, parcel, *parcels)
                self->jobs_on[node]++;
    }
}

static int best_first(const void *left, const void *right)
{
    const ranked_node *a = left, *b = right;
    return a->state != b->state                 ? BL_COMPARE(a->state, b->state)
           : a->node->weight != b->node->weight ? BL_COMPARE(a->node->weight, b->node->weight)
           : a->room != b->room                 ? BL_COMPARE(b->room, a->room)
           : a->crowding != b->crowding         ? BL_COMPARE(a->crowding, b->crowding)
                                                : BL_COMPARE(a->node->number, b->node->number);
}

static bool choose(void *state, bl_view *view, const bl_request *job, bl_time start,
                   const bl_free_node **nodes, size_t *count, bl_error *error)
{
    (void)error;
    neighbours *self = state;
    count_jobs(self, view, start);
    /* Nobody knows which nodes will be awake at a later start. */
    const bl_sleep *sleep = start == bl_view_now(view) ? bl_view_surroundings(view).sleep : NULL;
    for (size_t i = 0; i < *count; i++) {
        int32_t jobs = self->jobs_on[nodes[i]->number];
        bl_node_state node_state =
            sleep ? bl_sleep_state(sleep, nodes[i]->number, &(int32_t){1}) : BL_NODE_UP;
        /* With a pack of 3, nodes are taken in the order of 2, 1, 0, 3 and 4 jobs. */
        self->ranked[i] =
            (ranked_node){nodes[i], node_state, BL_MIN(nodes[i]->usable_cores, job->shape.cores),
                          jobs < self->pack ? self->pack - 1 - jobs : jobs};
    }
    bl_sort(self->ranked, *count, sizeof *self->ranked, best_first);
    for (size_t i = 0; i < *count; i++)
        nodes[i] = self->ranked[i].node;
    return true;
}

static const bl_param params[] = {
    {BL_PARAM(neighbours_config, pack, "pack", INTEGER, "1",
              "fill a node up to so many jobs before taking an empty one"),
     .min = 1, .max = 1e6},
    {0},
};

const bl_selection_way bl_fewest_neighbours = {
    .selector = {.component = {.name = "fewest-neighbours",
                               .summary = "Few nodes, and those with the fewest other jobs",
                               .params = params,
                               .config_size = sizeof(neighbours_config)},
                 .create = create,
                 .destroy = destroy,
                 .choose = choose},
    .method = BL_AS_CHOSEN,
};
