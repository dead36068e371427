#include "app/questions/caveats.h"

#include <string.h>

#include "base/units.h"

static bool priorities_are_equal(const bl_experiment *experiment)
{
    const bl_queue *queues = experiment->site.queues;
    for (size_t i = 1; i < experiment->jobs.count; i++)
        if (queues[experiment->jobs.items[i].queue].priority !=
            queues[experiment->jobs.items[0].queue].priority)
            return false;
    return true;
}

static bool reject_the_same_jobs(const bl_schedule *a, const bl_schedule *b)
{
    for (size_t i = 0; a != b && i < a->count; i++)
        if (bl_outcome_ran(&a->outcomes[i]) != bl_outcome_ran(&b->outcomes[i]))
            return false;
    return true;
}

static bool note_rejections(const bl_experiment *experiment, const bl_schedule *schedule,
                            bl_notes *notes, bl_error *error)
{
    size_t counts[BL_NOT_ADMITTED + 1] = {0}, examples[BL_COUNT(counts)] = {0};
    for (size_t i = 0; i < schedule->count; i++)
        if (!bl_outcome_ran(&schedule->outcomes[i]) &&
            counts[schedule->outcomes[i].obstacle]++ == 0)
            examples[schedule->outcomes[i].obstacle] = i;
    for (size_t cause = 0; cause < BL_COUNT(counts); cause++)
        if (counts[cause] > 0 &&
            !bl_note(
                notes, error,
                "Rejected %s for %s; the first is job %s. They earn no utility and are left out of "
                "the waits.",
                bl_human_tally((double)counts[cause], "job").text,
                bl_rejection_cause((bl_obstacle)cause),
                bl_names_text(&experiment->log->names.ids,
                              experiment->jobs.items[examples[cause]].id)))
            return false;
    return true;
}

static bool note_broken_chains(const bl_experiment *experiment, const bl_schedule *schedule,
                               bl_notes *notes, bl_error *error)
{
    size_t broken = 0;
    for (size_t i = 0; experiment->options.dependencies && i < experiment->dependencies.count; i++)
        broken += !bl_outcome_ran(&schedule->outcomes[experiment->dependencies.items[i].after]);
    return broken == 0 || bl_note(notes, error,
                                  "A dependency is met however its job ends, so %s on rejected "
                                  "jobs held nothing back.",
                                  bl_human_tally((double)broken, "link").text);
}

static bool note_run(const bl_experiment *experiment, const bl_run *run, const bl_run *first,
                     bl_notes *notes, bl_error *error)
{
    if (!note_rejections(experiment, &run->schedule, notes, error) ||
        !note_broken_chains(experiment, &run->schedule, notes, error))
        return false;
    if (!reject_the_same_jobs(&run->schedule, &first->schedule) &&
        !bl_note(notes, error,
                 "The runs rejected different jobs, so their waits are not over the same jobs."))
        return false;
    if (bl_json_number(run->metrics, "wait.p99") == 0 && experiment->jobs.count >= 1000 &&
        !bl_note(notes, error,
                 "Almost no job waits, so policies cannot differ. Some logs record starts as "
                 "submissions; --load 0.9 makes a queue."))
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
        if (!note_run(experiment, &runs[i], &runs[0], notes, error))
            return false;
    return true;
}
