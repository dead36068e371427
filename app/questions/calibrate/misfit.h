/* How far a replay's waits are from the recorded ones, in one number that is 0 if they are the
 * same.
 *
 * A mean can be right for the wrong reasons, as errors offset each other. So the waiting is also
 * added up in several tables, each of which a good model must match: by the jobs' size, length,
 * queue and user, by the day of their arrival, and by the length of the wait itself. Each job's own
 * wait counts too, which no model of a real site will match, but which tells close models apart. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_MISFIT_H
#define BL_APP_QUESTIONS_CALIBRATE_MISFIT_H

#include "app/questions/calibrate/record.h"
#include "sim/schedule.h"

enum {
    BL_MISFIT_TABLES = 5
};

/* Of the first part, of the second, and of both together. */
typedef struct bl_misfit {
    double fit, check, seen;
} bl_misfit;

/* What is the same for every replay. Threads may share it. */
typedef struct bl_yardstick {
    const bl_site_record *record;
    size_t first_cells[BL_MISFIT_TABLES + 1], cell_count;
    struct bl_yardstick_job *jobs; /* those of the seen parts */
    size_t job_count;
    double *recorded; /* the cells of the first part, and then of the second */
} bl_yardstick;

/* Borrows the record. It must be freed even if this fails. */
bool bl_yardstick_init(bl_yardstick *yardstick, const bl_site_record *record, bl_error *error);
void bl_yardstick_free(bl_yardstick *yardstick);

/* The schedule is of the record's experiment, or of one with the same jobs. */
bool bl_measure_misfit(const bl_yardstick *yardstick, const bl_schedule *schedule,
                       bl_misfit *misfit, bl_error *error);

#endif
