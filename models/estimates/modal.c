/* Tsafrir's modal estimates: popular requests, dealt at random to jobs they cover. */
#include "base/units.h"
#include "models/estimates/estimates.h"
#include "models/estimates/modes.h"

/* Smaller logs lack the model's twenty popular values, so a failure to match says little. */
enum {
    FULL_MODEL_JOBS = 200
};

typedef struct modal_config {
    bl_time max;
    double max_fraction;
} modal_config;

typedef struct claim {
    bl_time need; /* the run time, cut to the maximum */
    bl_job *job;
} claim;

static int neediest_first(const void *a, const void *b)
{
    const claim *left = a, *right = b;
    int order = BL_COMPARE(right->need, left->need);
    return order ? order : BL_COMPARE(left->job, right->job);
}

static bl_time default_maximum(const bl_jobs *jobs)
{
    bl_time longest = 0;
    for (size_t i = 0; i < jobs->count; i++)
        if (bl_has_real_runtime(&jobs->items[i]))
            longest = BL_MAX(longest, jobs->items[i].runtime);
    return bl_round_request(longest);
}

static void list_requests(const bl_modes *modes, bl_time *requests)
{
    for (size_t i = 0; i < modes->count; i++)
        for (size_t copy = 0; copy < modes->items[i].jobs; copy++)
            *requests++ = modes->items[i].time;
}

/* Checks that each claim can have a request that is long enough. Both lists are longest first. In a
 * small log, a request that is too short becomes the maximum. */
static bool cover(const claim *claims, bl_time *requests, size_t count, bl_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (requests[i] >= claims[i].need)
            continue;
        if (count >= FULL_MODEL_JOBS)
            return bl_fail(error,
                           "modal estimates cannot be matched: more jobs run for %s or longer than "
                           "request that much under a maximum of %s; raise max or max-share, as in "
                           "modal:max-share=0.5, or use another model",
                           bl_human_duration(bl_seconds(claims[i].need)).text,
                           bl_human_duration(bl_seconds(requests[0])).text);
        requests[i] = requests[0];
    }
    return true;
}

/* Gives each claim, neediest first, a random one of the unused requests that are long enough for
 * it. For claim i those are requests[i..reach). */
static void deal(const claim *claims, bl_time *requests, size_t count, uint64_t seed)
{
    size_t reach = 0;
    for (size_t i = 0; i < count; i++) {
        while (reach < count && requests[reach] >= claims[i].need)
            reach++;
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "estimate", bl_job_stream(claims[i].job));
        size_t drawn = i + gsl_rng_uniform_int(rng, reach - i);
        claims[i].job->limit = requests[drawn];
        requests[drawn] = requests[i];
    }
}

static bool apply_modal(const void *config, bl_jobs *jobs, uint64_t seed, bl_error *error)
{
    const modal_config *self = config;
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += bl_has_real_runtime(&jobs->items[i]);
    if (count == 0)
        return true;
    bl_time max = self->max ? self->max : default_maximum(jobs);
    bl_random random;
    bl_modes modes;
    bl_modes_draw(&modes, count, max, self->max_fraction,
                  bl_random_open(&random, seed, "modes", 0));
    claim *claims = bl_alloc(count, sizeof *claims, error);
    bl_time *requests = bl_alloc(count, sizeof *requests, error);
    bool ok = claims && requests;
    if (ok) {
        for (size_t i = 0, next = 0; i < jobs->count; i++)
            if (bl_has_real_runtime(&jobs->items[i]))
                claims[next++] = (claim){BL_MIN(jobs->items[i].runtime, max), &jobs->items[i]};
        bl_sort(claims, count, sizeof *claims, neediest_first);
        list_requests(&modes, requests);
        ok = cover(claims, requests, count, error);
    }
    if (ok)
        deal(claims, requests, count, seed);
    free(claims);
    free(requests);
    return ok;
}

static const bl_param modal_params[] = {
    {BL_PARAM(modal_config, max, "max", DURATION, NULL,
              "the longest request allowed; by default the longest run time, rounded up"),
     .min = 1, .max = (double)BL_TIME_MAX / BL_SECOND},
    {BL_PARAM(modal_config, max_fraction, "max-share", REAL, "0",
              "the share of jobs that request it; 0 takes the model's 0.217"),
     .max = BL_HEAD_FRACTION},
    {0},
};

const bl_estimate_model bl_estimates_modal = {
    .component = {.name = "modal",
                  .summary = "Tsafrir's model: twenty round values cover most jobs",
                  .params = modal_params,
                  .config_size = sizeof(modal_config)},
    .apply = apply_modal,
};
