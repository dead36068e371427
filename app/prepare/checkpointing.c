#include "app/prepare/checkpointing.h"

#include "base/units.h"

static bool has_room(const bl_checkpoints *rule, bl_time work)
{
    return rule->cost == 0 || (work - 1) / rule->every <= (BL_TIME_MAX - work) / rule->cost;
}

/* A time that is as good as endless stays so. */
static bl_time lengthen(const bl_checkpoints *rule, bl_time time)
{
    return has_room(rule, time) ? bl_course_of(rule, time) : BL_MAX(time, BL_TIME_MAX);
}

/* A checkpoint may be due just as the grace begins, and also after each `every` of it. */
static bl_time lengthen_grace(const bl_checkpoints *rule, bl_time grace)
{
    return grace > 0 && grace < BL_TIME_MAX ? lengthen(rule, grace) + rule->cost : grace;
}

bool bl_add_checkpoints(bl_job_set *jobs, const bl_checkpoints *rule, const bl_site *site,
                        bl_notes *notes, bl_error *error)
{
    bl_jobs *edited = bl_job_set_edit(jobs, error);
    if (!edited)
        return false;
    size_t writing = 0, over = 0;
    for (bl_job *job = edited->items; job < edited->items + edited->count; job++) {
        if (!bl_job_never_ran(job) && !has_room(rule, job->runtime))
            return bl_fail(error,
                           "--checkpoint would make job %.60s run for centuries; check the units "
                           "of every and cost",
                           bl_names_text(&jobs->log->names.ids, job->id));
        const bl_queue *queue = &site->queues[job->queue];
        bool was_over = bl_job_is_over_time(queue, job);
        writing += bl_job_runtime(job, jobs->grace) > rule->every;
        job->runtime = lengthen(rule, job->runtime);
        job->limit = lengthen(rule, job->limit);
        over += !was_over && bl_job_is_over_time(queue, job);
    }
    jobs->grace = lengthen_grace(rule, jobs->grace);
    if (writing == 0 &&
        !bl_note(notes, error, "No job runs for over %s, so none writes a checkpoint.",
                 bl_human_duration(bl_seconds(rule->every)).text))
        return false;
    return over == 0 ||
           bl_note(notes, error,
                   "The time for checkpoints takes the request of %s past the queue's time limit, "
                   "which the replay allows.",
                   bl_human_tally((double)over, "job").text);
}
