/* The models that follow each job from its submission to its end: admission, and users' choices
 * about sharing. */
#ifndef BL_SIM_ENGINE_ENDINGS_H
#define BL_SIM_ENGINE_ENDINGS_H

#include "sim/engine/state.h"

bool bl_endings_init(bl_view *engine, bl_error *error);
void bl_endings_free(bl_view *engine);

/* Gives a job that is being submitted its user's present choice. One that has been before keeps
 * the choice that it had. */
void bl_endings_take_choice(bl_view *engine, uint32_t index);

/* The job has ended for good, and the schedule has its outcome. */
void bl_endings_tell(bl_view *engine, uint32_t index);

#endif
