/* The workload that a scenario names. */
#ifndef BL_APP_PREPARE_INPUT_H
#define BL_APP_PREPARE_INPUT_H

#include "app/scenario/scenario.h"
#include "base/progress.h"
#include "sim/workload.h"

/* The generator that stands in when no log is given. */
#define BL_BUILT_IN_WORKLOAD "blue"

/* Reads the scenario's logs or runs its generator. On failure `log` is left empty. */
bool bl_input_load(const bl_scenario *scenario, bl_workload *log, bl_error *error);

/* The same. `progress`, unless it is NULL, hears how much of the files has been read. */
bool bl_input_load_watched(const bl_scenario *scenario, bl_workload *log,
                           const bl_progress *progress, bl_error *error);

/* The same again, and the log keeps its `hosts`. It is otherwise no different. */
bool bl_input_load_with_hosts(const bl_scenario *scenario, bl_workload *log,
                              const bl_progress *progress, bl_error *error);

/* A text that two scenarios have in common only if they load the same. The caller frees it. */
char *bl_input_identity(const bl_scenario *scenario, bl_error *error);

/* Starts a result: format, version, scenario and input. NULL is out of memory, which the bl_json
 * functions carry through to printing. */
cJSON *bl_result_create(const bl_scenario *scenario, unsigned groups, const bl_workload *log);

/* Adds a list of texts to any object. */
void bl_result_add_sentences(cJSON *parent, const char *key, const bl_notes *sentences);

/* Appends to the result's "notes". */
void bl_result_add_notes(cJSON *result, const bl_notes *notes);

#endif
