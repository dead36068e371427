/* What a selector of nodes provides. It decides where a job goes, and the policy decides when.
 *
 * A selector sees what a policy sees, and by the rules of batchlab/policy.h, but it is asked in the
 * middle of a search: making a decision or asking for the plan is misuse. */
#ifndef BATCHLAB_SELECTOR_H
#define BATCHLAB_SELECTOR_H

#include "batchlab/policy.h"

/* A node that could take a part of the job. It may grow at its end. */
typedef struct bl_free_node {
    int32_t number;    /* from 0, in the order of the machine's file */
    uint32_t weight;   /* Slurm prefers lighter nodes */
    const char *group; /* the name of its group of equal nodes */
    int32_t cores, gpus;
    int64_t memory; /* bytes; 0 if it is not counted */
    /* What is free throughout the job's planned time. */
    int32_t free_cores, free_gpus;
    int64_t free_memory;
    int32_t usable_cores; /* the most that this job could have of it */
} bl_free_node;

/* A selector's descriptor, which must be constant. Only `choose` is required. */
typedef struct bl_node_selector {
    bl_component component;

    /* Returns the run's state, or NULL with an error. Without it, the state is `config`. */
    void *(*create)(const void *config, bl_view *view, bl_error *error);
    /* Frees what `create` returned, also after a run that failed. It may not use the view. */
    void (*destroy)(void *state);

    /* The job could begin at `start`, on some of the `*count` nodes, which are in order of number
     * and last for this call. Put the best first. The job takes as many as it needs from the front,
     * after any that it names itself. To rule the last ones out, lower `*count`. A node that was
     * not offered or is there twice, or a list that does not add up to the job, ends the run. So
     * does returning false, after filling `error`.
     *
     * It is asked for reservations and trials as well as for starts, so often for one job, and it
     * should answer the same question alike. It cannot delay a job: one whose layout cannot be made
     * in this order, or that needs consecutive nodes, gets the first that will do. */
    bool (*choose)(void *state, bl_view *view, const bl_request *job, bl_time start,
                   const bl_free_node **nodes, size_t *count, bl_error *error);
} bl_node_selector;

#endif
