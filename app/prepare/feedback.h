/* --feedback: users submit their next jobs after the earlier ones end. */
#ifndef BL_APP_PREPARE_FEEDBACK_H
#define BL_APP_PREPARE_FEEDBACK_H

#include "app/prepare/experiment.h"

/* Does nothing without --feedback. */
bool bl_feedback_init(bl_experiment *experiment, bl_error *error);

#endif
