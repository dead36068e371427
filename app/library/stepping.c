/* The library's step interface: a policy that only takes notes for the caller. */
#include "app/library/objects.h"
#include "app/library/plain_locale.h"
#include "sim/check.h"
#include "sim/engine.h"

struct batchlab_simulation {
    batchlab_result *result; /* in the making; NULL once it has been handed over */
    bl_policy caller;
    bl_spec stand_in;
    bl_setup setup;
    batchlab_step step;
    BL_VEC(const bl_request *) arrived;
    BL_VEC(uint32_t) ended, cancelled;
};

static bool note_arrival(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_vec_push(&((batchlab_simulation *)state)->arrived, job, error);
}

static bool note_end(void *state, bl_view *view, const bl_request *job, bool completed,
                     bl_error *error)
{
    (void)view, (void)completed;
    return bl_vec_push(&((batchlab_simulation *)state)->ended, job->index, error);
}

static bool note_cancellation(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_vec_push(&((batchlab_simulation *)state)->cancelled, job->index, error);
}

static bool begin(batchlab_simulation *self, const batchlab_workload *workload, const char *name,
                  bl_error *error)
{
    bl_comparison *comparison = &self->result->comparison;
    bl_scenario_unset(&self->result->scenario, "policy");
    if (!bl_comparison_begin(comparison, &self->result->scenario, &workload->log, 1, false, error))
        return false;
    bl_spec *recorded = &comparison->runs[0].policy;
    *recorded = (bl_spec){.component = &self->caller.component, .text = bl_strdup(name, error)};
    self->stand_in =
        (bl_spec){.component = &self->caller.component, .config = self, .text = recorded->text};
    self->setup = bl_experiment_setup(&comparison->experiment, &self->stand_in);
    self->setup.guarded = true;
    self->step =
        (batchlab_step){.size = sizeof self->step,
                        .view = recorded->text ? bl_engine_create(&self->setup, error) : NULL};
    return self->step.view != NULL;
}

static batchlab_simulation *open_for(bl_policy caller, const batchlab_scenario *scenario,
                                     const batchlab_workload *workload, const char *name,
                                     bl_error *error)
{
    caller.component.name = "caller";
    caller.arrive = note_arrival;
    caller.end = note_end;
    batchlab_simulation *self =
        bl_duplicate(&(batchlab_simulation){.caller = caller}, 1, sizeof *self, error);
    locale_t hosts = bl_plain_locale_enter();
    bool ok = self && (self->result = bl_result_begin(scenario, workload, error)) &&
              begin(self, workload, name, error);
    bl_plain_locale_leave(hosts);
    if (ok)
        return self;
    batchlab_simulation_free(self);
    return NULL;
}

batchlab_simulation *batchlab_simulation_open(const batchlab_scenario *scenario,
                                              const batchlab_workload *workload, const char *name,
                                              uint32_t traits, bl_error *error)
{
    return open_for((bl_policy){.traits = traits, .cancel = note_cancellation}, scenario, workload,
                    name, error);
}

batchlab_simulation *batchlab_simulation_new(const batchlab_scenario *scenario,
                                             const batchlab_workload *workload, const char *name,
                                             bl_error *error)
{
    return open_for((bl_policy){0}, scenario, workload, name, error);
}

void batchlab_simulation_free(batchlab_simulation *simulation)
{
    if (!simulation)
        return;
    bl_engine_destroy(simulation->step.view);
    batchlab_result_free(simulation->result);
    free(simulation->arrived.items);
    free(simulation->ended.items);
    free(simulation->cancelled.items);
    free(simulation);
}

const batchlab_step *batchlab_simulation_step(batchlab_simulation *simulation, bl_error *error)
{
    batchlab_step *step = &simulation->step;
    simulation->arrived.count = simulation->ended.count = simulation->cancelled.count = 0;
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
    step->arrived = simulation->arrived.items;
    step->arrived_count = simulation->arrived.count;
    step->ended = simulation->ended.items;
    step->ended_count = simulation->ended.count;
    step->cancelled = simulation->cancelled.items;
    step->cancelled_count = simulation->cancelled.count;
    return step;
}

batchlab_result *batchlab_simulation_result(batchlab_simulation *simulation, bl_error *error)
{
    batchlab_result *result = simulation->result;
    if (!simulation->step.is_over || !result) {
        bl_error_set(error, result ? "the simulation is not over; step until it is"
                                   : "the result has already been taken");
        return NULL;
    }
    bl_comparison *comparison = &result->comparison;
    bl_run *run = &comparison->runs[0];
    bl_engine_take_schedule(simulation->step.view, &run->schedule);
    bl_engine_destroy(simulation->step.view);
    simulation->step.view = NULL;
    simulation->result = NULL;
    locale_t hosts = bl_plain_locale_enter();
    bool ok = (!simulation->setup.checked || bl_check(&simulation->setup, &run->schedule, error)) &&
              bl_run_measure(run, &comparison->experiment, error) &&
              bl_comparison_finish(comparison, error) && bl_result_end(result, error);
    bl_plain_locale_leave(hosts);
    if (ok)
        return result;
    batchlab_result_free(result);
    return NULL;
}
