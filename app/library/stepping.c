/* The library's step interface: a run in which the caller takes the policy's place. */
#include "app/library/objects.h"
#include "app/library/plain_locale.h"
#include "app/library/stepper.h"
#include "sim/check.h"
#include "sim/engine.h"

struct batchlab_simulation {
    batchlab_result *result; /* in the making; NULL once it has been handed over */
    bl_setup setup;
    bl_stepper stepper;
};

static bool begin(batchlab_simulation *self, const batchlab_workload *workload, const char *name,
                  bl_error *error)
{
    bl_comparison *comparison = &self->result->comparison;
    bl_scenario_unset(&self->result->scenario, "policy");
    if (!bl_comparison_begin(comparison, &self->result->scenario, &workload->log, 1, false, error))
        return false;
    bl_spec *recorded = &comparison->runs[0].policy, *stand_in = &self->stepper.stand_in;
    *recorded = (bl_spec){.component = stand_in->component, .text = bl_strdup(name, error)};
    stand_in->text = recorded->text;
    self->setup = bl_experiment_setup(&comparison->experiment, stand_in);
    self->setup.guarded = true;
    return recorded->text && (self->stepper.step.view = bl_engine_create(&self->setup, error));
}

static batchlab_simulation *open_for(uint32_t traits, bool reads_cancellations,
                                     const batchlab_scenario *scenario,
                                     const batchlab_workload *workload, const char *name,
                                     bl_error *error)
{
    batchlab_simulation *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    bl_stepper_init(&self->stepper, traits, reads_cancellations);
    locale_t hosts = bl_plain_locale_enter();
    bool ok = (self->result = bl_result_begin(scenario, workload, error)) &&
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
    return open_for(traits, true, scenario, workload, name, error);
}

batchlab_simulation *batchlab_simulation_new(const batchlab_scenario *scenario,
                                             const batchlab_workload *workload, const char *name,
                                             bl_error *error)
{
    return open_for(0, false, scenario, workload, name, error);
}

void batchlab_simulation_free(batchlab_simulation *simulation)
{
    if (!simulation)
        return;
    bl_engine_destroy(simulation->stepper.step.view);
    batchlab_result_free(simulation->result);
    bl_stepper_free(&simulation->stepper);
    free(simulation);
}

const batchlab_step *batchlab_simulation_step(batchlab_simulation *simulation, bl_error *error)
{
    return bl_stepper_step(&simulation->stepper, error);
}

batchlab_result *batchlab_simulation_result(batchlab_simulation *simulation, bl_error *error)
{
    batchlab_result *result = simulation->result;
    if (!simulation->stepper.step.is_over || !result) {
        bl_error_set(error, result ? "the simulation is not over; step until it is"
                                   : "the result has already been taken");
        return NULL;
    }
    bl_comparison *comparison = &result->comparison;
    bl_run *run = &comparison->runs[0];
    bl_engine_take_schedule(simulation->stepper.step.view, &run->schedule);
    bl_engine_destroy(simulation->stepper.step.view);
    simulation->stepper.step.view = NULL;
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
