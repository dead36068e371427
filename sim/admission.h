/* The interface of models that may hold a job back before it joins the queue. */
#ifndef BL_SIM_ADMISSION_H
#define BL_SIM_ADMISSION_H

#include "sim/ending.h"
#include "sim/workload.h"

typedef struct bl_admission {
    const void *model; /* shared by all runs */
    /* Each run's own state, or NULL with an error. */
    void *(*create)(const void *model, bl_error *error);
    void (*destroy)(void *state);
    /* `now` admits the job, a later time asks again then, and BL_NEVER rejects it. Jobs due at one
     * instant are asked about in the workload's order, after that instant's ends. */
    bl_time (*admit)(void *state, const bl_job *job, bl_time now);
    /* An admitted job has ended for good. */
    void (*settle)(void *state, const bl_job *job, const bl_ending *ending, bl_time now);
} bl_admission;

#endif
