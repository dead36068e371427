/* How far a what-if can be trusted: the mean wait in a replay of things as they are, against the
 * one that the log recorded. A question about a change asks this beside its own answer:
 *
 *     bl_fidelity fidelity;
 *     bl_replay_present(&fidelity, scenario, log, error);
 *     bl_add_fidelity(result, &fidelity, (bl_bias){"the answer is likely too small", ...}, error);
 *
 * A match is needed, but proves little: errors can offset each other. `validate` looks closer. */
#ifndef BL_APP_QUESTIONS_FIDELITY_H
#define BL_APP_QUESTIONS_FIDELITY_H

#include "app/questions/comparison.h"
#include "base/units.h"

/* A sentence that gives the `calibrate` command for a scenario's log and machine. It is empty if
 * the scenario is calibrated already. */
typedef struct bl_advice {
    char text[600];
} bl_advice;

bl_advice bl_advise_calibrating(const bl_experiment *experiment);

/* All zeros is "nothing to compare with". */
typedef struct bl_fidelity {
    size_t jobs;                /* measured ones that ran both in the log and in the replay */
    double simulated, recorded; /* their mean waits, in seconds */
    int32_t cores;
    int32_t logged_cores; /* of the log's own machine, if a pool of another size replaces it */
    bl_title policy;
    bl_advice advice;
    bl_title log; /* its name, for a caller that may have several to fill in */
} bl_fidelity;

/* The name of an option of the scenario under which jobs do not arrive or ask as they did, or NULL.
 */
const char *bl_change_to_jobs(const bl_scenario *scenario);
bool bl_option_changes_jobs(const char *name);

/* Of a run that has been made. It is empty if the log is synthetic or has no waits, and if the
 * scenario changes when jobs arrive or what they request, or tries a power cap, sleep or shifting,
 * since the waits then do not apply. */
bl_fidelity bl_fidelity_of(const bl_experiment *experiment, const bl_run *run);

/* Replays the scenario, which names one policy, without any such change. Nothing is simulated if
 * there is nothing to compare with. */
bool bl_replay_present(bl_fidelity *fidelity, const bl_scenario *scenario, const bl_workload *log,
                       bl_error *error);

/* What follows for a question's answer if the replay's waits are too short, and too long. Each
 * completes "So". */
typedef struct bl_bias {
    const char *if_short, *if_long;
} bl_bias;

/* Unless it is empty, adds the member "fidelity" to a result. Its "verdict" says it in words, and
 * is also a note if the replay is off by more than a quarter. A result of several logs gets a call
 * for each, and keeps the worst. */
bool bl_add_fidelity(cJSON *result, const bl_fidelity *fidelity, bl_bias bias, bl_error *error);

/* The same for a finished comparison, from the run that it has of the site's usual policy, or else
 * from its first. Its scenario may itself be a what-if, so the verdict claims less. */
bool bl_comparison_add_fidelity(bl_comparison *comparison, bl_error *error);

#endif
