#include "policies/slurm/preemption.h"

#include <glib.h>
#include <string.h>

static bool qos_preempts(const bl_slurm *self, const bl_entry *entry, const bl_qos *victim,
                         uint32_t victim_priority)
{
    const bl_qos *qos = entry->batch->qos;
    bool outranks = entry->standing.priority > victim_priority;
    if (qos == victim)
        return outranks && (qos->preempts_within || self->rules.preempts_within);
    for (size_t i = 0; i < qos->preempts.count; i++)
        if (victim == &self->site.accounts->qos.items[qos->preempts.items[i]])
            return outranks || !self->rules.preempts_by_priority;
    return false;
}

static bool may_preempt(const bl_slurm *self, const bl_entry *entry, const bl_resident *victim)
{
    if (!victim->job || victim->preempt_mode == BL_PREEMPT_OFF)
        return false;
    if (self->config->preempt_type == BL_PREEMPT_QOS)
        return qos_preempts(self, entry, victim->qos, victim->priority);
    return entry->tier > victim->job->priority &&
           (entry->standing.priority > victim->priority || !self->rules.preempts_by_priority);
}

/* Where no nodes are chosen, cores stand in for them. */
static int32_t size_of(const bl_resident *resident)
{
    return resident->nodes ? resident->nodes : resident->job->shape.cores;
}

static int likelier_victim_first(const void *left, const void *right, void *context)
{
    const bl_slurm *self = context;
    const bl_resident *a = *(bl_resident *const *)left, *b = *(bl_resident *const *)right;
    int by_importance = self->config->preempt_type == BL_PREEMPT_QOS
                            ? BL_COMPARE(a->qos->priority, b->qos->priority)
                            : BL_COMPARE(a->job->priority, b->job->priority);
    int by_rule = self->rules.youngest_first ? BL_COMPARE(b->job->start, a->job->start)
                  : by_importance            ? by_importance
                                             : BL_COMPARE(size_of(a), size_of(b));
    return a->is_suspended != b->is_suspended ? b->is_suspended - a->is_suspended
           : by_rule                          ? by_rule
           : a->id != b->id                   ? BL_COMPARE(a->id, b->id)
                                              : BL_COMPARE(a->job->index, b->job->index);
}

static bool is_toothless(const bl_slurm *self, const bl_entry *entry)
{
    const bl_qos *qos = entry->batch->qos;
    return self->config->preempt_type == BL_PREEMPT_NONE ||
           (self->config->preempt_type == BL_PREEMPT_QOS && qos->preempts.count == 0 &&
            !qos->preempts_within && !self->rules.preempts_within);
}

bool bl_slurm_find_candidates(bl_slurm *self, const bl_entry *entry)
{
    const bl_resident_list *all = &self->residents.all;
    bl_resident_list *victims = &self->victims;
    victims->count = 0;
    if (is_toothless(self, entry) ||
        !bl_slurm_check(self, bl_vec_reserve(victims, all->count, &self->error)))
        return false;
    for (size_t i = 0; i < all->count; i++) {
        bl_resident *resident = all->items[i];
        if (!may_preempt(self, entry, resident) || bl_view_is_over(resident->job))
            continue;
        /* The engine stops no job at the instant of its start. */
        bl_time from = BL_MAX(resident->exempt_until, resident->job->start + 1);
        if (from <= self->now)
            victims->items[victims->count++] = resident;
        else
            bl_slurm_expect_change(self, from);
    }
    g_qsort_with_data(victims->items, (gint)victims->count, sizeof(bl_resident *),
                      likelier_victim_first, self);
    return victims->count > 0;
}

static void stop(bl_slurm *self, const bl_resident *victim)
{
    bl_view_stop(self->view, victim->job, BL_PREEMPTED,
                 victim->preempt_mode == BL_PREEMPT_REQUEUE ? self->now + self->rules.requeue_delay
                                                            : BL_NEVER);
}

static void doom(bl_slurm *self, bl_resident *victim)
{
    if (victim->grace == 0) {
        stop(self, victim);
    } else if (victim->doomed_at == BL_NEVER) {
        victim->doomed_at = self->now + victim->grace;
        self->residents.doomed++;
        bl_residents_move_end(&self->residents, victim, BL_MIN(victim->end, victim->doomed_at));
        bl_view_wake(self->view, victim->doomed_at);
        bl_slurm_expect_change(self, self->now);
    }
}

static void suspend(bl_slurm *self, bl_resident *victim, bl_time until)
{
    if (!victim->is_suspended) {
        bl_books_suspended(self->books, victim->job);
        bl_view_suspend(self->view, victim->job);
        victim->is_suspended = true;
        self->residents.suspended++;
    }
    bl_residents_move_end(&self->residents, victim,
                          BL_MAX(victim->end, until + victim->job->planned));
}

bool bl_slurm_preempt(bl_slurm *self, const bl_entry *entry)
{
    bl_slurm_batch *batch = entry->batch;
    bool only_suspends = true, may_kill = self->now >= batch->preempts_again;
    for (size_t i = 0; i < self->victims.count; i++) {
        if (self->victims.items[i]->preempt_mode == BL_PREEMPT_SUSPEND)
            continue;
        only_suspends = false;
        if (may_kill)
            doom(self, self->victims.items[i]);
    }
    for (size_t i = 0; only_suspends && i < self->victims.count; i++)
        suspend(self, self->victims.items[i], self->now + bl_entry_job(entry)->planned);
    if (only_suspends)
        return true;
    if (may_kill) {
        batch->preempted_in = self->pass;
        batch->preempts_again =
            self->now + (self->config->kill_wait + self->config->message_timeout) * BL_SECOND;
    }
    bl_slurm_expect_change(self, batch->preempts_again);
    return false;
}

bl_time bl_slurm_end_graces(bl_slurm *self)
{
    bl_time next = BL_NEVER;
    for (size_t i = 0; self->residents.doomed > 0 && i < self->residents.all.count; i++) {
        const bl_resident *resident = self->residents.all.items[i];
        if (resident->job && resident->doomed_at <= self->now)
            stop(self, resident);
        else if (resident->job)
            next = BL_MIN(next, resident->doomed_at);
    }
    return next;
}

void bl_slurm_resume(bl_slurm *self)
{
    bl_resident_list *waiting = &self->victims;
    waiting->count = 0;
    for (const bl_request *job = bl_view_suspended(self->view); job; job = bl_view_next(job))
        if (!bl_slurm_check(self, bl_vec_push(waiting, *bl_view_note(job), &self->error)))
            return;
    g_qsort_with_data(waiting->items, (gint)waiting->count, sizeof(bl_resident *),
                      likelier_victim_first, self);
    while (waiting->count > 0) {
        bl_resident *resident = waiting->items[--waiting->count];
        if (!bl_view_try_resume(self->view, resident->job))
            continue;
        resident->is_suspended = false;
        self->residents.suspended--;
        bl_residents_move_end(&self->residents, resident, self->now + resident->job->planned);
        bl_slurm_check(self, bl_books_resumed(self->books, resident->job, &self->error));
        bl_slurm_expect_change(self, self->now);
    }
}

static bool entry_preempts(const bl_slurm *self, const bl_entry *a, const bl_entry *b)
{
    return qos_preempts(self, a, b->batch->qos, b->standing.priority);
}

/* Each entry is compared with the last one of each QOS before it, which has the least priority. */
static bool has_victim_ahead(bl_slurm *self)
{
    const bl_entries *entries = &self->queue.entries;
    bl_entries *last_of_each = &self->reordered;
    last_of_each->count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        bl_entry *entry = entries->items[i];
        size_t own = last_of_each->count;
        for (size_t q = 0; q < last_of_each->count; q++) {
            if (entry_preempts(self, entry, last_of_each->items[q]))
                return true;
            own = last_of_each->items[q]->batch->qos == entry->batch->qos ? q : own;
        }
        last_of_each->items[own] = entry;
        last_of_each->count += own == last_of_each->count;
    }
    return false;
}

/* A job is listed when it is submitted, and the rest of an array anew whenever a task starts. */
static int as_listed(const void *left, const void *right)
{
    const bl_entry *a = *(bl_entry *const *)left, *b = *(bl_entry *const *)right;
    return a->batch->listed_at != b->batch->listed_at
               ? BL_COMPARE(a->batch->listed_at, b->batch->listed_at)
           : a->batch == b->batch && a->tier != b->tier ? BL_COMPARE(b->tier, a->tier)
                                                        : bl_entry_compare_ids(a, b);
}

static int preemptor_first(const void *left, const void *right, void *context)
{
    const bl_entry *a = *(bl_entry *const *)left, *b = *(bl_entry *const *)right;
    return entry_preempts(context, a, b)   ? -1
           : entry_preempts(context, b, a) ? 1
                                           : bl_entry_compare(a, b);
}

/* Tiers are in order already. With QOSs Slurm's comparison is no true order, so its result depends
 * on the method, which is a merge sort of its list of jobs, as GLib's is. */
const bl_entries *bl_slurm_pass_order(bl_slurm *self)
{
    const bl_entries *entries = &self->queue.entries;
    bl_entries *reordered = &self->reordered;
    if (self->config->preempt_type != BL_PREEMPT_QOS ||
        !bl_slurm_check(self, bl_vec_reserve(reordered, entries->count, &self->error)) ||
        !has_victim_ahead(self))
        return entries;
    reordered->count = entries->count;
    memcpy(reordered->items, entries->items, entries->count * sizeof(bl_entry *));
    bl_sort(reordered->items, reordered->count, sizeof(bl_entry *), as_listed);
    g_qsort_with_data(reordered->items, (gint)reordered->count, sizeof(bl_entry *), preemptor_first,
                      self);
    return reordered;
}
