/* Works out a site's rules from its log, so that a replay has the waits that the log recorded.
 *
 *     record.h     the log as it ran, in blocks      rules.h     rules, and models made of them
 *     evidence.h   the rules worth trying            search.h    the model that fits best
 *     survey.h     jobs that waited beside room      misfit.h    what "best" means
 *     scores.h     how well it does                  judgement.h whether that is good enough */
#ifndef BL_APP_QUESTIONS_CALIBRATE_CALIBRATION_H
#define BL_APP_QUESTIONS_CALIBRATE_CALIBRATION_H

#include "app/scenario/scenario.h"
#include "base/progress.h"
#include "sim/workload.h"

typedef struct bl_calibration_question {
    const char *folder; /* for scenario.json and the files that it names; may be NULL */
    int64_t runs;       /* about how many replays the search may make; 0 to go by the log */
} bl_calibration_question;

/* Fails if the scenario changes when jobs arrive or what they ask for, as their recorded waits then
 * do not apply. */
bool bl_calibration_check(const bl_scenario *scenario, bl_error *error);

/* The scenario is what is known already. The log should have its hosts, and may be given arrays.
 * The result has the member "calibration"; the caller frees it. NULL on failure. */
cJSON *bl_calibrate(const bl_calibration_question *question, const bl_scenario *scenario,
                    bl_workload *log, const bl_progress *progress, bl_error *error);

#endif
