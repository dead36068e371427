/* The notes of a study's runs, gathered so that each is given once. Notes count as one if they are
 * caveats of the same subject, or differ only in their figures and their policy. Only those of each
 * cell's first replication are kept. */
#ifndef BL_APP_QUESTIONS_SWEEP_REMARKS_H
#define BL_APP_QUESTIONS_SWEEP_REMARKS_H

#include "app/questions/sweep/study.h"

#define BL_REMARKS_MAX 12 /* beyond which only the runs' caveats are kept */
#define BL_REMARK_CELLS 6 /* that a remark names */

typedef struct bl_remark {
    char *gist;                           /* what its notes have in common */
    char *text;                           /* the first of them */
    bool varies;                          /* the notes of the cells are not all the same */
    size_t cells[BL_REMARK_CELLS], count; /* the first cells that have it, and how many do */
    size_t runs, last_run;                /* that have the very same text; the latest to have any */
} bl_remark;

/* All zeros is an empty one. */
typedef struct bl_remarks {
    BL_VEC(bl_remark) kept;
    size_t cells_read, runs_read;
    bool overflows;
} bl_remarks;

/* Takes the notes of one run's result. Runs come in order. */
bool bl_remarks_add(bl_remarks *remarks, const bl_study *study, size_t run, const cJSON *result,
                    bl_error *error);

/* Adds them to the notes of the study's result. One that only some runs have says which. */
bool bl_remarks_attribute(const bl_remarks *remarks, const bl_study *study, cJSON *result,
                          bl_error *error);

void bl_remarks_free(bl_remarks *remarks);

#endif
