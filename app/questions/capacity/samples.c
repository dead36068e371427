#include "app/questions/capacity/samples.h"

#include <math.h>

#include "app/questions/sweep/study.h"
#include "base/spec.h"
#include "workloads/transforms/resample.h"

/* So that 0.95 x 20 is 19, however it was rounded. */
static size_t round_up(double value)
{
    return (size_t)ceil(value - 1e-9);
}

/* A generator gives each seed other jobs, but a log would be the same in every replication. */
static bool choose_method(bl_scenario *scenario, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    bl_spec method;
    if (!bl_spec_parse(&method, &bl_resample_catalog, options.resample, error))
        return false;
    bool varies = !options.log || ((const bl_resampler *)method.component)->apply;
    bl_spec_free(&method);
    return varies || bl_scenario_set(scenario, "resample", bl_user_resampler.component.name, error);
}

static bool replicate(bl_samples *self, const bl_scenario *scenario, bl_error *error)
{
    bl_scenario varying = {0};
    bl_study study = {0};
    bool ok = bl_scenario_override(&varying, scenario, error) && choose_method(&varying, error) &&
              bl_study_of_policies(&study, &varying, self->count, error);
    for (size_t i = 0; ok && i < self->count; i++)
        ok = bl_study_scenario(&study, i, &self->scenarios[i], error);
    bl_study_free(&study);
    bl_scenario_free(&varying);
    return ok;
}

bool bl_samples_init(bl_samples *samples, const bl_scenario *scenario, size_t replications,
                     double confidence, bl_error *error)
{
    *samples = (bl_samples){.scenarios = bl_alloc(replications, sizeof(bl_scenario), error)};
    if (!samples->scenarios)
        return false;
    samples->count = replications;
    samples->needed = BL_MIN(round_up(confidence * (double)(replications + 1)), replications);
    return replications > 1 ? replicate(samples, scenario, error)
                            : bl_scenario_override(samples->scenarios, scenario, error);
}

void bl_samples_free(bl_samples *samples)
{
    for (size_t i = 0; i < samples->count; i++)
        bl_scenario_free(&samples->scenarios[i]);
    free(samples->scenarios);
    *samples = (bl_samples){0};
}

double bl_samples_confidence(const bl_samples *samples)
{
    return (double)samples->needed / (double)(samples->count + 1);
}

size_t bl_samples_for(double confidence)
{
    return round_up(confidence / (1 - confidence));
}
