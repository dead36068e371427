/* Every job is accounted for: it ran as long as it should, no sooner than it could. */
#include "sim/base/units.h"
#include "sim/check/rules.h"

static bool check_job(const bl_setup *setup, const bl_job *job, const bl_outcome *outcome,
                      bl_error *error)
{
    if (outcome->fate == BL_UNDECIDED)
        return bl_fail(error, "it neither ran nor was rejected");
    if ((outcome->fate == BL_REJECTED) != (job->cores > setup->machine->cores))
        return bl_fail(error, "it should %shave been rejected",
                       outcome->fate == BL_REJECTED ? "not " : "");
    if (!bl_outcome_ran(outcome))
        return true;
    if (outcome->arrival < job->eligible || outcome->start < outcome->arrival)
        return bl_fail(error, "it starts at %s s, before it is in the queue",
                       bl_exact_seconds(outcome->start).text);
    bl_time ran = outcome->end - outcome->start, due = bl_job_runtime(job, setup->grace);
    if (ran != due)
        return bl_fail(error, "it runs for %s s instead of %s s", bl_exact_seconds(ran).text,
                       bl_exact_seconds(due).text);
    return true;
}

static bool check_jobs(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    if (schedule->count != setup->job_count)
        return bl_fail(error, "there are %zu outcomes for %zu jobs", schedule->count,
                       setup->job_count);
    for (size_t i = 0; i < schedule->count; i++)
        if (!check_job(setup, &setup->jobs[i], &schedule->outcomes[i], error))
            return bl_check_blame(setup, i, error);
    return true;
}

bool bl_check(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    return (check_jobs(setup, schedule, error) && bl_check_capacity(setup, schedule, error) &&
            bl_check_guarantee(setup, schedule, error)) ||
           bl_fail_in(error, "the schedule of %s fails its check", setup->policy->text);
}
