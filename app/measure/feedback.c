/* What comes of --feedback, under which users submit their next jobs after the earlier ones end. */
#include "app/measure/parts.h"
#include "app/measure/period.h"

static double per_day(size_t jobs, bl_period span)
{
    return bl_ratio((double)jobs * (double)BL_DAY, (double)(span.until - span.from));
}

bool bl_measure_feedback(const bl_meter *meter, bl_error *error)
{
    const bl_schedule *schedule = meter->schedule;
    bl_range measured = meter->subject->measured;
    if (!meter->subject->setup.feedback || !bl_wants_part(meter, BL_PART_FEEDBACK))
        return true;
    double *lateness = bl_alloc(measured.count, sizeof *lateness, error);
    if (!lateness)
        return false;
    /* The span is the log's, as the last job of one straggling user would otherwise set it. */
    const bl_job *jobs = meter->subject->setup.jobs + measured.first;
    const bl_outcome *outcomes = schedule->outcomes + measured.first;
    bl_period span = bl_arrival_period(meter->subject);
    size_t ended = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        ended += bl_outcome_ran(outcome) && outcome->end >= span.from && outcome->end <= span.until;
    }
    for (size_t i = 0; i < measured.count; i++)
        lateness[i] = bl_seconds(outcomes[i].arrival - jobs[i].eligible);
    bl_record_metric(meter, BL_METRIC_JOBS_PER_DAY, per_day(ended, span));
    bl_record_metric(meter, BL_METRIC_OFFERED_JOBS_PER_DAY, per_day(measured.count, span));
    bl_record_distribution(meter, BL_METRIC_LATENESS_MEAN, lateness, measured.count);
    free(lateness);
    return true;
}
