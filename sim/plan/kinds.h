/* Kinds of job: which nodes a job may use and how, and which extra resources it needs. Kinds are
 * numbered as jobs arrive, so that a bl_shape can say all this in one number. */
#ifndef BL_SIM_PLAN_KINDS_H
#define BL_SIM_PLAN_KINDS_H

#include "sim/setup.h"

typedef struct bl_kind {
    bool exclusive;
    uint32_t app;                /* only under pairing */
    const char *queue, *account; /* for reservations; `account` is "" unless one names an account */
    BL_VEC(uint32_t) groups;     /* those that it may use, in order */
    BL_VEC(bl_extra) on_nodes, machine_wide; /* its extras, by their scope */
} bl_kind;

/* Start with only `setup` set. */
typedef struct bl_kinds {
    const bl_setup *setup;
    bl_names keys;
    BL_VEC(bl_kind) kinds;
} bl_kinds;

/* The job's shape on a cluster, with its kind still to be set. */
static inline bl_shape bl_job_shape(const bl_job *job)
{
    return (bl_shape){
        .cores = job->cores, .gpus = job->gpus, .nodes = job->nodes, .memory = job->memory};
}

/* `job` is one of the setup's. */
bool bl_kinds_classify(bl_kinds *kinds, const bl_job *job, uint32_t *kind, bl_error *error);
void bl_kinds_free(bl_kinds *kinds);

#endif
