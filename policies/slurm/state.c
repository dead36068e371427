#include "policies/slurm/state.h"

static bool is_machine_wide(const bl_slurm *self, const bl_extra *extra)
{
    return self->site.machine->extras.items[extra->resource - BL_FIRST_EXTRA].type->scope ==
           BL_MACHINE_WIDE;
}

static void count_in_use(bl_slurm *self, bl_extra_list extras, int sign)
{
    for (const bl_extra *extra = extras.items; extras.count-- > 0; extra++)
        if (is_machine_wide(self, extra))
            self->in_use[extra->resource - BL_FIRST_EXTRA] += (int64_t)sign * extra->amount;
}

bool bl_slurm_lacks_licences(const bl_slurm *self, const bl_entry *entry)
{
    bl_extra_list extras = entry->batch->submission.extras;
    for (const bl_extra *extra = extras.items; extras.count-- > 0; extra++) {
        uint32_t row = extra->resource - BL_FIRST_EXTRA;
        if (is_machine_wide(self, extra) && (double)(self->in_use[row] + extra->amount) >
                                                self->site.machine->extras.items[row].total)
            return true;
    }
    return false;
}

static bl_preempt_mode mode_of(const bl_slurm *self, const bl_queue *partition, const bl_qos *qos)
{
    int type = self->config->preempt_type;
    bl_preempt_mode mode = type == BL_PREEMPT_QOS ? qos->preempt_mode : partition->preempt_mode;
    if (type == BL_PREEMPT_NONE || (type == BL_PREEMPT_PARTITION_PRIO && !partition->preemptible))
        return BL_PREEMPT_OFF;
    return mode == BL_PREEMPT_DEFAULT || (type == BL_PREEMPT_QOS && mode == BL_PREEMPT_OFF)
               ? self->rules.preempt_mode
               : mode;
}

static bl_time exempt_time(const bl_slurm *self, const bl_qos *own, const bl_qos *of_partition)
{
    const bl_qos *first = own->overrides_queue ? own : of_partition,
                 *second = own->overrides_queue ? of_partition : own;
    return first->preempt_exempt >= 0    ? first->preempt_exempt
           : second->preempt_exempt >= 0 ? second->preempt_exempt
                                         : self->rules.preempt_exempt;
}

/* All that preemption will ask about the job is settled at its start. */
static void describe_as_victim(const bl_slurm *self, const bl_wishes *wishes, bl_resident *resident)
{
    const bl_request *job = resident->job;
    const bl_queue *partition = &self->site.queues[job->queue];
    const bl_qos *qos = resident->qos = bl_books_qos_of(self->books, job);
    bool may_requeue = self->config->job_requeue ? !(wishes->flags & BL_WISH_NO_REQUEUE)
                                                 : wishes->flags & BL_WISH_REQUEUE;
    bl_preempt_mode mode = mode_of(self, partition, qos);
    resident->preempt_mode = mode == BL_PREEMPT_REQUEUE && !may_requeue ? BL_PREEMPT_CANCEL : mode;
    resident->grace = self->config->preempt_type == BL_PREEMPT_QOS ? qos->preempt_grace
                                                                   : partition->preempt_grace;
    resident->exempt_until = job->start;
    if (mode != BL_PREEMPT_SUSPEND)
        resident->exempt_until +=
            exempt_time(self, qos, bl_books_qos_of_queue(self->books, job->queue));
}

void bl_slurm_settle(bl_slurm *self, const bl_request *job, uint32_t priority,
                     const bl_parcels *parcels)
{
    bl_submission submission = bl_view_submission(self->view, job);
    bl_resident described = {
        .job = job,
        .end = job->start + job->planned,
        .has_whole_nodes = parcels && (self->rules.whole_nodes ||
                                       bl_view_kind(self->view, job->shape.kind)->exclusive),
        .keeps_out_other_users = submission.wishes->flags & BL_WISH_OWN_USER ||
                                 self->site.queues[job->queue].one_user_per_node,
        .priority = priority,
        .id = submission.id,
        .doomed_at = BL_NEVER,
    };
    describe_as_victim(self, submission.wishes, &described);
    bl_resident *resident = bl_residents_add(&self->residents, &described, parcels, &self->error);
    if (!bl_slurm_check(self, resident && bl_books_started(self->books, job, &self->error)))
        return;
    if (self->planner->type->count)
        self->planner->type->count(self->planner, resident, 1);
    count_in_use(self, submission.extras, 1);
    bl_slurm_expect_change(self, self->now);
}

void bl_slurm_unsettle(bl_slurm *self, const bl_request *job)
{
    bl_resident *resident = *bl_view_note(job);
    bl_books_ended(self->books, job, resident->is_suspended);
    if (self->planner->type->count)
        self->planner->type->count(self->planner, resident, -1);
    if (self->site.machine->extras.count > 0)
        count_in_use(self, bl_view_submission(self->view, job).extras, -1);
    self->departures++;
    bl_residents_remove(&self->residents, resident);
}

bool bl_slurm_forbids(bl_slurm *self, const bl_slurm_try *attempt, const bl_parcels *parcels)
{
    bl_entry *entry = attempt->entry;
    entry->late_holder =
        parcels ? bl_books_holder(self->books, attempt->job, &entry->standing, parcels) : NULL;
    entry->is_barred = entry->late_holder && bl_books_lasting_holder(self->books, attempt->job,
                                                                     &entry->standing, parcels);
    return entry->late_holder;
}

bl_verdict bl_slurm_start(bl_slurm *self, const bl_slurm_try *attempt, const bl_parcels *parcels)
{
    const bl_entry *entry = attempt->entry;
    if (bl_slurm_forbids(self, attempt, parcels))
        return BL_FORBIDDEN;
    if (!bl_view_try_start_in(self->view, attempt->job, entry->standing.queue, &entry->shape,
                              parcels))
        return parcels && bl_slurm_power_from(self, attempt) > self->now ? BL_NEEDS_POWER
                                                                         : BL_MUST_WAIT;
    if (entry->batch->submission.array)
        entry->batch->listed_at = self->now;
    bl_slurm_queue_remove(&self->queue, entry->batch, attempt->job);
    bl_slurm_settle(self, attempt->job, entry->standing.priority, parcels);
    return BL_STARTED;
}

void bl_slurm_refuse(bl_slurm *self, bl_slurm_batch *batch, const char *reason)
{
    while (bl_batch_size(batch) > 0) {
        const bl_request *job = batch->jobs.items[batch->first];
        bl_books_withdrawn(self->books, job);
        bl_slurm_queue_remove(&self->queue, batch, job);
        bl_view_refuse(self->view, job, reason);
    }
    bl_slurm_expect_change(self, self->now);
}

/* Every pass looks at the clock, so a job whose time has come is seen with no lag. A released job's
 * Eligible is the time of the pass that found it, unless a submission made Slurm look sooner. */
bl_time bl_slurm_noticed_at(const bl_slurm *self, const bl_request *job)
{
    if (self->rules.submit_lag == 0)
        return job->arrival;
    bl_submission submission = bl_view_submission(self->view, job);
    bool lags = !submission.is_timed ||
                (submission.wishes->flags & BL_WISH_HOLD && job->arrival == self->last_submission);
    return job->arrival + (lags ? self->rules.submit_lag : 0);
}
