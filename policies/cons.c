/* Conservative backfilling (Mu'alem and Feitelson 2001): every job holds a reservation. */
#include "batchlab/policy.h"
#include "sim/base/memory.h"

typedef struct booking {
    const bl_request *job;
    bl_slot slot;
} booking;

typedef struct cons {
    BL_VEC(booking) bookings; /* in arrival order */
    size_t reserved;          /* the rest have arrived at this instant */
    bl_time next_start;
    bool job_ended;
    uint64_t disturbances;
} cons;

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)config, (void)view;
    return bl_duplicate(&(cons){.next_start = BL_NEVER}, 1, sizeof(cons), error);
}

static void destroy(void *state)
{
    free(((cons *)state)->bookings.items);
    free(state);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_vec_push(&((cons *)state)->bookings, (booking){.job = job}, error);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)view, (void)job, (void)completed, (void)error;
    ((cons *)state)->job_ended = true;
    return true;
}

static void release_all(cons *self, bl_plan *plan)
{
    for (size_t i = 0; i < self->reserved; i++)
        bl_plan_release(plan, self->bookings.items[i].job, &self->bookings.items[i].slot);
    self->reserved = 0;
    self->next_start = BL_NEVER;
}

static void compress(cons *self, bl_plan *plan)
{
    for (size_t i = 0; i < self->reserved; i++) {
        booking *booked = &self->bookings.items[i];
        bl_plan_improve(plan, booked->job, &booked->slot);
        self->next_start = BL_MIN(self->next_start, booked->slot.start);
    }
}

static void reserve_arrivals(cons *self, bl_view *view)
{
    for (; self->reserved < self->bookings.count; self->reserved++) {
        booking *booked = &self->bookings.items[self->reserved];
        bl_plan_reserve(bl_view_plan(view), booked->job, BL_NEVER, &booked->slot);
        bl_view_promise(view, booked->job, booked->slot.start);
        self->next_start = BL_MIN(self->next_start, booked->slot.start);
    }
}

static void start_due_jobs(cons *self, bl_view *view)
{
    bl_time now = bl_view_now(view);
    size_t kept = 0;
    self->next_start = BL_NEVER;
    for (size_t i = 0; i < self->bookings.count; i++) {
        booking booked = self->bookings.items[i];
        if (booked.slot.start == now) {
            bl_plan_release(bl_view_plan(view), booked.job, &booked.slot);
            if (bl_view_try_start(view, booked.job))
                continue;
            /* Under pairing, a job can be less welcome once another has left. */
            bl_plan_reserve(bl_view_plan(view), booked.job, BL_NEVER, &booked.slot);
        }
        self->bookings.items[kept++] = booked;
        self->next_start = BL_MIN(self->next_start, booked.slot.start);
    }
    self->bookings.count = self->reserved = kept;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)error;
    cons *self = state;
    if (self->disturbances != bl_view_disturbances(view))
        release_all(self, bl_view_plan(view));
    else if (self->job_ended)
        compress(self, bl_view_plan(view));
    self->disturbances = bl_view_disturbances(view);
    self->job_ended = false;
    reserve_arrivals(self, view);
    if (self->next_start == bl_view_now(view))
        start_due_jobs(self, view);
    bl_view_wake(view, self->next_start);
    return true;
}

const bl_policy bl_policy_cons = {
    .component = {.name = "cons",
                  .summary =
                      "Conservative backfilling: jobs may jump ahead if they delay no other"},
    .guarantee = BL_GUARANTEES_ALL,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .schedule = schedule,
};
