/* Learns, while a run goes on, how long jobs take. It serves the predictor `learned` and the policy
 * `responsive`, and knows only what a scheduler would: requests, and the jobs that have ended.
 *
 * A job is expected to take as long as one of its user's recent jobs did, or else as long as jobs
 * with such a request take in general. Each of those witnesses gets a part of the belief, by its
 * traits: whether it asked for the same, how long ago it came, and so on. When the job ends, the
 * traits of the witnesses that were right gain weight, by a step of gradient ascent on the
 * likelihood. All weights begin at 0, so nothing is carried over from any other log. */
#ifndef BL_SIM_LEARNER_H
#define BL_SIM_LEARNER_H

#include "batchlab/policy.h"

typedef struct bl_learner bl_learner;

/* NULL if memory runs out, which the second accepts. */
bl_learner *bl_learner_create(bl_error *error);
void bl_learner_destroy(bl_learner *learner);

/* What is believed of one job. Times are seconds. */
typedef struct bl_runtime_belief {
    double mean;
    double
        urgency; /* the mean of 1 / max(run time, 10 s): its slowdown for each second of waiting */
} bl_runtime_belief;

/* Forms its belief of a job that has just been submitted, and keeps it until the job is forgotten.
 */
bool bl_learner_meet(bl_learner *learner, bl_view *view, const bl_request *job, bl_error *error);

/* These are for a job that it has met. The second gives the run time that the job stays within with
 * this chance. It may be above the job's limit. */
bl_runtime_belief bl_learner_belief(const bl_learner *learner, const bl_request *job);
bl_time bl_learner_quantile(const bl_learner *learner, const bl_request *job, double chance);

/* For a parameter that gives that chance. */
#define BL_QUANTILE_PARAM(config, field, preset)                                                   \
    {                                                                                              \
        BL_PARAM(config, field, "quantile", REAL, preset,                                          \
                 "the chance that a job should end within its planned time"),                      \
            .min = 0.01, .max = 1                                                                  \
    }

/* The job has ended, after so long; and it has gone. Neither does anything if it was not met. */
void bl_learner_learn(bl_learner *learner, const bl_request *job, bl_time runtime);
void bl_learner_forget(bl_learner *learner, const bl_request *job);

#endif
