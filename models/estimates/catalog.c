#include "models/estimates/estimates.h"
#include "models/models.h"

static const bl_estimate_model trace = {
    .component = {.name = "trace", .summary = "The requests that the log recorded"},
};

static bool make_exact(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    (void)config, (void)seed, (void)error;
    for (size_t i = 0; i < jobs->count; i++)
        jobs->items[i].limit = jobs->items[i].runtime;
    return true;
}

static const bl_estimate_model exact = {
    .component = {.name = "exact", .summary = "Each job requests its true run time"},
    .apply = make_exact,
};

const bl_catalog bl_estimate_catalog = {
    .kind = "estimate model",
    .components =
        (const bl_component *const[]){&trace.component, &exact.component, &bl_estimates_f.component,
                                      &bl_estimates_phi.component, &bl_estimates_modal.component,
                                      &bl_estimates_padding.component,
                                      &bl_estimates_survey.component, NULL},
};
