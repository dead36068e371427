/* A model can match the past with the wrong causes. On a full machine, a cap that it has missed
 * changes little, as the capped jobs would have waited anyway; on a larger one, that cap is all
 * that is left. The log gives it away by its jobs that wait beside plain room, and do not in a
 * replay. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_BLIND_SPOT_H
#define BL_APP_QUESTIONS_CALIBRATE_BLIND_SPOT_H

#include "app/questions/calibrate/survey.h"

/* How much larger a machine is supposed. */
#define BL_ROOMIER 1.5

/* Adds "idle_wait": the mean time that a job waited beside plain room, as "recorded" and as
 * "simulated" in the calibrated experiment, and as "roomier" the whole of its mean wait when the
 * load is lighter by BL_ROOMIER. */
bool bl_add_blind_spot(cJSON *calibration, const bl_site_record *record, const bl_knowledge *found,
                       const bl_experiment *calibrated, bl_error *error);

#endif
