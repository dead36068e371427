/* The front of a purchase: the mixes that no cheaper one matches. */
#ifndef BL_APP_QUESTIONS_TUNE_FRONT_H
#define BL_APP_QUESTIONS_TUNE_FRONT_H

#include "app/questions/tune/goal.h"

/* What money is to buy: the objective or, if that is the cost, the first other target. NULL if
 * there is none. */
const bl_target *bl_what_is_bought(const bl_goal *goal);

/* Makes `front`, cheapest first, that of these candidates and of any that it has already. One that
 * is only to be shown goes by the whole log, and one that steers the search by the blocks that
 * choose.
 */
bool bl_find_front(const bl_goal *goal, const bl_candidates *candidates, bool is_for_show,
                   bl_candidates *front, bl_error *error);

/* Adds "budgets", a list of the front's mixes, one of which may be marked as its knee. */
void bl_front_to_json(const bl_goal *goal, const bl_space *space, const bl_candidates *front,
                      cJSON *parent);

#endif
