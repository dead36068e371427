/* The moments and durations in a row of Slurm's accounting. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_TIMES_H
#define BL_WORKLOADS_FORMATS_SACCT_TIMES_H

#include "workloads/formats/sacct/cells.h"

/* In the order of their fields. */
enum {
    BL_STAMP_SUBMIT,
    BL_STAMP_ELIGIBLE,
    BL_STAMP_START,
    BL_STAMP_END,
    BL_STAMP_COUNT
};

/* All are BL_NOT_RECORDED where the row has none. */
typedef struct bl_sacct_times {
    bl_time stamps[BL_STAMP_COUNT];
    bl_time elapsed, suspended, limit;
} bl_sacct_times;

bool bl_sacct_read_times(const bl_sacct_row *row, const bl_zone *zone, bl_sacct_times *times,
                         bl_error *error);

/* How much longer the job was on its nodes, by the clock, than its durations say. */
bl_time bl_sacct_unexplained_time(const bl_sacct_times *times);

#endif
