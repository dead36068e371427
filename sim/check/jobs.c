/* Every job is accounted for: it ran as long as it should, no sooner than it could. */
#include "base/units.h"
#include "sim/check/rules.h"

/* Enough to catch a wrong rejection: on a cluster, whether one node or equal nodes can hold it. */
static bool plainly_fits(const bl_setup *setup, const bl_job *job)
{
    const bl_machine *machine = setup->machine;
    int64_t nodes = BL_MAX(job->nodes, 1);
    for (size_t g = 0; g < machine->groups.count && nodes <= job->cores; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (nodes <= group->count && job->cores <= nodes * group->each.cores &&
            job->gpus <= nodes * group->each.gpus &&
            (!group->each.memory || (job->memory + nodes - 1) / nodes <= group->each.memory) &&
            bl_machine_admits(machine, g, &setup->queues[job->queue],
                              bl_names_text(&setup->names->features, job->features)))
            return true;
    }
    return bl_machine_is_pool(machine) && job->cores <= machine->cores;
}

/* Under interference a job does all its work, unless a limit that does not stretch stops it. */
static bool did_its_work(const bl_setup *setup, const bl_job *job, bl_time ran, double work)
{
    bl_time longest = setup->interference->stretches_limits ? BL_NEVER : job->limit + setup->grace;
    return ran == longest ||
           (ran > 0 && ran < longest && work == (double)bl_job_runtime(job, setup->grace));
}

static bool check_job(const bl_setup *setup, const bl_job *job, const bl_outcome *outcome,
                      double work, bl_error *error)
{
    if (outcome->fate == BL_UNDECIDED || outcome->fate == BL_PREEMPTED)
        return bl_fail(error, "it neither ran nor was rejected");
    bool allowed = bl_job_is_within_limits(setup, job);
    if (!bl_outcome_ran(outcome))
        return setup->admission || !allowed || !plainly_fits(setup, job) ||
               bl_fail(error, "it should not have been rejected");
    if (!allowed)
        return bl_fail(error, "it breaks its queue's limits and should have been rejected");
    if ((outcome->arrival < job->eligible && !setup->feedback) || outcome->start < outcome->arrival)
        return bl_fail(error, "it starts at %s s, before it is in the queue",
                       bl_exact_seconds(outcome->start).text);
    bl_time ran = outcome->end - outcome->start, due = bl_job_runtime(job, setup->grace);
    if (outcome->fate == BL_FAILED ? ran <= 0
        : setup->interference      ? !did_its_work(setup, job, ran, work)
                                   : ran != due)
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
        if (!check_job(setup, &setup->jobs[i], &schedule->outcomes[i],
                       bl_schedule_work(schedule, i), error))
            return bl_check_blame(setup, i, error);
    for (size_t i = 0; setup->dependencies && i < setup->dependencies->count; i++) {
        const bl_dependency *dependency = &setup->dependencies->items[i];
        const bl_outcome *after = &schedule->outcomes[dependency->after];
        bl_time met = dependency->follows_arrival ? after->arrival : after->end;
        if (schedule->outcomes[dependency->job].arrival < met + dependency->think) {
            bl_error_set(error, "it joined the queue too soon after the job that it follows");
            return bl_check_blame(setup, dependency->job, error);
        }
    }
    return true;
}

bool bl_check(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    return (check_jobs(setup, schedule, error) && bl_check_capacity(setup, schedule, error) &&
            bl_check_guarantee(setup, schedule, error)) ||
           bl_fail_in(error, "the schedule of %s fails its check", setup->policy->text);
}
