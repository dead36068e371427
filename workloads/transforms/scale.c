#include "workloads/transforms/scale.h"

#include <math.h>

double bl_offered_load(const bl_job *jobs, size_t count, int32_t cores, bl_time grace)
{
    return bl_offered_load_without(jobs, count, NULL, cores, grace);
}

double bl_offered_load_without(const bl_job *jobs, size_t count, const bool *is_left_out,
                               int32_t cores, bl_time grace)
{
    if (count == 0 || jobs[count - 1].eligible == jobs[0].eligible)
        return (double)NAN;
    double work = 0;
    for (size_t i = 0; i < count; i++)
        if (jobs[i].cores <= cores && !(jobs[i].flags & BL_JOB_NEVER_RAN) &&
            !(is_left_out && is_left_out[i]))
            work += (double)jobs[i].cores * (double)bl_job_runtime(&jobs[i], grace);
    return work / ((double)cores * (double)(jobs[count - 1].eligible - jobs[0].eligible));
}

static bl_time scaled(bl_time time, bl_time first, double scale, bl_time unit)
{
    /* A scale such as 0.7 is stored a little low, yet 5 x 0.7 must round up as 3.5 does. The last
     * factor makes up for that. */
    double units = (double)(time - first) / (double)unit * scale * (1 + 0x1p-50);
    return first + (bl_time)floor(units + 0.5) * unit;
}

bool bl_scale_arrivals(bl_jobs *jobs, double scale, bl_error *error)
{
    bl_time first = BL_NEVER, last = 0, unit = BL_SECOND;
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        first = BL_MIN(first, job->submit);
        last = BL_MAX(last, job->eligible);
        if (job->submit % BL_SECOND || job->eligible % BL_SECOND || job->runtime % BL_SECOND)
            unit = 1;
    }
    if ((double)(last - first) * scale > 10.0 * (double)BL_TIME_MAX)
        return bl_fail(error, "scaling arrivals by %g would make the log last thousands of years",
                       scale);
    for (size_t i = 0; i < jobs->count; i++) {
        bl_job *job = &jobs->items[i];
        bl_job_move(job, scaled(job->submit, first, scale, unit),
                    scaled(job->eligible, first, scale, unit));
    }
    return true;
}
