/* What an allocation table gives one job, and what is amiss in the table. */
#ifndef BL_APP_QUESTIONS_REQUEST_H
#define BL_APP_QUESTIONS_REQUEST_H

#include "base/json.h"
#include "models/requests/rules.h"

/* Adds the members "rule", "request" and "qiita". */
bool bl_add_request(const bl_rules *rules, const char *type, const char *name,
                    bl_variables variables, cJSON *result, bl_error *error);

/* Adds "rules", their number, and "findings". */
bool bl_add_rule_findings(const bl_rules *rules, cJSON *result, bl_error *error);

#endif
