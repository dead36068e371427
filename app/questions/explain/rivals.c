#include "app/questions/explain/rivals.h"

static bool may_use(const bl_setup *setup, uint32_t index, const bl_node_group *group)
{
    const bl_job *job = &setup->jobs[index];
    return (job->gpus == 0 || group->each.gpus > 0) &&
           bl_job_may_use(setup, job, &setup->queues[job->queue],
                          (size_t)(group - setup->machine->groups.items));
}

static bool is_machine_wide(const bl_setup *setup, uint32_t resource)
{
    return bl_machine_resource(setup->machine, resource).type->scope == BL_MACHINE_WIDE;
}

bool bl_is_rival(const bl_followed *subject, uint32_t other)
{
    const bl_setup *setup = &subject->setup;
    const bl_machine *machine = setup->machine;
    bl_extra_list needs = bl_demands_of(setup->demands, &setup->jobs[subject->job]);
    for (size_t i = 0; i < needs.count; i++)
        if (is_machine_wide(setup, needs.items[i].resource) &&
            bl_job_amount(setup->demands, &setup->jobs[other], needs.items[i].resource) > 0)
            return other != subject->job;
    for (size_t g = 0; g < machine->groups.count; g++)
        if (may_use(&subject->setup, subject->job, &machine->groups.items[g]) &&
            may_use(&subject->setup, other, &machine->groups.items[g]))
            return other != subject->job;
    return other != subject->job && (bl_machine_is_pool(machine) || setup->power_cap);
}

static bool shuts_out(const bl_followed *subject, const bl_outage *outage)
{
    const bl_setup *setup = &subject->setup;
    const bl_job *job = &setup->jobs[subject->job];
    if (bl_job_is_admitted(setup, job, job->queue, outage))
        return false;
    for (size_t g = 0; g < setup->machine->groups.count; g++) {
        const bl_node_group *group = &setup->machine->groups.items[g];
        if (outage->first < group->first + group->count &&
            group->first < outage->first + outage->count && may_use(setup, subject->job, group))
            return true;
    }
    return bl_machine_is_pool(setup->machine);
}

bool bl_meets_outage(const bl_followed *subject, bl_time start, bl_time end)
{
    const bl_machine *machine = subject->setup.machine;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        if (outage->start < end && start < outage->end && shuts_out(subject, outage))
            return true;
    }
    return false;
}

double bl_amount_held(const bl_followed *subject, const bl_schedule *schedule, bl_stint stint,
                      uint32_t resource)
{
    const bl_setup *setup = &subject->setup;
    if (bl_machine_is_pool(setup->machine) || is_machine_wide(setup, resource))
        return (double)bl_stint_amount(setup->machine, &stint, resource);
    bl_stint own = bl_schedule_stint(schedule, subject->job);
    bool takes_node = bl_stint_is_exclusive(setup, schedule, &stint) ||
                      bl_stint_is_exclusive(setup, schedule, &own);
    double held = 0;
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(setup->machine, parcel->node);
        if (may_use(setup, subject->job, group))
            held += parcel->count * (double)(takes_node ? bl_group_amount(group, resource)
                                             : resource < BL_FIRST_EXTRA
                                                 ? bl_resources_get(&parcel->amount, resource)
                                                 : bl_extra_list_get(stint.extras, resource));
    }
    return held;
}

double bl_amount_spare(const bl_followed *subject, uint32_t resource)
{
    const bl_setup *setup = &subject->setup;
    const bl_machine *machine = setup->machine;
    double needed = (double)bl_job_amount(setup->demands, &setup->jobs[subject->job], resource);
    if (bl_machine_is_pool(machine) || is_machine_wide(setup, resource))
        return bl_machine_resource(machine, resource).total - needed;
    double capacity = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (may_use(setup, subject->job, group))
            capacity += group->count * (double)bl_group_amount(group, resource);
    }
    return capacity - needed;
}
