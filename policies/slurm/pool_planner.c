#include "policies/slurm/pool_planner.h"

#include "policies/slurm/preemption.h"

typedef struct fence {
    bl_request job;
    bl_slot slot;
} fence;

typedef struct pool_planner {
    bl_slurm_planner base;
    bl_slurm *slurm;
    bl_plan *plan;
    BL_VEC(fence) fences;
    BL_VEC(const bl_request *) victims;
} pool_planner;

static void destroy(bl_slurm_planner *planner)
{
    pool_planner *self = (pool_planner *)planner;
    free(self->fences.items);
    free(self->victims.items);
    free(self);
}

static void end_pass(bl_slurm_planner *planner)
{
    pool_planner *self = (pool_planner *)planner;
    bl_plan_readmit(self->plan);
    while (self->fences.count > 0) {
        const fence *last = &self->fences.items[--self->fences.count];
        bl_plan_release(self->plan, &last->job, &last->slot);
    }
}

static bl_request request_of(const bl_slurm_try *attempt)
{
    bl_request request = *attempt->job;
    request.shape = attempt->entry->shape;
    return request;
}

/* The plan has forgotten suspended jobs, whose cores are free only for their preemptors. */
static bool leaves_room_for_suspended(pool_planner *self, const bl_slurm_try *attempt)
{
    bl_slurm *slurm = self->slurm;
    int64_t free = bl_plan_free_cores(self->plan);
    for (const bl_request *job = bl_view_suspended(slurm->view); job; job = bl_view_next(job))
        free -= job->shape.cores;
    bl_slurm_find_candidates(slurm, attempt->entry);
    for (size_t i = 0; i < slurm->victims.count; i++)
        free += slurm->victims.items[i]->job->shape.cores;
    return free >= attempt->entry->shape.cores;
}

/* Leaves in the policy's list the victims that must go, and returns whether there are any. */
static bool choose_victims(pool_planner *self, const bl_slurm_try *attempt)
{
    bl_slurm *slurm = self->slurm;
    bl_resident_list *residents = &slurm->victims;
    if (!bl_slurm_find_candidates(slurm, attempt->entry) ||
        !bl_slurm_check(slurm, bl_vec_reserve(&self->victims, residents->count, &slurm->error)))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < residents->count; i++)
        if (!residents->items[i]->is_suspended)
            self->victims.items[count++] = residents->items[i]->job;
    bl_request request = request_of(attempt);
    residents->count = bl_view_narrow_victims(slurm->view, &request, self->victims.items, count);
    for (size_t i = 0; i < residents->count; i++)
        residents->items[i] = *bl_view_note(self->victims.items[i]);
    return residents->count > 0;
}

static bl_verdict start(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    pool_planner *self = (pool_planner *)planner;
    bl_slurm *slurm = self->slurm;
    if (slurm->residents.suspended > 0 && !leaves_room_for_suspended(self, attempt))
        return BL_MUST_WAIT;
    bl_verdict verdict = bl_slurm_start(slurm, attempt, NULL);
    return verdict == BL_MUST_WAIT && choose_victims(self, attempt) &&
                   bl_slurm_preempt(slurm, attempt->entry)
               ? bl_slurm_start(slurm, attempt, NULL)
               : verdict;
}

static bool block(bl_slurm_planner *planner, const bl_entry *entry)
{
    const pool_planner *self = (pool_planner *)planner;
    bl_plan_exclude(self->plan, entry->standing.queue);
    return bl_machine_is_pool(self->slurm->site.machine);
}

static bool might_start(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    pool_planner *self = (pool_planner *)planner;
    bl_time now = self->slurm->now;
    if (attempt->entry->shape.cores <= bl_plan_free_cores(self->plan)) {
        bl_request request = request_of(attempt);
        if (bl_plan_earliest(self->plan, &request, now) == now)
            return true;
    }
    return bl_slurm_find_candidates(self->slurm, attempt->entry);
}

static bl_verdict backfill(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    pool_planner *self = (pool_planner *)planner;
    bl_slurm *slurm = self->slurm;
    if (attempt->may_start && start(planner, attempt) == BL_STARTED)
        return BL_STARTED;
    if (!attempt->may_reserve ||
        !bl_slurm_check(slurm,
                        bl_vec_reserve(&self->fences, self->fences.count + 1, &slurm->error)))
        return BL_MUST_WAIT;
    fence *added = &self->fences.items[self->fences.count];
    added->job = request_of(attempt);
    added->job.planned = attempt->duration;
    if (!bl_plan_fence(self->plan, &added->job, slurm->now + slurm->config->bf_window * BL_MINUTE,
                       slurm->config->bf_resolution * BL_SECOND, &added->slot))
        return BL_MUST_WAIT;
    bl_view_promise(slurm->view, attempt->job, added->slot.start + 1);
    self->fences.count++;
    return BL_RESERVED;
}

bl_slurm_planner *bl_pool_planner(bl_slurm *slurm, bl_error *error)
{
    static const bl_slurm_planner_type type = {
        .destroy = destroy,
        .end_pass = end_pass,
        .start = start,
        .block = block,
        .might_start = might_start,
        .backfill = backfill,
    };
    pool_planner *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (pool_planner){.base = {&type}, .slurm = slurm, .plan = bl_view_plan(slurm->view)};
    return &self->base;
}
