#include "app/library/stepper.h"

#include "app/library/plain_locale.h"
#include "sim/engine.h"

static bool note_arrival(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_vec_push(&((bl_stepper *)state)->arrived, job, error);
}

static bool note_end(void *state, bl_view *view, const bl_request *job, bool completed,
                     bl_error *error)
{
    (void)view, (void)completed;
    return bl_vec_push(&((bl_stepper *)state)->ended, job->index, error);
}

static bool note_cancellation(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_vec_push(&((bl_stepper *)state)->cancelled, job->index, error);
}

void bl_stepper_init(bl_stepper *self, uint32_t traits, bool reads_cancellations)
{
    *self = (bl_stepper){
        .caller = {.component.name = "caller",
                   .traits = traits,
                   .arrive = note_arrival,
                   .end = note_end,
                   .cancel = reads_cancellations ? note_cancellation : NULL},
        .stand_in = {.component = &self->caller.component, .config = self},
        .step.size = sizeof self->step,
    };
}

void bl_stepper_free(bl_stepper *self)
{
    free(self->arrived.items);
    free(self->ended.items);
    free(self->cancelled.items);
}

const batchlab_step *bl_stepper_step(bl_stepper *self, bl_error *error)
{
    batchlab_step *step = &self->step;
    self->arrived.count = self->ended.count = self->cancelled.count = 0;
    bool more = false;
    locale_t hosts = bl_plain_locale_enter();
    bool ok = step->is_over || bl_engine_advance(step->view, &more, error);
    bl_plain_locale_leave(hosts);
    if (!ok)
        return NULL;
    if (!step->is_over) {
        step->now = bl_view_now(step->view);
        step->free_cores = bl_plan_free_cores(bl_view_plan(step->view));
    }
    step->is_over = !more;
    step->arrived = self->arrived.items;
    step->arrived_count = self->arrived.count;
    step->ended = self->ended.items;
    step->ended_count = self->ended.count;
    step->cancelled = self->cancelled.items;
    step->cancelled_count = self->cancelled.count;
    return step;
}
