#include "models/utility/worth.h"

#include <gsl/gsl_randist.h>

#include "base/spec.h"
#include "base/suggest.h"

static bool set_rate(bl_worth *worth, const bl_names *queues, const char *name, const char *text,
                     bl_error *error)
{
    static const bl_param rate = {.type = BL_PARAM_REAL, .min = 0, .max = 1e9};
    bl_suggestion suggestion = {.unknown = name};
    bl_name queue = bl_names_find(queues, name);
    if (queue)
        return bl_param_set(&rate, &worth->rates[queue], text, error);
    for (bl_name known = 1; known < bl_names_count(queues); known++)
        bl_suggestion_offer(&suggestion, bl_names_text(queues, known));
    return bl_fail_unknown(&suggestion, "queue", error);
}

bool bl_worth_init(bl_worth *worth, const bl_worth_config *config,
                   const bl_utility_context *context, bl_error *error)
{
    *worth = (bl_worth){.config = *config, .queues = context->queues};
    if (!config->rates)
        return true;
    const bl_names *queues = &context->log->names.queues;
    worth->rates = bl_alloc(bl_names_count(queues), sizeof *worth->rates, error);
    if (!worth->rates)
        return false;
    for (size_t queue = 0; queue < bl_names_count(queues); queue++)
        worth->rates[queue] = worth->queues[queue].charge_rate;
    char *copy = bl_strdup(config->rates, error), *rest = copy, *name = NULL, *text;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &text, error)) && name)
        ok = set_rate(worth, queues, name, text, error);
    free(copy);
    return ok || bl_fail_in(error, "--utility: rates");
}

void bl_worth_free(bl_worth *worth)
{
    free(worth->rates);
    worth->rates = NULL;
}

/* If a curve is anchored at the request, so is its value. Otherwise a policy could work out the
 * real run time from the size of the value. */
static bl_point draw_at(const bl_worth *worth, const bl_job *job, int anchor, gsl_rng *rng)
{
    bl_time length = anchor == BL_ANCHOR_REQUEST ? job->limit : bl_job_runtime(job, 0);
    double mean = worth->rates ? worth->rates[job->queue] : worth->queues[job->queue].charge_rate;
    double rate = mean + gsl_ran_gaussian_ziggurat(rng, worth->config.spread * mean);
    return (bl_point){length, BL_MAX(worth->config.floor, rate) * job->cores * bl_hours(length)};
}

bl_point bl_worth_draw(const bl_worth *worth, const bl_job *job, gsl_rng *rng)
{
    bl_point first = draw_at(worth, job, worth->config.anchor, rng);
    bool was_stopped = job->runtime >= job->limit && !(job->flags & BL_JOB_NO_REQUEST);
    if (was_stopped && worth->config.at_limit == BL_AT_LIMIT_ZERO)
        first.value = 0;
    return first;
}

/* No user knows beforehand that a job will be stopped, so `at_limit` has no part in this. */
bl_point bl_worth_declare(const bl_worth *worth, const bl_job *job, gsl_rng *rng, bl_curve *curve)
{
    const bl_worth_config *config = &worth->config;
    bool presumes = config->declared == BL_ANCHOR_REQUEST && config->anchor != BL_ANCHOR_REQUEST;
    curve->presumed = presumes ? job->limit : 0;
    return draw_at(worth, job, presumes ? BL_ANCHOR_REQUEST : config->anchor, rng);
}
