/* Who pays for a change: the accounts, queues and sizes whose jobs wait longer. */
#ifndef BL_APP_QUESTIONS_TUNE_BURDEN_H
#define BL_APP_QUESTIONS_TUNE_BURDEN_H

#include "app/questions/tune/blocks.h"

/* Adds to `burdens` a list for each way of grouping, with each group's waiting in each block. Users
 * stand in for accounts where the log names none. */
bool bl_measure_burdens(const bl_blocks *blocks, const bl_subject *subject,
                        const bl_schedule *schedule, cJSON *burdens, bl_error *error);

/* Adds to `list` the groups whose mean wait is longer after than before, on the whole log. Within
 * each way of grouping, those that lose the most time in all come first. */
bool bl_list_losers(const cJSON *before, const cJSON *after, cJSON *list, bl_error *error);

#endif
