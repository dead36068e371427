#include "app/questions/explain/receipt.h"

#include <math.h>

#include "app/measure/score.h"
#include "base/assert.h"

bl_range bl_pieces_of(const bl_experiment *experiment, const bl_job *job)
{
    const bl_job_set *jobs = &experiment->jobs;
    size_t first = 0;
    while (first < jobs->count && bl_job_stream(&jobs->items[first]) != bl_job_stream(job))
        first++;
    BL_ASSERT(first < jobs->count);
    size_t end = first + 1;
    while (end < jobs->count && jobs->items[end].flags & BL_JOB_CONTINUES)
        end++;
    return (bl_range){first, end - first};
}

/* A piece is scored by its own limit, which hides that an amended one left some work undone. */
static bool is_cut_short(const bl_job_set *jobs, const bl_job *last)
{
    return last->flags & BL_JOB_CONTINUES && bl_job_runtime(last, jobs->grace) < last->runtime &&
           bl_job_set_submitted(jobs, last)->limit != bl_job_set_logged(jobs, last)->limit;
}

bl_receipt bl_receipt_of(const bl_experiment *experiment, const bl_schedule *schedule,
                         bl_range pieces)
{
    bl_subject subject = bl_subject_of(experiment);
    bl_receipt receipt = {.ran = true};
    for (size_t i = pieces.first; i < pieces.first + pieces.count; i++) {
        bl_score score = bl_score_job(&subject, schedule, i);
        bool is_cut = bl_outcome_ran(&schedule->outcomes[i]) &&
                      is_cut_short(&experiment->jobs, &experiment->jobs.items[i]);
        if (receipt.ran && !receipt.was_killed)
            receipt.state = is_cut ? "killed" : bl_job_state(&subject, schedule, i);
        receipt.ran &= bl_outcome_ran(&schedule->outcomes[i]);
        receipt.was_killed |= score.killed || is_cut;
        receipt.wait += score.wait;
        receipt.turnaround = score.turnaround;
        receipt.charge += score.unpriced ? (double)NAN : score.charge;
        double earned = receipt.was_killed ? 0 : score.delivered;
        receipt.value = score.offered > 0 ? earned : (double)NAN;
    }
    if (!receipt.ran)
        receipt.wait = receipt.turnaround = (double)NAN;
    return receipt;
}

cJSON *bl_add_job(cJSON *result, const char *key, const bl_experiment *experiment, size_t index,
                  const bl_schedule *schedule)
{
    cJSON *object = bl_json_add_object(result, key);
    const bl_outcome *outcome = &schedule->outcomes[index];
    const bl_job *job = &experiment->jobs.items[index];
    const bl_job_names *names = &experiment->log->names;
    bool ran = outcome->end > outcome->start; /* even if it was cancelled later */
    bl_json_add_text(object, "id", bl_names_text(&names->ids, job->id));
    bl_json_add_text(object, "user", bl_names_text(&names->users, job->user));
    bl_json_add_text(object, "account", bl_names_text(&names->accounts, job->account));
    bl_json_add_text(object, "queue", bl_names_text(&names->queues, job->queue));
    bl_json_add_number(object, "cores", job->cores);
    bl_json_add_number(object, "memory", (double)job->memory);
    bl_json_add_number(object, "gpus", job->gpus);
    bl_json_add_number(object, "limit", bl_seconds(job->limit));
    bl_json_add_number(object, "submit", bl_seconds(job->submit));
    bl_json_add_number(object, "start", ran ? bl_seconds(outcome->start) : (double)NAN);
    bl_json_add_number(object, "wait",
                       ran ? bl_seconds(outcome->start - outcome->arrival) : (double)NAN);
    bl_json_add_number(object, "recorded_wait",
                       job->wait >= 0 && !experiment->original ? bl_seconds(job->wait)
                                                               : (double)NAN);
    bl_json_add_text(object, "rejected_for",
                     outcome->fate == BL_REJECTED ? bl_schedule_rejection(schedule, index) : NULL);
    bl_json_add_number(object, "cancelled_after",
                       outcome->fate == BL_CANCELLED ? bl_seconds(outcome->end - outcome->arrival)
                                                     : (double)NAN);
    bl_range pieces = bl_pieces_of(experiment, job);
    bl_receipt receipt = bl_receipt_of(experiment, schedule, pieces);
    bl_json_add_text(object, "qos", bl_names_text(&names->qos, job->qos));
    bl_json_add_text(object, "state", receipt.state);
    bl_json_add_number(object, "pieces", (double)pieces.count);
    bl_json_add_number(object, "total_wait", receipt.wait);
    bl_json_add_number(object, "turnaround", receipt.turnaround);
    bl_json_add_number(object, "charge", receipt.charge);
    bl_json_add_number(object, "value", receipt.value);
    return object;
}
