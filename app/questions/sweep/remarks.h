/* The notes of a study's runs, gathered so that each is given once. Only those of each cell's first
 * replication are kept; the others repeat them with other numbers. */
#ifndef BL_APP_QUESTIONS_SWEEP_REMARKS_H
#define BL_APP_QUESTIONS_SWEEP_REMARKS_H

#include "app/questions/sweep/study.h"
#include "base/notes.h"

#define BL_REMARKS_MAX 12

/* All zeros is an empty one. The caller frees `texts`. */
typedef struct bl_remarks {
    bl_notes texts;

    struct {
        size_t first, count, runs;
    } cells[BL_REMARKS_MAX]; /* those that have each text, and the runs that do */

    size_t cells_read, runs_read;
    bool overflows;
} bl_remarks;

/* Takes the "notes" of one run's result. Runs come in order. */
bool bl_remarks_add(bl_remarks *remarks, const bl_study *study, size_t run, const cJSON *notes,
                    bl_error *error);

/* Appends them to `notes`. One that only some runs have says which. */
bool bl_remarks_attribute(const bl_remarks *remarks, const bl_study *study, bl_notes *notes,
                          bl_error *error);

#endif
