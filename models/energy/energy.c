#include "models/energy/energy.h"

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

bl_draw bl_stint_draw(const bl_machine *machine, const bl_schedule *schedule, bl_stint stint)
{
    bl_draw draw = {0};
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        const bl_power *power = &group->power;
        double gpus = parcel->amount.gpus * bl_gpu_fraction_on(machine, group, stint.extras);
        draw.idle += parcel->count * power->idle;
        draw.added +=
            parcel->count * (parcel->amount.cores * power->per_core + gpus * power->per_gpu);
    }
    double measured = bl_job_measured_watts(&schedule->jobs[stint.job]);
    if (measured > 0 && parcels.count > 0)
        draw.added = measured - draw.idle;
    return draw;
}
