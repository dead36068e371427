/* What a log's jobs cost as they really ran, by user, account and queue. */
#ifndef BL_APP_QUESTIONS_STATEMENT_H
#define BL_APP_QUESTIONS_STATEMENT_H

#include "app/scenario/scenario.h"
#include "sim/workload.h"

#define BL_STATEMENT_OPTIONS                                                                       \
    (BL_OPTIONS_LOG | BL_OPTIONS_SEED | BL_OPTIONS_MACHINE | BL_OPTIONS_CHARGING | BL_OPTIONS_BY)

cJSON *bl_statement(const bl_scenario *scenario, const bl_workload *log, bl_error *error);

#endif
