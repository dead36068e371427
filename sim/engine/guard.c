#include "sim/engine/guard.h"

#include <search.h>
#include <string.h>

#include "base/units.h"
#include "sim/engine/misuse.h"

/* Standing reservations that are all alike. On a pool such ones are interchangeable. */
typedef struct booking {
    struct booking_key { /* it has no padding, so it can be compared as bytes */
        bl_time start, end;
        uint64_t placement;
        bl_shape shape;
    } key;

    size_t count;
} booking;

typedef struct guard {
    bl_plan plan;
    bl_view *engine;
    booking sole;   /* unused if its count is 0; with it, EASY and its like never need the tree */
    void *bookings; /* all the others: the root of a tsearch tree */
    bool excludes;

    /* While a saved plan can still be restored, new reservations are only on trial. */
    bool is_saved;
    uint64_t changes_at_save;
    BL_VEC(struct booking_key) on_trial;
} guard;

static int compare_bookings(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(struct booking_key));
}

static struct booking_key key_of(const guard *self, const bl_request *job, const bl_slot *slot)
{
    bool on_pool = bl_machine_is_pool(self->engine->setup.machine);
    return (struct booking_key){slot->start, slot->end, on_pool ? 0 : slot->placement, job->shape};
}

static booking *find(guard *self, struct booking_key key)
{
    if (self->sole.count > 0 && compare_bookings(&self->sole, &key) == 0)
        return &self->sole;
    if (!self->bookings)
        return NULL;
    booking **found = tfind(&key, &self->bookings, compare_bookings);
    return found ? *found : NULL;
}

static void book(guard *self, struct booking_key key, size_t count)
{
    booking *known = find(self, key);
    if (known) {
        known->count += count;
        return;
    }
    if (self->sole.count == 0) {
        self->sole = (booking){key, count};
        return;
    }
    bl_error unused;
    booking *added = bl_duplicate(&(booking){key, count}, 1, sizeof *added, &unused);
    if (added && tsearch(added, &self->bookings, compare_bookings))
        return;
    free(added);
    self->plan.base->out_of_memory = true;
}

static void unbook(guard *self, booking *known, size_t count)
{
    known->count -= count;
    if (known->count == 0 && known != &self->sole) {
        tdelete(known, &self->bookings, compare_bookings);
        free(known);
    }
}

/* The saved plan is given up, so what was on trial now stands. */
static void end_trial(guard *self)
{
    while (self->on_trial.count > 0)
        book(self, self->on_trial.items[--self->on_trial.count], 1);
    self->is_saved = false;
}

/* Once anything has gone wrong, nothing more is let through, and nothing more is complained of. */
static bool is_working(const guard *self)
{
    return !self->engine->failed && !self->plan.base->out_of_memory;
}

static bool require(guard *self, bool holds, const char *call, const bl_request *job,
                    const char *complaint)
{
    if (!holds && is_working(self))
        bl_engine_blame(self->engine, call, job, complaint);
    return holds && is_working(self);
}

static bool is_possible(const guard *self, const bl_request *job)
{
    const bl_shape *shape = &job->shape;
    const bl_machine *machine = self->engine->setup.machine;
    bool has_kinds = !bl_machine_is_pool(machine) || machine->extras.count > 0;
    const bl_power_plan *power = self->engine->power;
    size_t kinds = power ? power->ratings.ratings.count : self->engine->kinds.kinds.count;
    return shape->cores > 0 && shape->cores <= BL_CORES_MAX && shape->gpus >= 0 &&
           shape->gpus <= BL_CORES_MAX && shape->nodes >= 0 && shape->memory >= 0 &&
           shape->memory <= BL_SIZE_MAX && (!has_kinds || shape->kind < kinds) &&
           job->planned > 0 && job->planned <= BL_NEVER / 64;
}

static bool check_request(guard *self, const char *call, const bl_request *job)
{
    return require(self, job != NULL, call, NULL, "the job is NULL") &&
           require(self, is_possible(self, job), call, job,
                   "has a shape or a planned time that no job could have");
}

static bool is_held(const bl_request *job)
{
    const bl_live_job *live = bl_live_of(job);
    return live && live->stage == BL_WAITING && bl_engine_holder(live->engine, live);
}

/* NULL, with a complaint, unless `count` reservations like this one stand. */
static booking *check_slot(guard *self, const char *call, const bl_request *job,
                           const bl_slot *slot, size_t count)
{
    if (!check_request(self, call, job) || !require(self, slot, call, job, "has a NULL slot"))
        return NULL;
    end_trial(self);
    booking *known = find(self, key_of(self, job, slot));
    return require(self, known && count > 0 && known->count >= count, call, job,
                   "has no such reservation: the slot was already released, moved or dropped by a "
                   "restore, or was never reserved for a job of this shape")
               ? known
               : NULL;
}

static bl_time guard_earliest(bl_plan *plan, const bl_request *job, const bl_terms *terms)
{
    guard *self = (guard *)plan;
    return check_request(self, "bl_plan_earliest", job) && !is_held(job)
               ? plan->below->type->earliest(plan->below, job, terms)
               : BL_NEVER;
}

static bool guard_reserve(bl_plan *plan, const bl_request *job, const bl_terms *terms,
                          bl_slot *slot)
{
    guard *self = (guard *)plan;
    const char *call = terms->resolution ? "bl_plan_fence" : "bl_plan_reserve";
    if (slot)
        *slot = (bl_slot){.start = BL_NEVER, .end = BL_NEVER};
    if (!check_request(self, call, job) || !require(self, slot, call, job, "has a NULL slot") ||
        !require(self, terms->resolution >= 0 && terms->resolution <= 366 * BL_DAY, call, job,
                 "has a resolution that is not from a millisecond to a year") ||
        is_held(job) || !plan->below->type->reserve(plan->below, job, terms, slot))
        return false;
    bl_error unused;
    if (self->is_saved)
        plan->base->out_of_memory |=
            !bl_vec_push(&self->on_trial, key_of(self, job, slot), &unused);
    else
        book(self, key_of(self, job, slot), 1);
    return true;
}

static void guard_release(bl_plan *plan, const bl_request *job, const bl_slot *slot)
{
    guard *self = (guard *)plan;
    booking *known = check_slot(self, "bl_plan_release", job, slot, 1);
    if (!known)
        return;
    unbook(self, known, 1);
    plan->below->type->release(plan->below, job, slot);
}

static size_t guard_improve(bl_plan *plan, const bl_request *job, bl_slot *slot, size_t count)
{
    guard *self = (guard *)plan;
    const char *call = count == 1 ? "bl_plan_improve" : "bl_plan_improve_many";
    booking *known = check_slot(self, call, job, slot, count);
    if (!known)
        return count;
    size_t moved = plan->below->type->improve(plan->below, job, slot, count);
    struct booking_key key = key_of(self, job, slot);
    if (compare_bookings(known, &key) != 0) {
        unbook(self, known, moved);
        book(self, key, moved);
    }
    return moved;
}

static void guard_save(bl_plan *plan)
{
    guard *self = (guard *)plan;
    end_trial(self);
    self->is_saved = true;
    self->changes_at_save = self->engine->changes;
    plan->below->type->save(plan->below);
}

static void guard_restore(bl_plan *plan)
{
    guard *self = (guard *)plan;
    if (!require(self, self->is_saved && self->changes_at_save == self->engine->changes,
                 "bl_plan_restore", NULL,
                 "there is no saved plan to restore; after saving, only ask and reserve"))
        return;
    self->on_trial.count = 0;
    plan->below->type->restore(plan->below);
}

static void guard_exclude(bl_plan *plan, uint32_t queue)
{
    guard *self = (guard *)plan;
    size_t queues = bl_names_count(&self->engine->setup.names->queues);
    if (queue != BL_ANY_QUEUE &&
        !require(self, queue < queues && self->engine->in_pass, "bl_plan_exclude", NULL,
                 "there is no such queue, or no pass is under way"))
        return;
    end_trial(self);
    self->excludes = queue != BL_ANY_QUEUE;
    plan->below->type->exclude(plan->below, queue);
}

static void guard_destroy(bl_plan *plan)
{
    guard *self = (guard *)plan;
    tdestroy(self->bookings, free);
    free(self->on_trial.items);
    free(self);
}

static const bl_plan_type guard_type = {
    .earliest = guard_earliest,
    .reserve = guard_reserve,
    .release = guard_release,
    .improve = guard_improve,
    .save = guard_save,
    .restore = guard_restore,
    .exclude = guard_exclude,
    .destroy = guard_destroy,
};

bool bl_guard_install(bl_view *engine, bl_error *error)
{
    if (engine->policy_plan != engine->plan)
        return true;
    guard *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return false;
    self->plan = (bl_plan){.type = &guard_type, .below = engine->plan, .base = engine->plan->base};
    self->engine = engine;
    engine->policy_plan = &self->plan;
    return true;
}

void bl_guard_end_pass(bl_view *engine)
{
    if (engine->policy_plan != engine->plan) {
        guard *self = (guard *)engine->policy_plan;
        require(self, !self->excludes, "bl_plan_exclude", NULL,
                "the pass ended with nodes still excluded; call bl_plan_readmit first");
    }
}
