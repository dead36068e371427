#include "app/questions/explain/rivals.h"

static bool may_use(const bl_setup *setup, uint32_t index, const bl_node_group *group)
{
    const bl_job *job = &setup->jobs[index];
    return (job->gpus == 0 || group->each.gpus > 0) &&
           bl_machine_admits(setup->machine, (size_t)(group - setup->machine->groups.items),
                             &setup->queues[job->queue],
                             bl_names_text(&setup->names->features, job->features));
}

static double amount_of(bl_resources resources, bl_obstacle resource)
{
    if (resource == BL_LACKS_MEMORY)
        return (double)resources.memory;
    return resource == BL_LACKS_GPUS ? resources.gpus : resources.cores;
}

bool bl_is_rival(const bl_subject *subject, uint32_t other)
{
    const bl_machine *machine = subject->setup.machine;
    for (size_t g = 0; g < machine->groups.count; g++)
        if (may_use(&subject->setup, subject->job, &machine->groups.items[g]) &&
            may_use(&subject->setup, other, &machine->groups.items[g]))
            return other != subject->job;
    return other != subject->job && bl_machine_is_pool(machine);
}

static bool shuts_out(const bl_subject *subject, const bl_outage *outage)
{
    const bl_setup *setup = &subject->setup;
    const bl_job *job = &setup->jobs[subject->job];
    if (bl_outage_admits(outage, bl_names_text(&setup->names->accounts, job->account),
                         bl_names_text(&setup->names->queues, job->queue)))
        return false;
    for (size_t g = 0; g < setup->machine->groups.count; g++) {
        const bl_node_group *group = &setup->machine->groups.items[g];
        if (outage->first < group->first + group->count &&
            group->first < outage->first + outage->count && may_use(setup, subject->job, group))
            return true;
    }
    return bl_machine_is_pool(setup->machine);
}

bool bl_meets_outage(const bl_subject *subject, bl_time start, bl_time end)
{
    const bl_machine *machine = subject->setup.machine;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        if (outage->start < end && start < outage->end && shuts_out(subject, outage))
            return true;
    }
    return false;
}

double bl_amount_held(const bl_subject *subject, const bl_schedule *schedule, bl_stint stint,
                      bl_obstacle resource)
{
    const bl_setup *setup = &subject->setup;
    if (bl_machine_is_pool(setup->machine))
        return setup->jobs[stint.job].cores;
    bool takes_node = bl_job_is_exclusive(setup, &setup->jobs[stint.job]) ||
                      bl_job_is_exclusive(setup, &setup->jobs[subject->job]);
    double held = 0;
    for (size_t s = stint.allotments.first; s < stint.allotments.first + stint.allotments.count;
         s++) {
        const bl_allotment *share = &schedule->allotments.items[s];
        const bl_node_group *group = bl_machine_group_of(setup->machine, share->node);
        if (may_use(setup, subject->job, group))
            held += amount_of(takes_node ? group->each : share->amount, resource);
    }
    return held;
}

double bl_amount_spare(const bl_subject *subject, bl_obstacle resource)
{
    const bl_machine *machine = subject->setup.machine;
    const bl_job *job = &subject->setup.jobs[subject->job];
    double capacity = bl_machine_is_pool(machine) ? machine->cores : 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (may_use(&subject->setup, subject->job, group))
            capacity += group->count * amount_of(group->each, resource);
    }
    return capacity - amount_of((bl_resources){job->cores, job->gpus, job->memory}, resource);
}
