/* How many of a study's runs had more work than they got through. Each such run has a caveat of its
 * own, with figures; the study's is a count over all its replications. */
#ifndef BL_APP_QUESTIONS_SWEEP_STRAIN_H
#define BL_APP_QUESTIONS_SWEEP_STRAIN_H

#include "app/questions/sweep/study.h"

#define BL_STRAINS 2 /* an overload, and a queue that grows without one */

typedef struct bl_strain_count {
    size_t runs, cells;
    size_t last_cell, last_runs;   /* the latest cell to have any, and how many it has so far */
    size_t worst_cell, worst_runs; /* the first of those that have most */
} bl_strain_count;

/* All zeros is an empty one. */
typedef struct bl_strain {
    bl_strain_count counts[BL_STRAINS];
    size_t runs_read;
} bl_strain;

/* Takes the caveats of one run's result. Runs come in order. */
void bl_strain_add(bl_strain *strain, const bl_study *study, size_t run, const cJSON *result);

/* Adds a caveat to the study's result for each kind that some run had. */
bool bl_strain_report(const bl_strain *strain, const bl_study *study, cJSON *result,
                      bl_error *error);

#endif
