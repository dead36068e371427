/* Says whether points of a capacity search meet the targets. Which points to try is not its job. */
#ifndef BL_APP_QUESTIONS_CAPACITY_EXAMINER_H
#define BL_APP_QUESTIONS_CAPACITY_EXAMINER_H

#include "app/questions/capacity/question.h"
#include "app/questions/evaluator/evaluator.h"

typedef struct bl_capacity_point {
    size_t rank;
    size_t passes; /* the samples that meet every target, and reject no more jobs than at rank 0 */
    bool is_met;   /* whether they are enough */
    size_t rejected;               /* the most in any sample */
    double values[BL_TARGETS_MAX]; /* for each target, the best that enough samples reach */
} bl_capacity_point;

/* It borrows the scenario and the log, and must not be moved. */
typedef struct bl_examiner {
    bl_capacity_question question; /* settled */
    const bl_scenario *scenario;
    const bl_workload *log;
    bl_samples samples;
    size_t always_rejected[BL_SAMPLES_MAX]; /* by each sample at rank 0 */
    const char *wanted[BL_TARGETS_MAX + 2];
    bl_evaluator evaluator;
} bl_examiner;

/* `progress` may be NULL. It must be freed even if this fails. */
bool bl_examiner_init(bl_examiner *examiner, const bl_capacity_question *question,
                      const bl_scenario *scenario, const bl_workload *log,
                      const bl_progress *progress, bl_error *error);
void bl_examiner_free(bl_examiner *examiner);

/* Fills in points that have their ranks. Rank 0 must come before any other. */
bool bl_examine(bl_examiner *examiner, bl_capacity_point *points, size_t count, bl_error *error);

/* The whole result of the scenario as given, at a rank. NULL on failure. */
cJSON *bl_examiner_replay(const bl_examiner *examiner, size_t rank, bl_error *error);

#endif
