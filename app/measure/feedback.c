#include "app/measure/feedback.h"

#include <math.h>

#include "app/measure/statistics.h"

static double per_day(size_t jobs, bl_time span)
{
    return span > 0 ? (double)jobs * (double)BL_DAY / (double)span : (double)NAN;
}

void bl_add_feedback(const bl_subject *subject, const bl_schedule *schedule, double *room,
                     cJSON *run)
{
    bl_range measured = subject->measured;
    if (!subject->setup.feedback)
        return;
    /* The span is the log's, as the last job of one straggling user would otherwise set it. */
    const bl_job *jobs = subject->setup.jobs + measured.first;
    const bl_outcome *outcomes = schedule->outcomes + measured.first;
    bl_time begin = jobs[0].eligible, end = jobs[measured.count - 1].eligible;
    size_t ended = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        ended += bl_outcome_ran(outcome) && outcome->end >= begin && outcome->end <= end;
    }
    for (size_t i = 0; i < measured.count; i++)
        room[i] = bl_seconds(outcomes[i].arrival - jobs[i].eligible);
    cJSON *object = bl_json_add_object(run, "feedback");
    bl_json_add_number(object, "jobs_per_day", per_day(ended, end - begin));
    bl_json_add_number(object, "offered_jobs_per_day", per_day(measured.count, end - begin));
    bl_add_distribution(object, "lateness", room, measured.count);
    cJSON_DeleteItemFromObject(run,
                               "deferred"); /* a late job was not held back, but not yet sent */
}
