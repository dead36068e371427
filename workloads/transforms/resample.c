#include "workloads/transforms/resample.h"

typedef struct windows_config {
    int64_t count, index;
} windows_config;

static bool cut_window(const void *settings, bl_job_sample *sample, uint64_t seed, bl_error *error)
{
    (void)seed;
    const windows_config *config = settings;
    const bl_job *first = sample->jobs, *end = first + sample->count;
    bl_time origin = first->eligible, span = end[-1].eligible - origin + 1;
    while (first < end && first->eligible < origin + span * (config->index - 1) / config->count)
        first++;
    while (first < end && end[-1].eligible >= origin + span * config->index / config->count)
        end--;
    sample->jobs = first;
    sample->count = (size_t)(end - first);
    return first < end || bl_fail(error, "window %lld of %lld has no jobs; use fewer windows",
                                  (long long)config->index, (long long)config->count);
}

static bool validate_window(const void *settings, bl_error *error)
{
    const windows_config *config = settings;
    return config->index <= config->count || bl_fail(error, "index must be at most count");
}

static const bl_param window_params[] = {
    {BL_PARAM(windows_config, count, "count", INTEGER, "1", "how many windows there are"), .min = 1,
     .max = 100000},
    {BL_PARAM(windows_config, index, "index", INTEGER, "1", "which of them, from 1"), .min = 1,
     .max = 100000},
    {0},
};

const bl_resampler bl_window_resampler = {
    .component = {"windows", "one of several equal spans of the log's time", window_params,
                  sizeof(windows_config), validate_window},
    .apply = cut_window,
};

static const bl_resampler none = {.component = {"none", .summary = "the jobs as they are"}};

const bl_catalog bl_resample_catalog = {
    .kind = "resampling method",
    .components = (const bl_component *const[]){&none.component, &bl_window_resampler.component,
                                                &bl_user_resampler.component, NULL},
};
