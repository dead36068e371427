#include "app/questions/plots/plots.h"

#include <math.h>

#include "app/measure/calendar.h"
#include "app/questions/plots/tables.h"
#include "app/scenario/recorded_policy.h"
#include "base/date.h"

static bl_time first_submit(const bl_job *jobs, size_t count)
{
    bl_time first = BL_NEVER;
    for (size_t i = 0; i < count; i++)
        first = BL_MIN(first, jobs[i].submit);
    return first;
}

/* Puts a moment of the log on the clock of the run, whose arrivals may have been scaled. */
static bool place_moment(const bl_subject *subject, const char *text, bl_time *time,
                         bl_error *error)
{
    bl_moment moment;
    if (!text)
        return true;
    if (!bl_parse_moment(text, &moment, error))
        return bl_fail_in(error, "the Gantt chart's window");
    bl_time logged;
    if (!bl_place_moment(subject->log, subject->timezone, moment, &logged, error))
        return false;
    bl_time since = logged - bl_subject_logged(subject, subject->setup.jobs)->eligible;
    *time = subject->setup.jobs->eligible + llround((double)since * subject->arrival_scale);
    return true;
}

static bool add_schedules(cJSON *tables, const bl_plotted *runs, size_t count, bl_error *error)
{
    bl_plot_waits(tables, runs, count);
    bl_plot_timeline(tables, runs, count);
    for (size_t i = 0; i < count; i++)
        bl_plot_heat(tables, &runs[i]);
    return bl_plot_resources(tables, runs, count, error);
}

/* Jobs that a change of load or resampling has moved are no longer on the log's dates. */
static bool keeps_dates(const bl_subject *subject)
{
    for (const bl_job *job = subject->setup.jobs;
         job < subject->setup.jobs + subject->setup.job_count; job++)
        if (!(job->flags & BL_JOB_CONTINUES) &&
            job->submit != bl_subject_logged(subject, job)->submit)
            return false;
    return true;
}

static bool add_dates(cJSON *tables, const bl_workload *log, const char *zone_name,
                      bl_period period, bl_error *error)
{
    if (!bl_add_calendar(tables, log, zone_name, period, error))
        return false;
    const cJSON *calendar = bl_json_at(tables, "calendar");
    for (cJSON *table = calendar ? tables->child : NULL; table; table = table->next)
        for (cJSON *row = table->child; row && bl_json_at(row, "time"); row = row->next)
            bl_json_add_text(row, "date",
                             bl_calendar_label(calendar, bl_json_number(row, "time")).text);
    return true;
}

static bool add_runs(cJSON *tables, const bl_subject *subject, const bl_run *runs, size_t count,
                     bl_period gantt, bl_error *error)
{
    bl_plotted *plotted = bl_alloc(count, sizeof *plotted, error);
    /* Nothing is simulated before a warm start, though its jobs were submitted sooner. */
    bl_time origin = first_submit(subject->setup.jobs, subject->setup.job_count);
    origin = BL_MAX(origin, subject->setup.begin);
    bool ok = plotted != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const bl_run *run = &runs[i];
        plotted[i] = (bl_plotted){bl_spec_name(&run->policy),
                                  subject->setup.jobs,
                                  subject->measured,
                                  &subject->log->names,
                                  subject->setup.machine,
                                  &run->schedule,
                                  origin};
        ok = bl_plot_slowdowns(tables, subject, run, error);
    }
    ok = ok && add_schedules(tables, plotted, count, error) &&
         bl_plot_gantt(tables, plotted, count, gantt, error) &&
         bl_plot_power(tables, subject, plotted, count, error) &&
         (!keeps_dates(subject) || add_dates(tables, subject->log, subject->timezone,
                                             bl_plot_whole_period(plotted, count), error));
    free(plotted);
    bl_plot_curves(tables, subject, runs, count);
    bl_plot_estimates(tables, subject->setup.jobs, subject->measured);
    return ok && bl_plot_charges(tables, subject, &runs[0].schedule, error);
}

static cJSON *finish(cJSON *tables, bool ok, bl_error *error)
{
    if (ok && bl_json_check(tables, error))
        return tables;
    cJSON_Delete(tables);
    return NULL;
}

cJSON *bl_plot_comparison(const bl_subject *subject, const bl_run *runs, size_t count,
                          const char *gantt_from, const char *gantt_until, bl_error *error)
{
    cJSON *tables = cJSON_CreateObject();
    bl_period gantt = {BL_NEVER, BL_NEVER};
    bool ok = subject->setup.job_count == 0 || count == 0 ||
              (place_moment(subject, gantt_from, &gantt.from, error) &&
               place_moment(subject, gantt_until, &gantt.until, error) &&
               add_runs(tables, subject, runs, count, gantt, error));
    return finish(tables, ok, error);
}

/* A job with no recorded wait has no place on the log's clock, and is treated as rejected. */
static bl_outcome logged_outcome(const bl_job *job)
{
    if (job->flags & BL_JOB_NEVER_RAN) {
        bl_time withdrawn = BL_MAX(job->eligible, job->submit + job->patience);
        return (bl_outcome){job->eligible, withdrawn, withdrawn, .fate = BL_CANCELLED};
    }
    if (job->wait < 0)
        return (bl_outcome){.arrival = job->eligible, .fate = BL_REJECTED};
    bl_time start = job->eligible + job->wait;
    return (bl_outcome){job->eligible, start, start + job->runtime, .fate = BL_FINISHED};
}

static bool add_log(cJSON *tables, const bl_workload *log, bl_range window, const char *zone_name,
                    bl_error *error)
{
    const bl_job *jobs = log->jobs.items + window.first;
    bl_schedule schedule = {.jobs = jobs,
                            .outcomes = bl_alloc(window.count, sizeof(bl_outcome), error),
                            .count = window.count};
    if (!schedule.outcomes)
        return false;
    for (size_t i = 0; i < window.count; i++)
        schedule.outcomes[i] = logged_outcome(&jobs[i]);
    bl_machine machine = {.cores = log->procs};
    bl_plotted run = {BL_RECORDED,
                      jobs,
                      {0, window.count},
                      &log->names,
                      &machine,
                      &schedule,
                      first_submit(jobs, window.count)};
    bl_plot_estimates(tables, jobs, run.measured);
    bl_plot_sizes(tables, jobs, run.measured);
    bool ok = add_schedules(tables, &run, 1, error) &&
              add_dates(tables, log, zone_name, bl_plot_whole_period(&run, 1), error);
    free(schedule.outcomes);
    return ok;
}

cJSON *bl_plot_log(const bl_workload *workload, bl_range window, const char *zone_name,
                   bl_error *error)
{
    cJSON *tables = cJSON_CreateObject();
    return finish(tables, window.count == 0 || add_log(tables, workload, window, zone_name, error),
                  error);
}
