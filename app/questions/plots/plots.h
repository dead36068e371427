/* The tables behind a report's charts.
 *
 * Each function returns an object whose members are tables: arrays of flat
 * rows. A table is left out where its data do not exist, and its size is
 * bounded whatever the number of jobs. Times are seconds, and "time" counts
 * from the first submit. Where the times have dates, there is a "calendar"
 * (app/measure/calendar.h), and each row with a "time" has a "date".
 *
 *   waits         policy, wait, share (the fraction of measured jobs that waited no longer)
 *   timeline      policy, time, utilization, cores, queue
 *   resources     resource, policy, time, utilization
 *   resources_omitted  a number: of the resources in use that have no rows
 *   power         series (a policy, or the cap), time, kw
 *   price         time, price
 *   carbon        time, carbon
 *   heat          policy, size, runtime, wait, jobs
 *   gantt         policy, job, start, end, first_core, end_core, wait, id, started, ended
 *   gantt_window  one object, not a table: from, length, and for each of its
 *                 "policies": policy, boxes, omitted_boxes, omitted_jobs
 *   curves        sample, job, series, turnaround, value, finished, detail
 *   estimates     requested, runtime, jobs
 *   charges       kind, name, charge
 *   slowdowns     series, slowdown, share
 *   sizes         size, series, share */
#ifndef BL_APP_QUESTIONS_PLOTS_PLOTS_H
#define BL_APP_QUESTIONS_PLOTS_PLOTS_H

#include "app/measure/subject.h"
#include "app/questions/run.h"
#include "base/json.h"

/* Every table but "sizes". The Gantt chart's bounds are written as --from is;
 * NULL chooses one around the first policy's longest queue. Returns NULL on
 * failure; the caller deletes the result. */
cJSON *bl_plot_comparison(const bl_subject *subject, const bl_run *runs, size_t count,
                          const char *gantt_from, const char *gantt_until, bl_error *error);

/* The tables of a log as it was recorded, under the policy "recorded". Jobs
 * submitted in `window` are the measured ones. `zone_name` may be NULL. */
cJSON *bl_plot_log(const bl_workload *workload, bl_range window, const char *zone_name,
                   bl_error *error);

#endif
