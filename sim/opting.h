/* The interface of models of users who decide, as a run goes by, whether their jobs accept
 * neighbours. Every user begins by accepting them, and a job takes its user's choice as it is
 * submitted. */
#ifndef BL_SIM_OPTING_H
#define BL_SIM_OPTING_H

#include "sim/ending.h"
#include "sim/workload.h"

typedef struct bl_opting {
    const void *model; /* shared by all runs */
    /* Each run's own state, to be released with free(); or NULL with an error. */
    void *(*create)(const void *model, bl_error *error);
    /* A job whose user had a choice has run to its end. Returns whether that user, who was out
     * or not, is now. */
    bool (*reconsider)(void *state, const bl_job *job, const bl_ending *ending, bool is_out);
    bool spares_cpu_jobs, spares_gpu_jobs; /* those always accept neighbours */
} bl_opting;

static inline bool bl_opting_covers(const bl_opting *opting, const bl_job *job)
{
    return !(job->gpus > 0 ? opting->spares_gpu_jobs : opting->spares_cpu_jobs);
}

#endif
