#include "app/questions/caveats.h"

#include <string.h>

#include "app/measure/metrics.h"
#include "base/units.h"
#include "sim/gpus/gpu_fractions.h"

static bool priorities_are_equal(const bl_experiment *experiment)
{
    const bl_queue *queues = experiment->site.queues;
    for (size_t i = 1; i < experiment->jobs.count; i++)
        if (queues[experiment->jobs.items[i].queue].priority !=
            queues[experiment->jobs.items[0].queue].priority)
            return false;
    return true;
}

/* Says so if some job ran in only one of the schedules. */
static bool note_other_jobs(const bl_schedule *a, const bl_schedule *b, bl_notes *notes,
                            bl_error *error)
{
    bool by_rejection = false, by_cancellation = false;
    for (size_t i = 0; i < a->count; i++) {
        const bl_outcome *one = &a->outcomes[i], *other = &b->outcomes[i];
        if (bl_outcome_ran(one) == bl_outcome_ran(other))
            continue;
        bool is_rejected = one->fate == BL_REJECTED || other->fate == BL_REJECTED;
        by_rejection |= is_rejected;
        by_cancellation |= !is_rejected;
    }
    return !(by_rejection || by_cancellation) ||
           bl_note(notes, error,
                   "The runs %s different jobs, so they are not comparable: their waits are not "
                   "over the same jobs.",
                   !by_cancellation ? "rejected"
                   : by_rejection   ? "rejected and cancelled"
                                    : "cancelled");
}

static bool note_cancellations(const bl_run *run, bl_notes *notes, bl_error *error)
{
    const bl_schedule *schedule = &run->schedule;
    size_t gave_up = 0, started = 0;
    double core_hours = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_job *job = &schedule->jobs[i];
        if (schedule->outcomes[i].fate != BL_CANCELLED)
            continue;
        bl_time elapsed = bl_schedule_elapsed(schedule, i);
        gave_up += !bl_job_never_ran(job);
        started += elapsed > 0;
        core_hours += job->cores * bl_hours(elapsed);
    }
    return (gave_up == 0 ||
            bl_note(
                notes, error,
                "Under %s, %s waited too long and got cancelled. Such jobs earn no utility and are "
                "left out of the waits, which look shorter for it.",
                bl_spec_name(&run->policy), bl_human_tally((double)gave_up, "job").text)) &&
           (started == 0 ||
            bl_note(notes, error,
                    "Under %s, %s that never ran in the log got to start, and took an assumed %s "
                    "core-hours from the others.",
                    bl_spec_name(&run->policy), bl_human_tally((double)started, "job").text,
                    bl_human_amount(core_hours).text));
}

static bool note_kills(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                       bl_error *error)
{
    const bl_schedule *schedule = &run->schedule;
    size_t killed = 0, first = 0;
    for (size_t i = 0; schedule->setbacks && i < schedule->count; i++)
        if (schedule->outcomes[i].fate == BL_TIMED_OUT && schedule->setbacks[i].was_killed &&
            killed++ == 0)
            first = i;
    return killed == 0 ||
           bl_note(notes, error,
                   "Under %s, the end of an allowance or a reservation cut short %s; the first "
                   "is job %s.",
                   bl_spec_name(&run->policy), bl_human_tally((double)killed, "job").text,
                   bl_names_text(&experiment->log->names.ids, schedule->jobs[first].id));
}

/* The jobs that were rejected for one reason. */
typedef struct rejections {
    size_t jobs, first;
    double work;
    bool is_over_time;
} rejections;

static bool note_rejections(const bl_experiment *experiment, const bl_schedule *schedule,
                            bl_notes *notes, bl_error *error)
{
    size_t first = 0;
    while (first < schedule->count && schedule->outcomes[first].fate != BL_REJECTED)
        first++;
    if (first == schedule->count)
        return true;
    /* The policy's own reasons follow the engine's. */
    size_t general = BL_NOT_ADMITTED + 1, count = general + bl_names_count(&schedule->reasons);
    rejections *causes = bl_alloc(count, sizeof *causes, error);
    bool ok = causes != NULL;
    double total = 0;
    for (size_t i = 0; ok && i < schedule->count; i++) {
        const bl_job *job = &schedule->jobs[i];
        double work = bl_job_never_ran(job)
                          ? 0
                          : job->cores * bl_hours(bl_job_runtime(job, experiment->jobs.grace));
        total += work;
        if (schedule->outcomes[i].fate != BL_REJECTED)
            continue;
        bl_obstacle obstacle = schedule->outcomes[i].obstacle;
        rejections *cause =
            &causes[obstacle == BL_REFUSED ? general + schedule->refusals[i] : obstacle];
        cause->first = cause->jobs++ ? cause->first : i;
        cause->work += work;
        cause->is_over_time |= obstacle == BL_OVER_QUEUE_LIMITS &&
                               bl_job_is_over_time(&experiment->site.queues[job->queue], job);
    }
    for (size_t c = 0; ok && c < count; c++)
        ok = causes[c].jobs == 0 ||
             bl_note(notes, error,
                     "Rejected %s for %s; the first is job %s. They hold %s of the work, earn no "
                     "utility and are left out of the waits.%s",
                     bl_human_tally((double)causes[c].jobs, "job").text,
                     bl_schedule_rejection(schedule, causes[c].first),
                     bl_names_text(&experiment->log->names.ids, schedule->jobs[causes[c].first].id),
                     bl_human_percent(total > 0 ? causes[c].work / total : 0).text,
                     causes[c].is_over_time
                         ? " --over-limit clamp or split keeps those that ask for too much time."
                         : "");
    free(causes);
    return ok;
}

static bool note_broken_chains(const bl_experiment *experiment, const bl_schedule *schedule,
                               bl_notes *notes, bl_error *error)
{
    size_t broken = 0;
    for (size_t i = 0; experiment->options.dependencies && i < experiment->dependencies.count; i++)
        broken += schedule->outcomes[experiment->dependencies.items[i].after].fate == BL_REJECTED;
    return broken == 0 || bl_note(notes, error,
                                  "A dependency is met however its job ends, so %s on rejected "
                                  "jobs held nothing back.",
                                  bl_human_tally((double)broken, "link").text);
}

/* A job may have a price as it was logged, and none for what it held in the run. */
static bool note_unpriced(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                          bl_error *error)
{
    double count = bl_metric_value(run->metrics, BL_METRIC_UNPRICED);
    return !(count > (double)experiment->billing.unpriced) ||
           bl_note(notes, error,
                   "The charge leaves out %s that cannot be priced in this run, because %s.",
                   bl_human_tally(count, "job").text, experiment->billing.tariff->why_unpriced);
}

static bool note_past_series(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                             bl_error *error)
{
    double fraction = bl_metric_value(run->metrics, BL_METRIC_PAST_SERIES);
    return !(fraction > 0) ||
           bl_note(notes, error,
                   "Under %s, jobs run past the end of the series of --%s, so its last value is "
                   "assumed for %s of the energy. Give a longer one, or add repeat=DURATION.",
                   bl_spec_name(&run->policy),
                   experiment->price.until <= experiment->carbon.until ? "electricity-price"
                                                                       : "carbon",
                   fraction < 0.001 ? "less than 0.1%" : bl_human_percent(fraction).text);
}

static bool note_any_gpu(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                         bl_error *error)
{
    const bl_schedule *schedule = &run->schedule;
    const bl_machine *machine = &experiment->site.machine;
    size_t count = 0;
    for (size_t i = 0; machine->has_slices && i < schedule->count; i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        count += stint.placed.nodes > 0 &&
                 !bl_job_wishes(&experiment->log->names, &schedule->jobs[i])->gpu_type &&
                 bl_stint_gpu_fraction(machine, experiment->log, schedule, &stint) < 1;
    }
    return count == 0 ||
           bl_note(notes, error,
                   "Under %s, %s that named no type of GPU could get MIG slices, and ran no "
                   "slower for it. On a node with several types, such a job is tied to none.",
                   bl_spec_name(&run->policy), bl_human_tally((double)count, "job").text);
}

static bool note_no_queue(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                          bl_error *error)
{
    return bl_metric_value(run->metrics, BL_METRIC_WAIT_P99) != 0 ||
           experiment->jobs.count < 1000 ||
           bl_note(notes, error, "Almost no job waits, so policies cannot differ. %s",
                   experiment->offered_load < 0.89
                       ? "Some logs record starts as submissions; --load 0.9 makes a queue."
                       : "The log may end before a queue has formed; take a longer one.");
}

static bool note_capping(const bl_run *run, bl_notes *notes, bl_error *error)
{
    const cJSON *metrics = run->metrics;
    double spells = bl_metric_value(metrics, BL_METRIC_CAP_EXCEEDED);
    const char *policy = bl_spec_name(&run->policy);
    return (!(spells > 0) ||
            bl_note(notes, error,
                    "Under %s, the machine went over the power cap %s, for %s in all and by up "
                    "to %s kW, which is %s kWh. No job is stopped or slowed for the cap, so that "
                    "happens when it falls with too little notice, when jobs outlive their plans, "
                    "after a warm start, and when nodes draw more in booting or shutting down than "
                    "was planned.",
                    policy, bl_human_tally(spells, "time").text,
                    bl_metric_label(metrics, BL_METRIC_CAP_EXCESS_TIME).text,
                    bl_human_amount(bl_metric_value(metrics, BL_METRIC_CAP_EXCESS_PEAK)).text,
                    bl_human_amount(bl_metric_value(metrics, BL_METRIC_CAP_EXCESS_ENERGY)).text)) &&
           (run->schedule.ended_by_cap == 0 ||
            bl_note(notes, error,
                    "Under %s, the power cap had no window left for %s after an interruption; "
                    "each counts as killed.",
                    policy, bl_human_tally((double)run->schedule.ended_by_cap, "job").text));
}

static bool note_run(const bl_experiment *experiment, const bl_run *run, bl_notes *notes,
                     bl_error *error)
{
    if (!note_rejections(experiment, &run->schedule, notes, error) ||
        !note_cancellations(run, notes, error) || !note_kills(experiment, run, notes, error) ||
        !note_unpriced(experiment, run, notes, error) ||
        !note_any_gpu(experiment, run, notes, error) || !note_capping(run, notes, error) ||
        !note_past_series(experiment, run, notes, error) ||
        !note_broken_chains(experiment, &run->schedule, notes, error) ||
        !note_no_queue(experiment, run, notes, error))
        return false;
    if (strcmp(run->policy.component->name, "shift") == 0 &&
        !(bl_metric_value(run->metrics, BL_METRIC_HELD_UP_BY_SHIFT) > 0))
        return bl_note(
            notes, error,
            "%s delayed no job on arrival. It needs a file for its signal, from "
            "--electricity-price or --carbon, with a cycle of history or ahead=DURATION; "
            "and flexible jobs that gain enough within max-delay.",
            bl_spec_name(&run->policy));
    if (experiment->options.selection && run->schedule.has_free_layouts &&
        !bl_note(notes, error,
                 "%s chooses nodes by its own rules, so --select has no effect on it.",
                 bl_spec_name(&run->policy)))
        return false;
    if (strcmp(run->policy.component->name, "prio") == 0 && priorities_are_equal(experiment))
        return bl_note(notes, error,
                       "All jobs have the same queue priority, so prio keeps arrival order; "
                       "--queue-priorities sets others.");
    return true;
}

bool bl_note_caveats(const bl_experiment *experiment, const bl_run *runs, size_t count,
                     bl_notes *notes, bl_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!note_run(experiment, &runs[i], notes, error))
            return false;
    return true;
}

bool bl_note_other_jobs(const bl_run *runs, size_t count, bl_notes *notes, bl_error *error)
{
    for (size_t i = 1; i < count; i++)
        if (!note_other_jobs(&runs[i].schedule, &runs[0].schedule, notes, error))
            return false;
    return true;
}
