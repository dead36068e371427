/* The estimate models and predictors that the catalogs list. */
#ifndef BL_MODELS_ESTIMATES_ESTIMATES_H
#define BL_MODELS_ESTIMATES_ESTIMATES_H

#include "base/random.h"
#include "sim/estimates.h"

extern const bl_estimate_model bl_estimates_f, bl_estimates_phi, bl_estimates_padding,
    bl_estimates_survey, bl_estimates_modal;
extern const bl_predictor bl_predictor_confidence, bl_predictor_learned, bl_predictor_from_plugin,
    bl_predictor_from_python;

/* Models draw a request from a job's run time, so a job that never ran keeps its own request. */
static inline bool bl_has_real_runtime(const bl_job *job)
{
    return !(job->flags & BL_JOB_NEVER_RAN);
}

/* The job's new request in milliseconds, from its own stream. It may be out of range. */
typedef double bl_request_rule(const void *config, const bl_job *job, uint64_t seed, gsl_rng *rng);

/* Gives each job a new request by the rule. A job timed in whole seconds requests whole seconds. */
void bl_redraw_requests(bl_request_rule *rule, const void *config, bl_jobs *jobs, uint64_t seed);

/* The smallest round number from `time` up: 5, 10, 15, 20 or 30 minutes, or whole hours. */
bl_time bl_round_request(bl_time time);

#endif
