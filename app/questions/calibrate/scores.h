/* The figures by which a calibration is judged. Each covers the same jobs on both sides: all those
 * of some parts that ran in the log and can run on the machine. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_SCORES_H
#define BL_APP_QUESTIONS_CALIBRATE_SCORES_H

#include "app/questions/calibrate/runner.h"

typedef struct bl_replays {
    bl_replay plain, calibrated;
    bl_replay without_history; /* calibrated, but for outages and sizes */
} bl_replays;

/* Adds "before", "fitted", "held_out" and their relatives, the course over time as "series" with
 * its "calendar", and the groups as "by". */
bool bl_add_scores(cJSON *calibration, const bl_site_record *record, const bl_replays *replays,
                   bl_error *error);

#endif
