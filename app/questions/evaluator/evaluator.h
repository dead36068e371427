/* The evaluator: scenarios go in, and their metrics come out. Every question that needs more than
 * one run asks it, and it alone starts threads. No result depends on their number.
 *
 * A search asks for a few metrics of many scenarios, round after round:
 *
 *     bl_evaluator evaluator = {.wanted = BL_CHOICES("wait.mean", "wait.max")};
 *     bl_logs_lend(&evaluator.logs, &scenario, &log, error);
 *     while (...) {
 *         bl_evaluate(&evaluator, candidates, count, answers, error);
 *         ... bl_json_number(answers[i].metrics, "wait.mean") ...
 *     }
 *     bl_evaluator_free(&evaluator);
 *
 * A question that needs schedules or whole results calls bl_evaluate_agenda, on which that is
 * built.
 *
 * A log that was not lent is read once in each call that needs it. */
#ifndef BL_APP_QUESTIONS_EVALUATOR_EVALUATOR_H
#define BL_APP_QUESTIONS_EVALUATOR_EVALUATOR_H

#include "app/questions/comparison.h"
#include "app/questions/evaluator/failure.h"
#include "app/questions/evaluator/logs.h"
#include "base/digest.h"

/* What one scenario came to. The evaluator owns what this points to, until it is freed. */
typedef struct bl_evaluation {
    bl_failure failure; /* if the scenario could not be run; then the rest is empty */
    cJSON *metrics;     /* as in a run of a result, with at least the wanted ones that it has */
    size_t rejected;    /* see bl_run_rejected */
} bl_evaluation;

/* Set the first five and leave the rest zero. One thread at a time may use it. */
typedef struct bl_evaluator {
    size_t threads;              /* 0 for one on each core */
    const char *const *wanted;   /* the paths that bl_evaluate measures, as for bl_measure */
    const bl_progress *progress; /* may be NULL */
    size_t expected; /* for the progress: about how many scenarios all calls will run; may be 0 */
    const char *folder; /* of run files, where evaluations outlast the process; may be NULL */

    bl_logs logs;
    bl_digests inputs;         /* with a folder */
    size_t finished, recalled; /* the scenarios that were run, and those that did not need to be */
    bl_names digests;          /* of the scenarios that bl_evaluate has been asked for */
    BL_VEC(bl_evaluation) cache; /* the one with the digest n is at n - 1 */
} bl_evaluator;

void bl_evaluator_free(bl_evaluator *evaluator);

/* Fills an evaluation for each scenario, which must name one policy. A scenario that was asked for
 * before is not run again, so the files that it names must not change meanwhile. The call as a
 * whole fails only if memory runs out, or the folder cannot be used. */
bool bl_evaluate(bl_evaluator *evaluator, const bl_scenario *scenarios, size_t count,
                 bl_evaluation *evaluations, bl_error *error);

/* Measurements of a question's own, beyond the catalog's. */
typedef struct bl_gauge {
    const char *name;          /* the same only for gauges that would give the same */
    const char *const *wanted; /* in place of the evaluator's; if NULL, there is a `result` */

    /* Adds to the metrics of the comparison's one run, on many threads at once. May be NULL. */
    bool (*measure)(const void *context, bl_comparison *comparison, bl_error *error);
    const void *context;
} bl_gauge;

/* bl_evaluate, with a gauge. */
bool bl_evaluate_with(bl_evaluator *evaluator, const bl_gauge *gauge, const bl_scenario *scenarios,
                      size_t count, bl_evaluation *evaluations, bl_error *error);

/* Scenarios to run, each under all its policies. */
typedef struct bl_agenda {
    const bl_scenario *scenarios;
    size_t count;
    const char *const *wanted; /* if it is not NULL, comparisons have runs and no `result` */

    /* Gets each scenario whose runs all succeeded, in any order and on many threads at once. It may
     * take the result or a run's metrics, and leave NULL there. If it fails, that is the scenario's
     * failure. May be NULL. */
    bool (*receive)(void *context, size_t index, bl_comparison *comparison, bl_error *error);
    void *context;

    /* By default a comparison is freed once it has been received. If this has a zeroed one for each
     * scenario, they are made here and left for the caller to free. Their logs must be lent. */
    bl_comparison *kept;

    /* A zeroed one for each scenario, which the caller clears. Where several of a scenario's
     * policies fail, it is that of the first. */
    bl_failure *failures;
} bl_agenda;

/* Runs all the scenarios, with no cache. It fails only if memory runs out before any is begun. */
bool bl_evaluate_agenda(bl_evaluator *evaluator, const bl_agenda *agenda, bl_error *error);

#endif
