#include "workloads/formats/sacct/times.h"

#include <string.h>

/* Slurm writes an unset time as 0, or as one of the two highest 32-bit numbers. */
#define FIRST_UNSET_TIME (INT64_C(4294967294) * BL_SECOND)

bl_time bl_sacct_unexplained_time(const bl_sacct_times *times)
{
    if (times->stamps[BL_STAMP_START] < 0 || times->stamps[BL_STAMP_END] < 0 || times->elapsed < 0)
        return 0;
    return times->stamps[BL_STAMP_END] - times->stamps[BL_STAMP_START] - times->elapsed -
           BL_MAX(times->suspended, 0);
}

static int count_contradictions(const bl_sacct_times *times)
{
    int count = bl_sacct_unexplained_time(times) != 0;
    bl_time latest = 0;
    for (size_t i = 0; i < BL_STAMP_COUNT; i++) {
        count += times->stamps[i] >= 0 && times->stamps[i] < latest ? 2 : 0;
        latest = BL_MAX(latest, times->stamps[i]);
    }
    return count;
}

/* A stamp in the hour that repeats when clocks go back has two readings. This tries each set of
 * readings, and takes the earliest of those that contradict each other least. */
static void choose_readings(const bl_instant *instants, bl_sacct_times *times)
{
    bl_sacct_times trial = *times;
    for (unsigned later = 1; later < 1U << BL_STAMP_COUNT; later++) {
        for (size_t i = 0; i < BL_STAMP_COUNT; i++)
            trial.stamps[i] =
                later >> (BL_STAMP_END - i) & 1 ? instants[i].later : instants[i].earlier;
        if (count_contradictions(&trial) < count_contradictions(times))
            *times = trial;
    }
}

static bool read_stamp(const char *text, const bl_zone *zone, bl_instant *instant, bl_error *error)
{
    *instant = (bl_instant){0};
    if (!bl_sacct_is_blank(text) && strcmp(text, "0") != 0 &&
        !bl_parse_date(text, zone, instant, error))
        return false;
    if (instant->earlier > 0 && instant->earlier < BL_DAY && !strchr(text, ':'))
        return bl_fail(error, "'%.60s' is neither a date nor a Unix time", text);
    /* Time 0 printed in another zone is still on the first day of 1970. */
    if (instant->earlier < BL_DAY || instant->earlier >= FIRST_UNSET_TIME)
        *instant = (bl_instant){BL_NOT_RECORDED, BL_NOT_RECORDED};
    return true;
}

bool bl_sacct_read_times(const bl_sacct_row *row, const bl_zone *zone, bl_sacct_times *times,
                         bl_error *error)
{
    times->elapsed = times->suspended = times->limit = BL_NOT_RECORDED;
    if (!bl_sacct_row_duration(row, BL_SACCT_ELAPSED, BL_SECOND, &times->elapsed, error) ||
        !bl_sacct_row_duration(row, BL_SACCT_ELAPSED_RAW, BL_SECOND, &times->elapsed, error) ||
        !bl_sacct_row_duration(row, BL_SACCT_SUSPENDED, BL_SECOND, &times->suspended, error) ||
        !bl_sacct_row_duration(row, BL_SACCT_LIMIT, BL_MINUTE, &times->limit, error) ||
        !bl_sacct_row_duration(row, BL_SACCT_LIMIT_RAW, BL_MINUTE, &times->limit, error))
        return false;
    bl_instant instants[BL_STAMP_COUNT];
    bool repeats = false;
    for (unsigned i = 0; i < BL_STAMP_COUNT; i++) {
        const char *const *cell = &row->cells[BL_SACCT_SUBMIT + i];
        if (i > 0 && strcmp(cell[0], cell[-1]) == 0) /* most jobs are eligible when submitted */
            instants[i] = instants[i - 1];
        else if (!read_stamp(*cell, zone, &instants[i], error))
            return bl_sacct_blame_field(BL_SACCT_SUBMIT + i, error);
        times->stamps[i] = instants[i].earlier;
        repeats |= instants[i].earlier != instants[i].later;
    }
    if (repeats)
        choose_readings(instants, times);
    if (times->elapsed < 0 && times->stamps[BL_STAMP_START] >= 0 &&
        times->stamps[BL_STAMP_END] >= 0)
        times->elapsed = times->stamps[BL_STAMP_END] - times->stamps[BL_STAMP_START] -
                         BL_MAX(times->suspended, 0);
    return true;
}
