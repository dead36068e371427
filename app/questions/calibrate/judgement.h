/* Says in words what a calibrated scenario is good for. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_JUDGEMENT_H
#define BL_APP_QUESTIONS_CALIBRATE_JUDGEMENT_H

#include "app/questions/calibrate/record.h"

/* From a result's "calibration", which has its rules and scores, adds to it the "grade", which is
 * "sizing", "ranking" or "unfit", the "verdict", and the lists "assumptions", "unexplained" and
 * "would_help". */
bool bl_add_judgement(cJSON *calibration, const bl_site_record *record, bl_error *error);

#endif
