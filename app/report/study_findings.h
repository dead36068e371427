/* What a study found under one condition, in sentences that its page and the terminal share. */
#ifndef BL_APP_REPORT_STUDY_FINDINGS_H
#define BL_APP_REPORT_STUDY_FINDINGS_H

#include "app/report/outline.h"

#define BL_NAMED_MAX 3 /* choices or conditions in one sentence */

/* Who leads one of the result's "contests", by how much, and what each choice gains and costs. */
void bl_say_finding(bl_outline *outline, const cJSON *contest);

/* The cell of a row of a contest's "ranking". */
const cJSON *bl_ranked_cell(const cJSON *result, const cJSON *row);

/* Of a contest: the choice that leads it, in quotes; and its condition, which may be empty. */
bl_title bl_leader_name(const cJSON *result, const cJSON *contest);
bl_title bl_contest_condition(const cJSON *result, const cJSON *contest);

/* How many choices are tied for best, with the leader. */
size_t bl_count_tied(const cJSON *contest);

/* The metric that decides, and a cell's figure for it with its interval and unit. */
const bl_metric *bl_study_goal(const cJSON *result);
bl_title bl_goal_estimate(const cJSON *result, const cJSON *cell);

#endif
