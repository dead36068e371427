/* Which of a study's choices is best, and whether its lead is beyond noise.
 *
 * Some axes are choices, such as what to buy, and the others are conditions, such as how demand
 * grows. Each combination of conditions has one contest. Its leader is the choice with the best
 * mean, and wins only if its paired lead over every other choice is beyond noise. Having to pass
 * each of those tests is what keeps many equal choices from yielding a winner by luck. */
#ifndef BL_APP_QUESTIONS_SWEEP_CONTESTS_H
#define BL_APP_QUESTIONS_SWEEP_CONTESTS_H

#include "app/questions/sweep/estimates.h"
#include "app/questions/sweep/study.h"

/* Adds "choices", "can_choose", "goal" and "goal_is_low" to the result's "study", and to the result
 * "contests", whose members docs/reference/studies.md lists. A contest of fewer than two choices is
 * left out. */
bool bl_add_contests(const bl_study *study, const bl_run_table *metrics, cJSON *result,
                     bl_error *error);

#endif
