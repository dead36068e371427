/* --warm-start: a window begins with the jobs that the log had running and queued at that time. */
#ifndef BL_APP_PREPARE_WARM_START_H
#define BL_APP_PREPARE_WARM_START_H

#include "app/prepare/experiment.h"

/* Puts those jobs before the experiment's own, and sets its `begin` and `inherited`. Without the
 * option it does nothing. */
bool bl_warm_start(bl_experiment *experiment, bl_error *error);

#endif
