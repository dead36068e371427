/* The plan for a pool of interchangeable processors, which is just the profile of free cores. */
#include "sim/plan/pool.h"

#include "base/memory.h"

typedef struct pool {
    bl_plan plan;
    int32_t size;
    bool excluded;
    bl_profile cores, saved;
    bl_profile in_service; /* all but the outages */
} pool;

static bl_profile *profile_of(bl_plan *plan)
{
    return &((pool *)plan)->cores;
}

bl_profile *bl_pool_profile(bl_plan *plan)
{
    return profile_of(plan->base);
}

static int32_t pool_free_cores(const bl_plan *plan)
{
    return bl_profile_free_now(&((const pool *)plan)->cores);
}

static bl_room pool_room(const bl_plan *plan)
{
    bl_room room = {.cores = pool_free_cores(plan)};
    room.horizon =
        bl_profile_first_drop(&((const pool *)plan)->cores, &room.cores_beyond) - plan->now;
    return room;
}

static void add(bl_plan *plan, bl_time start, bl_time end, int32_t cores)
{
    plan->out_of_memory |= !bl_profile_add(profile_of(plan), start, end, cores);
}

static bl_time pool_earliest(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    return bl_profile_earliest(profile_of(plan), job->shape.cores, job->planned, terms->from,
                               terms->latest);
}

/* Kept out of line, so that it does not slow the usual case below. */
__attribute__((noinline)) static bool reserve_on_terms(bl_plan *plan, const bl_request *job,
                                                       const bl_terms *terms, bl_slot *slot)
{
    *slot =
        bl_terms_slot(terms, job, terms->is_forced ? plan->now : pool_earliest(plan, job, terms));
    if (slot->start != BL_NEVER)
        add(plan, slot->start, slot->end, -job->shape.cores);
    return slot->start != BL_NEVER;
}

static bool pool_reserve(bl_plan *plan, const bl_request *job, const bl_terms *terms, bl_slot *slot)
{
    if (terms->from || terms->resolution || terms->is_forced)
        return reserve_on_terms(plan, job, terms, slot);
    bl_time start;
    plan->out_of_memory |=
        !bl_profile_take(profile_of(plan), job->shape.cores, job->planned, terms->latest, &start);
    *slot = (bl_slot){.start = start, .end = start + job->planned};
    return start != BL_NEVER;
}

static void pool_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    add(plan, slot->start, slot->end, job->shape.cores);
}

/* With no nodes to name, a slot's placement holds the profile's hint. */
static size_t pool_improve(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    bl_batch_place held = {slot->start, slot->end - slot->start, job->shape.cores, slot->placement,
                           count};
    plan->out_of_memory |= !bl_profile_move_earlier(profile_of(plan), &held);
    *slot = (bl_slot){held.start, held.start + held.duration, held.hint};
    return held.count;
}

static void pool_save(bl_plan *plan)
{
    plan->out_of_memory |= !bl_profile_copy(&((pool *)plan)->saved, profile_of(plan));
}

static void pool_restore(bl_plan *plan)
{
    plan->out_of_memory =
        plan->out_of_memory || !bl_profile_copy(profile_of(plan), &((pool *)plan)->saved);
}

/* Every queue has the whole pool, and taking it all for a millisecond stops any start. */
static void pool_exclude(bl_plan *plan, uint32_t queue)
{
    pool *self = (pool *)plan;
    bool excluded = queue != BL_ANY_QUEUE;
    if (self->excluded != excluded)
        add(plan, plan->now, plan->now + 1, excluded ? -self->size : self->size);
    self->excluded = excluded;
}

static bl_obstacle pool_obstacle(bl_plan *plan, const bl_request *job)
{
    return job->shape.cores <= pool_free_cores(plan) ? BL_OUTRANKED : BL_LACKS_CORES;
}

static bool pool_can_hold(bl_plan *plan, const bl_request *job)
{
    return job->shape.cores <= ((pool *)plan)->size;
}

static void pool_move_end(bl_plan *plan, const bl_request *job, bl_slot *slot, bl_time end)
{
    add(plan, slot->end, end, -job->shape.cores);
    add(plan, end, slot->end, job->shape.cores);
    slot->end = end;
}

/* Outages that overlap add up, but never to more than the whole pool. */
static void pool_close(bl_plan *plan, const bl_outage *outage)
{
    bl_profile *in_service = &((pool *)plan)->in_service;
    bl_profile_advance(in_service, plan->now);
    for (bl_time from = BL_MAX(outage->start, plan->now), until; from < outage->end; from = until) {
        int32_t left = bl_profile_free_at(in_service, from, &until),
                lost = BL_MIN(left, outage->count);
        until = BL_MIN(until, outage->end);
        add(plan, from, until, -lost);
        plan->out_of_memory |= !bl_profile_add(in_service, from, until, -lost);
    }
}

static void pool_advance(bl_plan *plan, bl_time now)
{
    plan->now = now;
    bl_profile_advance(profile_of(plan), plan->now);
}

static void pool_destroy(bl_plan *plan)
{
    bl_profile_free(profile_of(plan));
    bl_profile_free(&((pool *)plan)->saved);
    bl_profile_free(&((pool *)plan)->in_service);
    free(plan);
}

static const bl_plan_type pool_type = {
    .free_cores = pool_free_cores,
    .room = pool_room,
    .earliest = pool_earliest,
    .reserve = pool_reserve,
    .release = pool_release,
    .improve = pool_improve,
    .save = pool_save,
    .restore = pool_restore,
    .exclude = pool_exclude,
    .obstacle = pool_obstacle,
    .can_hold = pool_can_hold,
    .move_end = pool_move_end,
    .close = pool_close,
    .advance = pool_advance,
    .destroy = pool_destroy,
};

bl_plan *bl_pool_plan(int32_t cores, bl_error *error)
{
    pool *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->plan = (bl_plan){.type = &pool_type, .base = &self->plan};
    self->size = cores;
    if (bl_profile_init(&self->cores, cores) && bl_profile_init(&self->in_service, cores))
        return &self->plan;
    pool_destroy(&self->plan);
    (void)bl_fail_memory(error);
    return NULL;
}
