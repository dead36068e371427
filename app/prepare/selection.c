#include "app/prepare/selection.h"

#include "app/prepare/unreplayed.h"
#include "app/scenario/recorded_policy.h"
#include "base/units.h"
#include "workloads/transforms/resample.h"

static size_t count_recorded(const bl_scenario *scenario)
{
    const char *policy;
    size_t count = 0;
    for (size_t i = 0; (policy = bl_scenario_value(scenario, "policy", i)); i++)
        count += bl_is_recorded(policy);
    return count;
}

bool bl_shows_only_recorded(const bl_scenario *scenario)
{
    size_t count = count_recorded(scenario);
    return count > 0 && count == bl_scenario_count(scenario, "policy");
}

static bool allow_copies(const bl_scenario *scenario, const bl_options *options, bl_error *error)
{
    const char *conflict = options->warm_start        ? "--warm-start"
                           : options->dependencies    ? "--dependencies"
                           : options->utility_out     ? "--utility-out"
                           : count_recorded(scenario) ? "the policy `recorded`"
                                                      : NULL;
    return !conflict || bl_fail(error,
                                "it moves and repeats jobs, but %s needs them as the log has "
                                "them; leave that out, or use --resample windows",
                                conflict);
}

static bool resample(bl_job_set *jobs, const bl_scenario *scenario, const bl_options *options,
                     bl_error *error)
{
    bl_spec spec;
    if (!bl_spec_parse(&spec, &bl_resample_catalog, options->resample, error))
        return false;
    const bl_resampler *method = (const bl_resampler *)spec.component;
    bl_job_sample sample = {.jobs = jobs->items, .count = jobs->count, .names = &jobs->log->names};
    bool ok = (!method->copies_jobs || allow_copies(scenario, options, error)) &&
              (!method->apply || sample.count == 0 ||
               method->apply(spec.config, &sample, (uint64_t)options->seed, error));
    bl_spec_free(&spec);
    jobs->items = sample.jobs;
    jobs->count = sample.count;
    jobs->owned = sample.drawn;
    jobs->is_window |= method == &bl_window_resampler && sample.count > 0;
    return ok || bl_fail_in(error, "--resample %s", method->component.name);
}

static bool note_never_ran(const bl_job_set *jobs, bool were_asked_for, bl_notes *notes,
                           bl_error *error)
{
    if (notes->go_unread)
        return true;
    size_t count = bl_job_set_count_never_ran(jobs);
    if (count == 0)
        return !were_asked_for ||
               bl_note(notes, error,
                       "--replay-cancelled changes nothing, as the log shows none of these jobs "
                       "cancelled while it waited.");
    return bl_note(notes, error,
                   "The replay has %s that the log shows cancelled before starting. Each is "
                   "withdrawn as long after its submission as it was then. One that gets to start "
                   "is assumed to run until that time, or to its limit. They are left out of the "
                   "waits and the offered load.",
                   bl_human_tally((double)count, "job").text);
}

static bl_job_set jobs_of(const bl_workload *log, bl_range window)
{
    return (bl_job_set){.log = log,
                        .items = window.count ? log->jobs.items + window.first : NULL,
                        .count = window.count,
                        .arrival_scale = 1};
}

bool bl_select_jobs(bl_job_set *jobs, const bl_scenario *scenario, const bl_workload *log,
                    bl_notes *notes, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    bl_range window = {0};
    bool ok = bl_select_window(log, &options, &window, error);
    *jobs = jobs_of(log, window);
    jobs->is_window = options.from != NULL;
    return ok && bl_parse_overrun(options.overrun, &jobs->grace, error) &&
           (window.count > 0 ||
            bl_note(notes, error,
                    "The log has no job that can be replayed; `batchlab inspect` says why.")) &&
           bl_note_unreplayed(log, &options, window, notes, error) &&
           resample(jobs, scenario, &options, error) &&
           note_never_ran(jobs, options.replay_cancelled, notes, error);
}

bool bl_select_jobs_that_ran(bl_job_set *jobs, const bl_workload *log, bl_range window,
                             bl_notes *notes, bl_error *error)
{
    *jobs = jobs_of(log, window);
    return bl_job_set_drop_never_ran(jobs, error) &&
           (jobs->count == window.count ||
            bl_note(notes, error,
                    "This leaves out %s that the log shows cancelled before starting.",
                    bl_human_tally((double)(window.count - jobs->count), "job").text));
}
