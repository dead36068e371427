#include "sim/plan/headroom.h"

static bool is_endless(const bl_headroom *self)
{
    return self->cap->watts.period && self->cap->notice == BL_NEVER;
}

static bl_profile *at_present(bl_headroom *self)
{
    if (bl_profile_now(&self->free) != self->base->now)
        bl_profile_advance(&self->free, self->base->now);
    return &self->free;
}

static void enter_until(bl_headroom *self, bl_time until)
{
    const bl_power_cap *cap = self->cap;
    bl_profile *free = at_present(self);
    for (bl_time time = BL_MAX(self->entered, self->base->now); time <= until && time != BL_NEVER;
         time = self->entered) {
        int32_t headroom = bl_power_cap_headroom(cap, time);
        self->entered = bl_series_next_change(&cap->watts, time);
        self->base->out_of_memory |= !bl_profile_add(
            free, time, is_endless(self) ? self->entered : BL_NEVER, headroom - self->beyond);
        self->beyond = is_endless(self) ? self->beyond : headroom;
    }
}

bool bl_headroom_init(bl_headroom *self, const bl_power_cap *cap, bl_plan *base, bl_error *error)
{
    *self = (bl_headroom){.cap = cap, .base = base, .beyond = cap->lowest};
    if (!bl_profile_init(&self->free, self->beyond))
        return bl_fail_memory(error);
    if (cap->notice == BL_NEVER && !is_endless(self))
        enter_until(self, BL_NEVER);
    return true;
}

void bl_headroom_learn(bl_headroom *self)
{
    enter_until(self, self->base->now + self->cap->notice);
}

void bl_headroom_add(bl_headroom *self, bl_time start, bl_time end, int32_t amount)
{
    self->taken_until = BL_MAX(self->taken_until, end);
    self->base->out_of_memory |= amount && !bl_profile_add(at_present(self), start, end, amount);
}

/* Once nothing is taken, a job that finds no start in three periods never will. */
static void enter_enough(bl_headroom *self, bl_time duration, bl_time from, bl_time latest)
{
    bl_time settled = BL_MAX(BL_MAX(from, self->base->now), self->taken_until);
    enter_until(self, BL_MIN(latest + duration, settled + 3 * self->cap->watts.period));
}

bl_time bl_headroom_earliest(bl_headroom *self, int32_t amount, bl_time duration, bl_time from,
                             bl_time latest)
{
    latest = BL_MIN(latest, BL_NEVER);
    from = BL_MAX(from, self->base->now);
    if (amount == 0 || from > latest)
        return from <= latest ? from : BL_NEVER;
    if (is_endless(self))
        enter_enough(self, duration, from, latest);
    const bl_profile *free = at_present(self);
    if (latest == self->base->now && amount > bl_profile_free_now(free))
        return BL_NEVER;
    return bl_profile_earliest(free, amount, duration, from, latest);
}

int32_t bl_headroom_at(bl_headroom *self, bl_time time, bl_time *until)
{
    if (is_endless(self))
        enter_until(self, time);
    return bl_profile_free_at(at_present(self), time, until);
}
