/* Waits that no hardware would shorten, read off the log: the delay before any job starts, and jobs
 * that went on waiting with plain room, because their owners held them or they awaited others.
 *
 * A rule never names a job. It says what share of a user's or a queue's jobs was held, and for how
 * long, and a replay draws which. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOLDS_H
#define BL_APP_QUESTIONS_CALIBRATE_HOLDS_H

#include "app/questions/calibrate/survey.h"

bool bl_add_launch_rule(bl_rulebook *rules, const bl_site_record *record, bl_error *error);

/* How long each of the record's jobs seems to have been held, in seconds. The caller frees it. */
double *bl_measure_holds(const bl_site_record *record, const bl_survey *survey, bl_error *error);

/* `holds` is used up. `illusions`, which may be NULL, are the same for a replay that holds no job,
 * and a class gets a rule only if the log shows well more than that. */
bool bl_add_hold_rules(bl_rulebook *rules, const bl_site_record *record, double *holds,
                       const double *illusions, bl_error *error);

#endif
