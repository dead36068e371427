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

/* A note that bears on the answer itself. It is also listed in "caveats", under a subject of a few
 * words, so that a page can set it beside the answer. With no subject it is a plain note. */
void bl_result_add_caveat(cJSON *result, const char *subject, const char *text);
void bl_result_add_caveats(cJSON *result, const char *subject, const bl_notes *notes);

/* The subject of one of the result's notes, or NULL if that is no caveat. */
const char *bl_caveat_subject(const cJSON *result, const char *note);

#define BL_OF_ONE_REPLAY "One replay"
#define BL_OF_OVERLOAD "More work than the machine can do"
#define BL_OF_BACKLOG "A growing queue"
#define BL_OF_OTHER_JOBS "Not the same jobs"

/* Whether the result's jobs got their value from a model, and not from the user's file. */
bool bl_result_has_synthetic_value(const cJSON *result);

#endif
