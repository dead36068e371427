/* Whether the runs that a study sets side by side rejected the same jobs. If not, the one that
 * turned more away has the easier task, and equal counts can hide that. */
#ifndef BL_APP_QUESTIONS_SWEEP_REJECTIONS_H
#define BL_APP_QUESTIONS_SWEEP_REJECTIONS_H

#include "app/questions/sweep/study.h"
#include "base/notes.h"
#include "sim/schedule.h"

/* Adds "rejected_set" to a run's result: a number that stands for the set of its rejected jobs. */
void bl_add_rejected_set(const bl_schedule *schedule, cJSON *result);

/* That number. A result from before there was one gives its count of rejected jobs. */
double bl_rejected_set_of(const cJSON *result);

/* `sets` has one for each run, or NaN if it is missing. Adds "is_comparable" to each of a summary's
 * `cells`, against its baseline or else the first cell, and a note if any is not. */
bool bl_flag_incomparable(const bl_study *study, const double *sets, cJSON *cells, bl_notes *notes,
                          bl_error *error);

#endif
