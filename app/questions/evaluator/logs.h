/* The logs of many scenarios, each read once. A log is read by the first thread that needs it and
 * freed by the last, so a study over a thousand generated logs holds only a few at a time. */
#ifndef BL_APP_QUESTIONS_EVALUATOR_LOGS_H
#define BL_APP_QUESTIONS_EVALUATOR_LOGS_H

#include "app/scenario/scenario.h"
#include "sim/workload.h"

typedef struct bl_shared_log bl_shared_log;

/* All zeros is an empty one. Its own functions are for one thread at a time. */
typedef struct bl_logs {
    bl_names identities;
    BL_VEC(bl_shared_log *) list; /* the log with the identity n is at n - 1 */
} bl_logs;

/* Has `log` stand for what the scenario would read or generate. It is only borrowed. */
bool bl_logs_lend(bl_logs *logs, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error);

/* Finds the scenario's log, without reading it, and counts one more user of it. Scenarios that
 * differ only in their windows get the same one. NULL on failure. */
bl_shared_log *bl_logs_reserve(bl_logs *logs, const bl_scenario *scenario, bl_error *error);
void bl_logs_free(bl_logs *logs);

/* Logs are numbered in the order in which they were first named. */
size_t bl_shared_log_number(const bl_shared_log *log);

/* These two may be called from many threads. The first reads the log if nobody has; if that fails,
 * it fails alike for all users. Each user calls the second once, whether or not it opened it. */
const bl_workload *bl_shared_log_open(bl_shared_log *log, const bl_scenario *scenario,
                                      bl_error *error);
void bl_shared_log_release(bl_shared_log *log);

#endif
