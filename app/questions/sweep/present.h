/* The fidelity of a study: which of its settings describe things as they are, and how well a replay
 * of those matches each of its logs. */
#ifndef BL_APP_QUESTIONS_SWEEP_PRESENT_H
#define BL_APP_QUESTIONS_SWEEP_PRESENT_H

#include "app/questions/sweep/study.h"

/* Adds "fidelity" to the study's summary, for the log that is matched worst, and a note for each
 * log that is matched badly or cannot be replayed. Only running out of memory fails. */
bool bl_study_add_fidelity(const bl_study *study, cJSON *result, bl_error *error);

#endif
