#include "policies/slurm/admission.h"

#include "policies/slurm/loops.h"

/* Fills in the entry but for its priority. Returns why the job cannot have it, or NULL. */
static const char *try_partition(bl_slurm *self, const bl_request *job, uint32_t queue,
                                 bl_entry *entry)
{
    entry->standing.queue = queue;
    entry->tier = self->site.queues[queue].priority;
    if (!bl_view_shape_in(self->view, job, queue, &entry->shape))
        return "fitting none of its partitions";
    const char *refusal = bl_books_refusal(self->books, job, queue);
    return refusal || !self->planner->type->admit
               ? refusal
               : self->planner->type->admit(self->planner, job, entry);
}

static void open_batch(bl_slurm *self, const bl_request *job, const bl_submission *submission)
{
    bl_time requeued_at = job->arrival - self->rules.requeue_delay;
    bl_batch batch = {.submission = *submission,
                      .submit =
                          submission->is_requeued ? BL_MAX(requeued_at, job->submit) : job->submit,
                      .index = job->index,
                      .listed_at = job->submit,
                      .qos = bl_books_qos_of(self->books, job)};
    bl_entry entries[BL_QUEUE_CHOICES_MAX];
    const bl_name *choices = submission->wishes->queues;
    const char *refusal = NULL;
    for (size_t i = 0; i == 0 || (i < BL_QUEUE_CHOICES_MAX && choices[i]); i++) {
        bl_entry *entry = &entries[batch.entry_count];
        *entry = (bl_entry){.batch = &batch};
        const char *reason = try_partition(self, job, choices[i] ? choices[i] : job->queue, entry);
        refusal = refusal ? refusal : reason;
        batch.entry_count += !reason;
    }
    if (batch.entry_count == 0) {
        bl_view_refuse(self->view, job, refusal);
        return;
    }
    if (!bl_slurm_check(self, bl_books_submitted(self->books, job, &self->error)))
        return;
    for (size_t i = 0; i < batch.entry_count; i++) {
        entries[i].standing = bl_books_standing(self->books, job, entries[i].standing.queue);
        bl_slurm_name_groups(self, job, &entries[i]);
    }
    bl_slurm_check(self, bl_slurm_queue_add(&self->queue, &batch, entries, job, &self->error));
}

static bool is_welcome_in(bl_slurm *self, const bl_batch *batch, const bl_request *job)
{
    for (size_t i = 0; i < batch->entry_count; i++)
        if (bl_books_refusal(self->books, job, batch->entries[i].standing.queue))
            return false;
    return true;
}

void bl_slurm_admit(bl_slurm *self, const bl_request *job)
{
    bl_submission submission = bl_view_submission(self->view, job);
    if (bl_slurm_queue_has_twin(&self->queue, job, &submission) &&
        is_welcome_in(self, self->queue.newest, job))
        bl_slurm_check(self, bl_books_submitted(self->books, job, &self->error) &&
                                 bl_batch_add(self->queue.newest, job, &self->error));
    else
        open_batch(self, job, &submission);
}

/* NULL unless there is one in each of the batch's partitions. */
static const char *lasting_holder(bl_slurm *self, const bl_batch *batch)
{
    const char *name = NULL;
    for (size_t i = 0; i < batch->entry_count && (name || i == 0); i++) {
        const bl_entry *entry = &batch->entries[i];
        name = entry->is_barred ? entry->late_holder
                                : bl_books_lasting_holder(self->books, bl_entry_job(entry),
                                                          &entry->standing, NULL);
    }
    return name;
}

void bl_slurm_refuse_the_hopeless(bl_slurm *self)
{
    for (size_t i = 0; i < self->queue.entries.count; i++) {
        bl_batch *batch = self->queue.entries.items[i]->batch;
        const char *reason = bl_batch_size(batch) > 0 ? lasting_holder(self, batch) : NULL;
        if (reason)
            bl_slurm_refuse(self, batch, reason);
    }
    bl_slurm_queue_tidy(&self->queue);
}
