#include "workloads/transforms/arrays.h"

#include <string.h>

#include "base/units.h"

typedef struct inference {
    bl_names *arrays;
    bl_names requests;
    BL_VEC(bl_job *) latest; /* the last job so far with request n, at n - 1 */
    size_t last_number, array_count, task_count;
} inference;

static bool number_request(bl_names *requests, const bl_job *job, bl_name *number, bl_error *error)
{
    bl_time limit = job->flags & BL_JOB_NO_REQUEST ? 0 : job->limit;
    const int64_t key[] = {job->user, job->account, job->queue, job->cores,
                           job->gpus, job->memory,  limit};
    return bl_names_intern(requests, (const char *)key, sizeof key, number, error);
}

/* A log that was converted with inferred arrays has such names already. */
static bool open_array(inference *self, bl_job *first_task, bl_error *error)
{
    bl_label name;
    do
        name = bl_labelf("inferred-%zu", ++self->last_number);
    while (bl_names_find(self->arrays, name.text));
    self->array_count++;
    self->task_count++;
    return bl_names_intern(self->arrays, name.text, strlen(name.text), &first_task->array, error);
}

static bool add_job(inference *self, bl_job *job, bl_error *error)
{
    bl_name request;
    if (!number_request(&self->requests, job, &request, error))
        return false;
    if (request > self->latest.count)
        return bl_vec_push(&self->latest, job, error);
    bl_job *before = self->latest.items[request - 1];
    self->latest.items[request - 1] = job;
    if (llabs(job->submit - before->submit) > BL_ARRAY_GAP)
        return true;
    if (!before->array && !open_array(self, before, error))
        return false;
    job->array = before->array;
    self->task_count++;
    return true;
}

bool bl_infer_arrays(bl_workload *log, bl_error *error)
{
    inference self = {.arrays = &log->names.arrays};
    bool ok = true;
    for (size_t i = 0; ok && i < log->jobs.count; i++)
        ok = log->jobs.items[i].array || add_job(&self, &log->jobs.items[i], error);
    bl_names_free(&self.requests);
    free((void *)self.latest.items);
    return ok && bl_note(&log->notes, error,
                         "--infer-arrays made %s of %s: equal requests, each submitted within %s "
                         "of the one before.",
                         bl_human_tally((double)self.array_count, "array").text,
                         bl_human_tally((double)self.task_count, "job").text,
                         bl_human_duration(bl_seconds(BL_ARRAY_GAP)).text);
}
