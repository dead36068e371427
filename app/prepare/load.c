#include "app/prepare/load.h"

#include "workloads/transforms/scale.h"

/* A little below 1, because rounding the arrivals can leave --load 1 just short of it. */
static const double FULL_LOAD = 0.9995;

/* Jobs that never ran are left out, so that --load means the same with them as without. */
static bool find_load(const bl_job_set *jobs, int32_t cores, double *load, bl_error *error)
{
    bl_job_set ran = bl_job_set_borrow(jobs);
    bool ok = bl_job_set_drop_never_ran(&ran, error);
    *load = bl_offered_load(ran.items, ran.count, cores, ran.grace);
    bl_job_set_free(&ran);
    return ok;
}

bool bl_set_load(bl_job_set *jobs, const bl_options *options, int32_t cores, double *offered_load,
                 bl_notes *notes, bl_error *error)
{
    double load;
    if (!find_load(jobs, cores, &load, error))
        return false;
    if (options->load > 0 && !(load > 0))
        return bl_fail(
            error, "--load needs jobs that fit the machine and are submitted at different times");
    if (options->load > 0)
        jobs->arrival_scale = load / options->load;
    else if (options->arrival_scale > 0)
        jobs->arrival_scale = options->arrival_scale;
    if (jobs->arrival_scale != 1) {
        bl_jobs *moved = bl_job_set_edit(jobs, error);
        if (!moved || !bl_scale_arrivals(moved, jobs->arrival_scale, error) ||
            !find_load(jobs, cores, &load, error))
            return false;
    }
    *offered_load = load;
    return !(load >= FULL_LOAD) ||
           bl_note(notes, error,
                   "The offered load is %.2f of the machine's capacity, so the queue keeps growing "
                   "and waits depend on the length of the log.",
                   load);
}
