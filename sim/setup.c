#include "sim/setup.h"

#include "sim/constraint.h"
#include "sim/gpus/gpu_types.h"
#include "sim/schedule.h"

bl_time bl_dependency_met(const bl_dependency *dependency, const bl_schedule *schedule)
{
    const bl_outcome *after = &schedule->outcomes[dependency->after];
    bl_time reached = dependency->awaits == BL_ITS_ARRIVAL ? after->arrival
                      : dependency->awaits == BL_ITS_END   ? after->end
                                                           : after->start;
    for (bl_stint stint = bl_schedule_stint(schedule, dependency->after);
         dependency->awaits == BL_ITS_START && stint.previous;) {
        stint = bl_schedule_stint(schedule, stint.previous);
        reached = BL_MIN(reached, stint.start);
    }
    return reached + dependency->think;
}

static int32_t fewest_nodes(const bl_machine *machine, const bl_job *job)
{
    int32_t largest = bl_machine_is_pool(machine) ? job->cores : 1;
    for (size_t g = 0; g < machine->groups.count; g++)
        largest = BL_MAX(largest, machine->groups.items[g].each.cores);
    return job->nodes ? job->nodes : (job->cores + largest - 1) / largest;
}

/* What the job needs on a node even if it is spread as thinly as it may be. */
static int64_t least_memory_per_node(const bl_wishes *wishes, const bl_job *job)
{
    int32_t fixed = wishes->min_nodes ? wishes->max_nodes : job->nodes;
    int64_t least_cores =
        (int64_t)BL_MAX(wishes->tasks_per_node, 1) * BL_MAX(wishes->cores_per_task, 1);
    return wishes->memory_per_node
               ? wishes->memory_per_node
               : job->memory / (fixed ? fixed : BL_MAX(job->cores / least_cores, 1));
}

bool bl_job_is_over_time(const bl_queue *queue, const bl_job *job)
{
    return queue->max_walltime && job->limit > queue->max_walltime && !(job->flags & BL_JOB_EXEMPT);
}

bool bl_job_has_allowed_size(const bl_setup *setup, const bl_job *job)
{
    const bl_queue *queue = &setup->queues[job->queue];
    int64_t most_memory = queue->defaults.max_memory_per_node;
    return job->cores >= queue->min_cores &&
           (!most_memory ||
            least_memory_per_node(bl_job_wishes(setup->names, job), job) <= most_memory) &&
           (!queue->max_cores || job->cores <= queue->max_cores) &&
           (!queue->max_nodes || job->flags & BL_JOB_NO_MAX_NODES ||
            fewest_nodes(setup->machine, job) <= queue->max_nodes);
}

bool bl_job_is_within_limits(const bl_setup *setup, const bl_job *job)
{
    const bl_queue *queue = &setup->queues[job->queue];
    return (!bl_job_is_over_time(queue, job) ||
            bl_work_by(&setup->checkpoints, job->limit) <= queue->max_walltime) &&
           bl_job_has_allowed_size(setup, job);
}

bool bl_job_may_use(const bl_setup *setup, const bl_job *job, const bl_queue *queue, size_t group)
{
    const bl_job_names *names = setup->names;
    const bl_wishes *wishes = bl_job_wishes(names, job);
    const bl_node_group *nodes = &setup->machine->groups.items[group];
    const char *wanted = bl_names_text(&names->wishes.texts, wishes->gpu_type);
    return bl_group_suits_gpu_type(setup->machine, nodes, wanted) &&
           (!nodes->memory_ceiling || wishes->memory_per_node <= nodes->memory_ceiling) &&
           (!nodes->scratch_ceiling || wishes->scratch <= nodes->scratch_ceiling) &&
           bl_machine_admits(setup->machine, group, queue,
                             bl_names_text(&names->features, job->features));
}

bl_claimant bl_job_claimant(const bl_job_names *names, const bl_job *job, bl_name queue)
{
    return (bl_claimant){
        .user = bl_names_text(&names->users, job->user),
        .account = bl_names_text(&names->accounts, job->account),
        .queue = bl_names_text(&names->queues, queue),
        .reservation = bl_names_text(&names->wishes.texts, bl_job_wishes(names, job)->reservation),
    };
}

bool bl_job_is_admitted(const bl_setup *setup, const bl_job *job, bl_name queue,
                        const bl_outage *outage)
{
    bl_claimant claimant = bl_job_claimant(setup->names, job, queue);
    return bl_outage_admits(outage, &claimant);
}

bool bl_stint_is_exclusive(const bl_setup *setup, const bl_schedule *schedule,
                           const bl_stint *stint)
{
    return bl_job_is_exclusive_in(setup, &setup->jobs[stint->job], stint->queue) ||
           bl_schedule_opted_out(schedule, stint->job);
}
