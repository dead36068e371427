#include "sim/power/draw.h"

#include <math.h>

#include "sim/gpus/gpu_cuts.h"
#include "sim/gpus/gpu_fractions.h"

bool bl_machine_has_power(const bl_machine *machine)
{
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (group->count > 0 &&
            group->power.idle + group->power.per_core + group->power.per_gpu > 0)
            return true;
    }
    return false;
}

double bl_machine_idle_watts(const bl_machine *machine)
{
    double watts = 0;
    for (size_t g = 0; g < machine->groups.count; g++)
        watts += machine->groups.items[g].count * machine->groups.items[g].power.idle;
    return watts;
}

double bl_machine_full_load_watts(const bl_machine *machine)
{
    double full_load = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        full_load += group->count * (group->each.cores * group->power.per_core +
                                     bl_group_physical_gpus(group) * group->power.per_gpu);
    }
    return full_load;
}

/* What a job's cores and GPUs add on each of the parcel's nodes. */
static double added_on_node(const bl_machine *machine, const bl_node_group *group,
                            const bl_parcel *parcel, bl_extra_list extras)
{
    double gpus = parcel->amount.gpus * bl_gpu_fraction_on(machine, group, extras);
    return parcel->amount.cores * group->power.per_core + gpus * group->power.per_gpu;
}

bl_draw bl_stint_draw(const bl_machine *machine, const bl_schedule *schedule, bl_stint stint)
{
    bl_draw draw = {0};
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        draw.idle += parcel->count * group->power.idle;
        draw.added += parcel->count * added_on_node(machine, group, parcel, stint.extras);
    }
    double measured = bl_job_measured_watts(&schedule->jobs[stint.job]);
    if (measured > 0 && parcels.count > 0)
        draw.added = measured - draw.idle;
    return draw;
}

double bl_planned_watts(const bl_machine *machine, const bl_job *job, bl_extra_list extras,
                        const bl_parcels *parcels)
{
    double measured = bl_job_measured_watts(job), watts = measured;
    BL_EACH_PARCEL (parcel, *parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        watts += parcel->count * (measured > 0 ? -group->power.idle
                                               : added_on_node(machine, group, parcel, extras));
    }
    return fmax(watts, 0);
}
