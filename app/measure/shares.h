/* The share of the machine that fair-share owes each user or account, and the share that it got. */
#ifndef BL_APP_MEASURE_SHARES_H
#define BL_APP_MEASURE_SHARES_H

#include "app/measure/groups.h"
#include "app/measure/subject.h"

/* Adds "fair_share" to the rows, which stand for the groups that are not empty. It does nothing
 * unless the setup has accounts, and the groups are users or accounts. */
bool bl_add_shares(const bl_subject *subject, const bl_schedule *schedule, const bl_groups *groups,
                   cJSON *rows, bl_error *error);

#endif
