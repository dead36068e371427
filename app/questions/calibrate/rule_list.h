/* A model's rules as a result gives them: each with its setting, its evidence and its gain. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_RULE_LIST_H
#define BL_APP_QUESTIONS_CALIBRATE_RULE_LIST_H

#include "app/questions/calibrate/search.h"

/* Adds "rules", and as "dropped" the facts that were read off the log and not kept. */
void bl_add_rule_lists(cJSON *calibration, const bl_rulebook *rules,
                       const bl_search_outcome *finding);

#endif
