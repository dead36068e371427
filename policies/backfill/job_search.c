#include "policies/backfill/job_search.h"

enum {
    ANSWERS_KEPT = 8
};

typedef struct corner {
    int64_t memory;
    bl_time planned;
} corner;

/* The latest corners for which the plan gave one of its two answers, in a ring. */
typedef struct answers {
    corner corners[ANSWERS_KEPT];
    size_t count;
} answers;

typedef struct descent {
    const bl_job_search *search;
    bl_job_group *group;
    bl_heap_entry *best;
    bl_heap_entry rest; /* the foremost bound that was not ahead of the best */
    bool asks_plan;
    answers fitted, failed;
} descent;

static corner corner_of(const bl_job_group *group, size_t node)
{
    const bl_job_index *jobs = &group->jobs;
    return (corner){group->most_memory > 0 ? bl_job_index_least(jobs, BL_LEAST_MEMORY, node) : 0,
                    bl_job_index_least(jobs, BL_LEAST_PLANNED, node)};
}

bool bl_corner_fits(bl_view *view, const bl_job_group *group, size_t node)
{
    corner least = corner_of(group, node);
    bl_request probe = *bl_group_first_job(group);
    probe.shape.memory = least.memory;
    probe.planned = least.planned;
    return bl_plan_earliest(bl_view_plan(view), &probe, bl_view_now(view)) != BL_NEVER;
}

static bool is_within(corner inner, corner outer)
{
    return inner.memory <= outer.memory && inner.planned <= outer.planned;
}

/* As bl_corner_fits, but without asking the plan if one of its earlier answers settles it. */
static bool fits(descent *self, size_t node)
{
    corner asked = corner_of(self->group, node);
    for (size_t i = 0; i < BL_MIN(self->fitted.count, ANSWERS_KEPT); i++)
        if (is_within(asked, self->fitted.corners[i]))
            return true;
    for (size_t i = 0; i < BL_MIN(self->failed.count, ANSWERS_KEPT); i++)
        if (is_within(self->failed.corners[i], asked))
            return false;
    bool answer = bl_corner_fits(self->search->view, self->group, node);
    answers *alike = answer ? &self->fitted : &self->failed;
    alike->corners[alike->count++ % ANSWERS_KEPT] = asked;
    return answer;
}

/* A score that ages is worked out for the node's corner. Any other never rises, so the key that a
 * job last had is still a bound, and is only brought up to date when a search reaches the job. */
static int64_t key_by_score(const descent *self, size_t node)
{
    const bl_ranking *ranking = self->search->ranking;
    bl_view *view = self->search->view;
    bl_job_index *jobs = &self->group->jobs;
    if (ranking->max_wait != BL_NEVER &&
        bl_job_index_least(jobs, BL_LEAST_ARRIVAL, node) <= bl_view_now(view) - ranking->max_wait)
        return INT64_MIN;
    if (ranking->ages) {
        bl_request made_up = {.shape.cores = self->group->key.cores,
                              .planned = bl_job_index_least(jobs, BL_LEAST_PLANNED, node),
                              .arrival = bl_job_index_least(jobs, BL_LEAST_ARRIVAL, node)};
        return bl_heap_falling_key(ranking->score(view, &made_up));
    }
    if (node >= jobs->capacity) {
        size_t place = node - jobs->capacity;
        bl_job_index_set_key(jobs, place,
                             bl_heap_falling_key(ranking->score(view, jobs->places[place].job)));
    }
    return bl_job_index_least(jobs, BL_LEAST_KEY, node);
}

/* A rank that no job below the node is ahead of. For a leaf it is the job's own. */
static inline bl_heap_entry bound_of(const descent *self, size_t node, unsigned height)
{
    const bl_job_search *search = self->search;
    const bl_job_index *jobs = &self->group->jobs;
    bl_time planned = bl_job_index_least(jobs, BL_LEAST_PLANNED, node);
    if (planned > (search->must_fit ? self->group->longest : BL_NEVER) ||
        (search->ranking && bl_job_index_least(jobs, BL_LEAST_KEY, node) == BL_SET_ASIDE))
        return BL_NO_RANK;
    int64_t key = search->shortest_first ? planned
                  : search->ranking      ? key_by_score(self, node)
                                         : bl_group_rank_key(self->group, node);
    size_t first = BL_MAX((node << height) - jobs->capacity, jobs->first);
    return (bl_heap_entry){key, jobs->places[first].order, self->group};
}

static void visit(descent *self, size_t node, unsigned height, const bl_heap_entry *bound)
{
    if (!bl_heap_before(bound, self->best)) {
        if (bl_heap_before(bound, &self->rest))
            self->rest = *bound;
        return;
    }
    if (self->asks_plan && !fits(self, node))
        return;
    if (height > 0) {
        const bl_heap_entry halves[] = {bound_of(self, 2 * node, height - 1),
                                        bound_of(self, 2 * node + 1, height - 1)};
        size_t better = bl_heap_before(&halves[1], &halves[0]);
        visit(self, 2 * node + better, height - 1, &halves[better]);
        visit(self, 2 * node + !better, height - 1, &halves[!better]);
    } else if (!self->search->behind || bl_heap_before(self->search->behind, bound)) {
        *self->best = *bound;
        self->group->candidate = node - self->group->jobs.capacity;
    }
}

bl_heap_entry bl_job_search_in(const bl_job_search *search, bl_job_group *group,
                               bl_heap_entry *best)
{
    descent self; /* the answers are not worth clearing */
    self.search = search;
    self.group = group;
    self.best = best;
    /* It begins at the lowest node that has all the jobs below it. */
    size_t apart = group->jobs.first ^ (group->jobs.end - 1);
    unsigned height = apart ? 64 - (unsigned)__builtin_clzll(apart) : 0;
    size_t top = (group->jobs.capacity + group->jobs.first) >> height;
    bl_heap_entry bound = bound_of(&self, top, height);
    if (!bl_heap_before(&bound, best))
        return bound;
    self.rest = BL_NO_RANK;
    self.asks_plan = search->must_fit && bl_group_is_mixed(group);
    self.fitted.count = self.failed.count = 0;
    /* Among equal keys the oldest goes first, so in an array there is no need to descend. */
    if (height > 2 && !self.asks_plan) {
        size_t oldest = group->jobs.capacity + group->jobs.first;
        bl_heap_entry own = bound_of(&self, oldest, 0);
        if (own.key == bound.key)
            visit(&self, oldest, 0, &own);
    }
    bl_heap_entry copy = bound; /* so that `bound` can stay in registers for the early return */
    visit(&self, top, height, &copy);
    return self.rest;
}
