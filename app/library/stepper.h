/* A policy that only takes notes, for a caller who makes the decisions a step at a time. */
#ifndef BL_APP_LIBRARY_STEPPER_H
#define BL_APP_LIBRARY_STEPPER_H

#include "base/memory.h"
#include "base/spec.h"
#include "batchlab/library.h"

/* It must not move. Its owner sets the stand-in's `text`, makes a run with the stand-in as its
 * policy, and sets the step's `view`. Both stay the owner's. */
typedef struct bl_stepper {
    bl_policy caller;
    bl_spec stand_in;
    batchlab_step step;
    BL_VEC(const bl_request *) arrived;
    BL_VEC(uint32_t) ended, cancelled;
} bl_stepper;

void bl_stepper_init(bl_stepper *stepper, uint32_t traits, bool reads_cancellations);
void bl_stepper_free(bl_stepper *stepper);

/* As batchlab_simulation_step. */
const batchlab_step *bl_stepper_step(bl_stepper *stepper, bl_error *error);

#endif
