/* Every job is accounted for: it ran as long as it should and no sooner than it could, or it was
 * rightly rejected or cancelled. */
#include <string.h>

#include "base/units.h"
#include "sim/check/rules.h"
#include "sim/gpus/gpu_types.h"

/* Whether the extras that the job needs in one scope are there, in the machine or on a node. */
static bool has_extras(const bl_setup *setup, const bl_job *job, const bl_node_group *node)
{
    bl_extra_list needs = bl_demands_of(setup->demands, job);
    for (size_t i = 0; i < needs.count; i++) {
        bl_resource row = bl_machine_resource(setup->machine, needs.items[i].resource);
        double there = node ? (double)bl_group_amount(node, needs.items[i].resource) : row.total;
        if ((row.type->scope == BL_ON_NODES) == (node != NULL) && needs.items[i].amount > there)
            return false;
    }
    return true;
}

/* Enough to catch a wrong rejection: on a cluster, whether one node or equal nodes can hold it. */
static bool plainly_fits(const bl_setup *setup, const bl_job *job)
{
    const bl_machine *machine = setup->machine;
    int64_t nodes = BL_MAX(job->nodes, 1);
    const char *features = bl_names_text(&setup->names->features, job->features);
    bool is_plain = bl_machine_is_pool(machine) || (!job->wishes && !strpbrk(features, "[*") &&
                                                    !setup->queues[job->queue].min_nodes &&
                                                    !setup->queues[job->queue].max_cores_per_node);
    if (!is_plain || !has_extras(setup, job, NULL))
        return false;
    int32_t most_gpus = bl_most_gpus_on_a_node(machine, bl_demands_of(setup->demands, job));
    if (most_gpus > 0 && job->gpus > nodes * most_gpus)
        return false;
    for (size_t g = 0; g < machine->groups.count && nodes <= job->cores; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (nodes <= group->count && job->cores <= nodes * group->each.cores &&
            job->gpus <= nodes * group->each.gpus &&
            (!group->each.memory || (job->memory + nodes - 1) / nodes <= group->each.memory) &&
            has_extras(setup, job, group) &&
            bl_job_may_use(setup, job, &setup->queues[job->queue], g) &&
            (!setup->power_cap || bl_check_outlasts_cap(setup, job, group, (int32_t)nodes)))
            return true;
    }
    return bl_machine_is_pool(machine) && job->cores <= machine->cores;
}

static bool is_over_a_limit(const bl_setup *setup, const bl_schedule *schedule, const bl_job *job)
{
    for (size_t i = 0; i < schedule->limits.count; i++) {
        const bl_limit *limit = &schedule->limits.items[i];
        if (!limit->spares_lone_job &&
            bl_limit_weight(limit, setup->names, setup->demands, setup->logged, job) > limit->most)
            return true;
    }
    return false;
}

/* Under interference a job does all its work, unless a limit that does not stretch stops it. */
static bool did_its_work(const bl_setup *setup, const bl_job *job, bl_time ran, double work,
                         bl_time due)
{
    bl_time longest = setup->interference->stretches_limits ? BL_NEVER : job->limit + setup->grace;
    return ran == longest || (ran > 0 && ran < longest && work == (double)due);
}

static bool same_nodes(const bl_schedule *schedule, bl_placed a, bl_placed b)
{
    const bl_parcel *all = schedule->parcels.items;
    for (uint32_t i = 0; i < a.count && a.count == b.count; i++)
        if (all[a.first + i].node != all[b.first + i].node ||
            all[a.first + i].count != all[b.first + i].count)
            return false;
    return a.count == b.count;
}

/* Walks back over the job's stints, adding up in *ran those of its last attempt. */
static bool check_stints(const bl_schedule *schedule, size_t index, bl_time embargo, bl_time *ran,
                         bl_error *error)
{
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_stint later = bl_schedule_stint(schedule, index);
    bool in_last_attempt = true;
    for (*ran = later.end - later.start; later.previous;) {
        bl_stint stint = bl_schedule_stint(schedule, later.previous);
        if (stint.job != index || stint.start > stint.end ||
            (stint.start == stint.end && stint.boot == 0) || stint.end > later.start - later.boot)
            return bl_fail(error, "its stints overlap or are out of order");
        if (stint.fate == BL_SUSPENDED && later.end > later.start &&
            !same_nodes(schedule, stint.placed, later.placed))
            return bl_fail(error, "it was resumed on other nodes than it had");
        in_last_attempt &= stint.fate == BL_SUSPENDED;
        *ran += in_last_attempt ? stint.end - stint.start : 0;
        later = stint;
    }
    if (embargo > 0 && later.end > later.start &&
        later.start - later.boot < outcome->arrival + embargo)
        return bl_fail(error, "it starts at %s s, while a --hold keeps it out of the queue",
                       bl_exact_seconds(later.start).text);
    return later.start - later.boot >= outcome->arrival ||
           bl_fail(error, "it starts at %s s, before it is in the queue",
                   bl_exact_seconds(later.start).text);
}

/* When the job's owner gives up on it; BL_NEVER if that never happens. */
static bl_time patience_ends(const bl_setup *setup, const bl_job *job, const bl_outcome *outcome)
{
    bl_time submit = setup->feedback ? outcome->arrival : job->submit;
    if (!(job->flags & BL_JOB_IMPATIENT))
        return BL_NEVER;
    bl_time due = submit + job->patience;
    return job->flags & BL_JOB_UNDER_WAY && due <= setup->begin ? BL_NEVER : due;
}

static bool check_cancelled(const bl_setup *setup, const bl_job *job, const bl_outcome *outcome,
                            bl_error *error)
{
    bl_time due = patience_ends(setup, job, outcome),
            queued = BL_MAX(outcome->arrival, setup->begin);
    bool was_running = outcome->end > outcome->start;
    if (due == BL_NEVER || (was_running && !(job->flags & BL_JOB_NEVER_RAN)))
        return bl_fail(error, "it should not have been cancelled");
    /* One that never ran in the log may reach its limit first. */
    return (was_running ? outcome->end <= due : outcome->end == BL_MAX(due, queued)) ||
           bl_fail(error, "it is cancelled at %s s instead of %s s",
                   bl_exact_seconds(outcome->end).text, bl_exact_seconds(due).text);
}

/* Whether it was in the queue at `time`, or had not got there yet. */
static bool waits_at(const bl_schedule *schedule, size_t index, bl_time time)
{
    bl_stint later = bl_schedule_stint(schedule, index);
    while (later.previous) {
        bl_stint stint = bl_schedule_stint(schedule, later.previous);
        if (stint.end < time)
            return stint.fate != BL_SUSPENDED && time <= later.start;
        later = stint;
    }
    return time <= later.start;
}

static bool check_job(const bl_setup *setup, const bl_schedule *schedule, size_t index,
                      bl_error *error)
{
    const bl_job *job = &setup->jobs[index];
    const bl_outcome *outcome = &schedule->outcomes[index];
    bl_fate fate = outcome->fate;
    bool was_killed = schedule->setbacks && schedule->setbacks[index].was_killed;
    if (fate == BL_UNDECIDED || (fate == BL_PREEMPTED && !was_killed) || fate == BL_SUSPENDED)
        return bl_fail(error, "it neither ran nor was rejected");
    bool allowed = bl_job_is_within_limits(setup, job) &&
                   (job->flags & BL_JOB_UNDER_WAY || !is_over_a_limit(setup, schedule, job));
    if (fate == BL_REJECTED)
        return setup->admission || outcome->obstacle == BL_REFUSED || !allowed ||
               !plainly_fits(setup, job) || bl_fail(error, "it should not have been rejected");
    if (!allowed)
        return bl_fail(error, "it breaks a limit all by itself and should have been rejected");
    if (outcome->arrival < job->eligible && !setup->feedback)
        return bl_fail(error, "it joins the queue at %s s, before it is eligible",
                       bl_exact_seconds(outcome->arrival).text);
    bl_time ran, due = bl_job_runtime(job, setup->grace) - bl_schedule_head_start(schedule, index);
    if (!check_stints(schedule, index, bl_embargo_of(setup, index), &ran, error))
        return false;
    if (fate == BL_CANCELLED)
        return check_cancelled(setup, job, outcome, error);
    if (waits_at(schedule, index, patience_ends(setup, job, outcome)) ||
        (job->flags & BL_JOB_NEVER_RAN && fate != BL_FAILED && !was_killed))
        return bl_fail(error, "it should have been cancelled");
    if (was_killed          ? ran >= due && !setup->interference
        : fate == BL_FAILED ? ran + bl_schedule_stint(schedule, index).boot <= 0
        : setup->interference
            ? !did_its_work(setup, job, ran, bl_schedule_work(schedule, index), due)
            : ran != due)
        return bl_fail(error, "it runs for %s s instead of %s s", bl_exact_seconds(ran).text,
                       bl_exact_seconds(due).text);
    return true;
}

bool bl_check_jobs(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    if (schedule->count != setup->job_count)
        return bl_fail(error, "there are %zu outcomes for %zu jobs", schedule->count,
                       setup->job_count);
    for (size_t i = 0; i < schedule->count; i++)
        if (!check_job(setup, schedule, i, error))
            return bl_check_blame(setup, i, error);
    for (size_t i = 0; setup->dependencies && i < setup->dependencies->count; i++) {
        const bl_dependency *dependency = &setup->dependencies->items[i];
        /* A job that a warm start inherits keeps its earlier arrival. */
        bl_time queued = BL_MAX(schedule->outcomes[dependency->job].arrival, setup->begin);
        if (queued < bl_dependency_met(dependency, schedule)) {
            bl_error_set(error, "it joined the queue too soon after the job that it follows");
            return bl_check_blame(setup, dependency->job, error);
        }
    }
    return true;
}
