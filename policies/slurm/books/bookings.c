#include "policies/slurm/books/bookings.h"

bl_booking *bl_bookings_add(bl_bookings *self, const bl_request *job, bl_error *error)
{
    if (!bl_vec_reserve(&self->by_index, (size_t)job->index + 1, error))
        return NULL;
    if (self->unused.count == 0 && !(bl_vec_reserve(&self->unused, self->all.count + 1, error) &&
                                     bl_vec_push(&self->all, (bl_booking){0}, error) &&
                                     bl_vec_push(&self->unused, (uint32_t)self->all.count, error)))
        return NULL;
    self->by_index.items[job->index] = self->unused.items[--self->unused.count];
    bl_booking *booking = bl_booking_of(self, job);
    *booking = (bl_booking){.job = job, .parcels = booking->parcels};
    booking->parcels.count = 0;
    return booking;
}

void bl_bookings_remove(bl_bookings *self, bl_booking *booking)
{
    self->unused.items[self->unused.count++] = bl_booking_number(self, booking->job);
    booking->job = NULL;
}

void bl_bookings_free(bl_bookings *self)
{
    for (size_t i = 0; i < self->all.count; i++)
        free(self->all.items[i].parcels.items);
    free(self->all.items);
    free(self->unused.items);
    free(self->by_index.items);
}

static bl_counter *line_of(const bl_bindings *all, const bl_booking *booking)
{
    return &all->counters.items[booking->rules->accrual->counter];
}

static bool has_place(const bl_bindings *all, const bl_booking *booking)
{
    return !booking->rules->accrual || line_of(all, booking)->jobs < booking->rules->accrual->value;
}

static void count_accruing(bl_bindings *all, const bl_booking *booking, int change)
{
    for (size_t i = 0; i < booking->rules->bindings.count; i++) {
        const bl_binding *binding = &booking->rules->bindings.items[i];
        if (binding->quota->measure == BL_JOBS_ACCRUING)
            all->counters.items[binding->counter].jobs += (uint32_t)change;
    }
}

void bl_accrual_join(bl_bookings *self, bl_bindings *all, bl_booking *booking)
{
    if (has_place(all, booking)) {
        booking->accrues_since = booking->job->arrival;
        count_accruing(all, booking, 1);
        return;
    }
    bl_counter *line = line_of(all, booking);
    uint32_t number = bl_booking_number(self, booking->job);
    booking->accrues_since = BL_NEVER;
    booking->before = line->last_in_line;
    *(booking->before ? &bl_booking_at(self, booking->before)->behind : &line->first_in_line) =
        number;
    line->last_in_line = number;
}

static void step_out(bl_bookings *self, bl_counter *line, const bl_booking *booking)
{
    *(booking->before ? &bl_booking_at(self, booking->before)->behind : &line->first_in_line) =
        booking->behind;
    *(booking->behind ? &bl_booking_at(self, booking->behind)->before : &line->last_in_line) =
        booking->before;
}

static void fill_places(bl_bookings *self, bl_bindings *all, bl_counter *line, bl_time now)
{
    while (line->first_in_line && has_place(all, bl_booking_at(self, line->first_in_line))) {
        bl_booking *next = bl_booking_at(self, line->first_in_line);
        step_out(self, line, next);
        next->accrues_since = now;
        count_accruing(all, next, 1);
    }
}

void bl_accrual_leave(bl_bookings *self, bl_bindings *all, bl_booking *booking, bl_time now)
{
    if (booking->accrues_since == BL_NEVER) {
        step_out(self, line_of(all, booking), booking);
        return;
    }
    count_accruing(all, booking, -1);
    for (size_t i = 0; i < booking->rules->bindings.count; i++) {
        const bl_binding *binding = &booking->rules->bindings.items[i];
        if (binding->quota->measure == BL_JOBS_ACCRUING)
            fill_places(self, all, &all->counters.items[binding->counter], now);
    }
}
