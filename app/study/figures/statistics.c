#include "app/study/figures/statistics.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "sim/base/heap.h"

/* Selecting leaves larger values behind the one found, so each higher percentile has less to
 * search. */
static double percentile(double *sample, size_t count, double share, size_t *skip)
{
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    double below = gsl_stats_select(sample + *skip, 1, count - *skip, rank - *skip);
    *skip = rank;
    if (rank + 1 == count)
        return below;
    double above = gsl_stats_min(sample + rank + 1, 1, count - rank - 1);
    return below + (above - below) * (position - (double)rank);
}

cJSON *bl_add_distribution(cJSON *parent, const char *key, double *sample, size_t count)
{
    static const struct {
        const char *key;
        double share;
    } percentiles[] = {{"p50", 0.5}, {"p95", 0.95}, {"p99", 0.99}, {"max", 1}};

    cJSON *object = bl_json_add_object(parent, key);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sample[i];
    bl_json_add_number(object, "mean", count ? sum / (double)count : (double)NAN);
    size_t skip = 0;
    for (size_t i = 0; i < BL_COUNT(percentiles); i++)
        bl_json_add_number(object, percentiles[i].key,
                           count ? percentile(sample, count, percentiles[i].share, &skip)
                                 : (double)NAN);
    return object;
}

bool bl_recorded_peak(const bl_job *jobs, size_t count, bl_peak *peak, bl_error *error)
{
    enum {
        END,
        START
    };

    bl_heap changes = {0};
    bl_peak level = {0};
    bool ok = true;
    *peak = level;
    for (size_t next = 0; ok && (next < count || changes.count > 0);) {
        if (next < count && (changes.count == 0 || jobs[next].eligible <= changes.items[0].key)) {
            const bl_job *job = &jobs[next++];
            bl_time start = job->eligible + BL_MAX(job->wait, 0);
            ok = bl_heap_push(&changes, (bl_heap_entry){start, START, (void *)job}, error) &&
                 bl_heap_push(&changes, (bl_heap_entry){start + job->runtime, END, (void *)job},
                              error);
            continue;
        }
        bl_heap_entry change = bl_heap_pop(&changes);
        int64_t sign = change.tie == START ? 1 : -1;
        level.jobs += sign;
        level.cores += sign * ((const bl_job *)change.item)->cores;
        *peak = (bl_peak){BL_MAX(peak->cores, level.cores), BL_MAX(peak->jobs, level.jobs)};
    }
    free(changes.items);
    return ok;
}

bool bl_add_recorded_waits(cJSON *parent, const bl_job *jobs, size_t count, bl_error *error)
{
    double *waits = bl_alloc(count, sizeof *waits, error);
    if (!waits)
        return false;
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (jobs[i].wait >= 0)
            waits[known++] = bl_seconds(jobs[i].wait);
    bl_add_distribution(bl_json_add_object(parent, "recorded"), "wait", waits, known);
    free(waits);
    return true;
}
