#include "policies/slurm/admission.h"

#include <string.h>

#include "policies/slurm/loops.h"

bool bl_slurm_find_magnets(bl_slurm *self, bl_error *error)
{
    const bl_machine *machine = self->site.machine;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        if (!outage->is_magnetic)
            continue;
        size_t at = 0;
        while (at < self->magnets.count && strcmp(self->magnets.items[at]->name, outage->name) != 0)
            at++;
        if (at == self->magnets.count && !bl_vec_push(&self->magnets, outage, error))
            return false;
        if (outage->end > self->magnets.items[at]->end)
            self->magnets.items[at] = outage;
    }
    return true;
}

/* The reservation that binds the job. A magnetic one that the log merely shows it in does not. */
static const char *own_reservation(const bl_slurm *self, const bl_wishes *wishes)
{
    const char *name = bl_names_text(&self->site.names->wishes.texts, wishes->reservation);
    for (size_t i = 0; wishes->flags & BL_WISH_PERHAPS_DRAWN && i < self->magnets.count; i++)
        if (strcmp(self->magnets.items[i]->name, name) == 0)
            return "";
    return name;
}

/* Adds the entry, which lacks only its priority, or returns why the job cannot have it. */
static const char *add_entry(bl_slurm *self, const bl_request *job, bl_entry entry,
                             const char *reservation)
{
    if (self->magnets.count > 0 &&
        !bl_view_aim_shape(self->view, job, entry.standing.queue, reservation, &entry.shape))
        return BL_OUT_OF_MEMORY;
    const bl_slurm_planner_type *planner = self->planner->type;
    const char *refusal = planner->admit ? planner->admit(self->planner, job, &entry) : NULL;
    if (!refusal)
        bl_slurm_check(self, bl_vec_push(&self->new_entries, entry, &self->error));
    return refusal;
}

static void add_drawn_entries(bl_slurm *self, const bl_request *job, bl_entry entry)
{
    const bl_job_names *names = self->site.names;
    bl_claimant claimant = {.user = bl_names_text(&names->users, job->user),
                            .account = bl_names_text(&names->accounts, job->account),
                            .queue = bl_names_text(&names->queues, entry.standing.queue),
                            .reservation = bl_names_text(
                                &names->wishes.texts, entry.batch->submission.wishes->reservation)};
    entry.is_drawn = true;
    for (size_t i = 0; i < self->magnets.count; i++) {
        const bl_outage *magnet = self->magnets.items[i];
        if (magnet->end > self->now && bl_outage_admits(magnet, &claimant))
            add_entry(self, job, entry, magnet->name);
    }
}

/* Adds the job's entries for one partition, or returns why it can have none. */
static const char *try_partition(bl_slurm *self, const bl_request *job, bl_slurm_batch *batch,
                                 uint32_t queue)
{
    bl_entry entry = {
        .batch = batch, .standing.queue = queue, .tier = self->site.queues[queue].priority};
    if (!bl_view_shape_in(self->view, job, queue, &entry.shape))
        return "fitting none of its partitions";
    const char *reservation = own_reservation(self, batch->submission.wishes);
    const char *refusal = bl_books_refusal(self->books, job, queue);
    refusal = refusal ? refusal : add_entry(self, job, entry, reservation);
    if (!refusal && !*reservation && self->magnets.count > 0)
        add_drawn_entries(self, job, entry);
    return refusal;
}

static void open_batch(bl_slurm *self, const bl_request *job, const bl_submission *submission)
{
    bl_time requeued_at = job->arrival - self->rules.requeue_delay;
    bl_slurm_batch batch = {.submission = *submission,
                            .submit = submission->is_requeued ? BL_MAX(requeued_at, job->submit)
                                                              : job->submit,
                            .index = job->index,
                            .listed_at = job->submit,
                            .qos = bl_books_qos_of(self->books, job)};
    const bl_name *choices = submission->wishes->queues;
    const char *refusal = NULL;
    self->new_entries.count = 0;
    for (size_t i = 0; i == 0 || (i < BL_QUEUE_CHOICES_MAX && choices[i]); i++) {
        const char *reason = try_partition(self, job, &batch, choices[i] ? choices[i] : job->queue);
        refusal = refusal ? refusal : reason;
    }
    bl_entry *entries = self->new_entries.items;
    batch.entry_count = self->new_entries.count;
    if (self->failed)
        return;
    if (batch.entry_count == 0) {
        bl_view_refuse(self->view, job, refusal);
        return;
    }
    if (!bl_slurm_check(self, bl_books_submitted(self->books, job, &self->error)))
        return;
    for (size_t i = 0; i < batch.entry_count; i++) {
        entries[i].standing = bl_books_standing(self->books, job, entries[i].standing.queue);
        bl_slurm_prepare_entry(self, job, &entries[i]);
    }
    bl_slurm_check(self, bl_slurm_queue_add(&self->queue, &batch, entries, job, &self->error));
}

static bool is_welcome_in(bl_slurm *self, const bl_slurm_batch *batch, const bl_request *job)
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
static const char *lasting_holder(bl_slurm *self, const bl_slurm_batch *batch)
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
        bl_slurm_batch *batch = self->queue.entries.items[i]->batch;
        const char *reason = bl_batch_size(batch) > 0 ? lasting_holder(self, batch) : NULL;
        if (reason)
            bl_slurm_refuse(self, batch, reason);
    }
    bl_slurm_queue_tidy(&self->queue);
}
