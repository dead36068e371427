#include "app/prepare/load.h"

#include "workloads/transforms/scale.h"

/* A little below 1, because rounding the arrivals can leave --load 1 just short of it. */
static const double FULL_LOAD = 0.9995;

bool bl_set_load(bl_job_set *jobs, const bl_options *options, int32_t cores, double *offered_load,
                 bl_notes *notes, bl_error *error)
{
    double load = bl_offered_load(jobs->items, jobs->count, cores, jobs->grace);
    if (options->load > 0 && !(load > 0))
        return bl_fail(
            error, "--load needs jobs that fit the machine and are submitted at different times");
    if (options->load > 0)
        jobs->arrival_scale = load / options->load;
    else if (options->arrival_scale > 0)
        jobs->arrival_scale = options->arrival_scale;
    if (jobs->arrival_scale != 1) {
        bl_jobs *moved = bl_job_set_edit(jobs, error);
        if (!moved || !bl_scale_arrivals(moved, jobs->arrival_scale, error))
            return false;
        load = bl_offered_load(jobs->items, jobs->count, cores, jobs->grace);
    }
    *offered_load = load;
    return !(load >= FULL_LOAD) ||
           bl_note(notes, error,
                   "The offered load is %.2f of the machine's capacity, so the queue keeps growing "
                   "and waits depend on the length of the log.",
                   load);
}
