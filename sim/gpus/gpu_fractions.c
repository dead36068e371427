#include "sim/gpus/gpu_fractions.h"

#include "sim/gpus/gpu_types.h"
#include "sim/gpus/mig.h"

double bl_gpu_fraction_on(const bl_machine *machine, const bl_node_group *group,
                          bl_extra_list extras)
{
    if (group->cut.slices == 0)
        return 1;
    const char *type = bl_gpu_type_on(machine, group, extras);
    return !type                                                ? 1
           : type == group->gpu_type && group->counts_gpu_types ? group->cut.mean_fraction
                                                                : bl_gpu_fraction(type);
}

double bl_logged_gpu_fraction(const bl_workload *log, const bl_job *job)
{
    if (job->gpus == 0)
        return 1;
    bl_name type = bl_job_wishes(&log->names, job)->gpu_type;
    type = type ? type : bl_asks_get(&log->asks, job->id).billed_gpu_type;
    return type ? bl_gpu_fraction(bl_names_text(&log->names.wishes.texts, type)) : 1;
}

double bl_stint_gpu_fraction(const bl_machine *machine, const bl_workload *log,
                             const bl_schedule *schedule, const bl_stint *stint)
{
    if (stint->placed.nodes == 0)
        return bl_logged_gpu_fraction(log, &schedule->jobs[stint->job]);
    if (!machine->has_slices || stint->amount.gpus == 0)
        return 1;
    double devices = 0, gpus = 0, all_devices = 0, all_gpus = 0;
    bl_parcels parcels = bl_schedule_parcels(schedule, stint->placed);
    BL_EACH_PARCEL (parcel, parcels) {
        const bl_node_group *group = bl_machine_group_of(machine, parcel->node);
        double asked = (double)parcel->count * parcel->amount.gpus,
               there = (double)parcel->count * group->each.gpus;
        devices += asked;
        gpus += asked * bl_gpu_fraction_on(machine, group, stint->extras);
        all_devices += there;
        all_gpus += there * (group->cut.slices ? group->cut.mean_fraction : 1);
    }
    /* A job that holds more than it asked for has whole nodes, with every type on them. */
    return devices >= stint->amount.gpus ? gpus / devices
           : all_devices > 0             ? all_gpus / all_devices
                                         : 1;
}
