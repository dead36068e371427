/* What a predictor of run times provides. It sets the `planned` time of each request, for any
 * policy to plan with. A prediction never kills a job; only its limit does.
 *
 * A predictor sees what a policy sees, and by the rules of batchlab/policy.h, but makes no
 * decisions and leaves the plan as it is. A hook that returns false must fill `error`, and ends the
 * run. */
#ifndef BATCHLAB_PREDICTOR_H
#define BATCHLAB_PREDICTOR_H

#include "batchlab/policy.h"

/* A predictor's descriptor, which must be constant. Only `predict` is required. */
typedef struct bl_predictor {
    bl_component component;

    /* Returns the run's state, or NULL with an error. Without it, the state is `config`. */
    void *(*create)(const void *config, bl_view *view, bl_error *error);
    /* Frees what `create` returned, also after a run that failed. It may not use the view. */
    void (*destroy)(void *state);

    /* A job has joined the queue, and the policy has not yet heard of it. `*planned` begins as its
     * limit, and is afterwards brought within a millisecond and that limit. */
    bool (*predict)(void *state, bl_view *view, const bl_request *job, bl_time *planned,
                    bl_error *error);

    /* A running job has outlived the prediction `outlived`, but not its limit. `*planned` is as
     * above, for the job's whole run time, and is made at least a second longer than the last.
     * Without this hook it is the limit. */
    bool (*correct)(void *state, bl_view *view, const bl_request *job, bl_time outlived,
                    bl_time *planned, bl_error *error);

    /* A job has ended by itself or at its limit. Of one that is interrupted or cancelled there is
     * no word. */
    bool (*learn)(void *state, bl_view *view, const bl_request *job, bl_time runtime,
                  bl_error *error);
} bl_predictor;

#endif
