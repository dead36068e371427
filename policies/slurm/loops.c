#include "policies/slurm/loops.h"

#include "policies/backfill/wait_queue.h"
#include "policies/slurm/preemption.h"

/* The most jobs of the group that backfill tries; 0 for all. Slurm drops the cap on a user if there
 * is one on an association. */
static int64_t cap_on(const bl_slurm_config *config, bl_slurm_group group)
{
    return group == BL_OF_PARTITION     ? config->bf_max_job_part
           : group == BL_OF_USER        ? (config->bf_max_job_assoc ? 0 : config->bf_max_job_user)
           : group == BL_OF_ASSOCIATION ? config->bf_max_job_assoc
                                        : config->bf_max_job_user_part;
}

static bool has_caps(const bl_slurm_config *config)
{
    for (bl_slurm_group group = 0; group < BL_SLURM_GROUPS; group++)
        if (cap_on(config, group) > 0)
            return true;
    return false;
}

/* Groups that nothing asks about all share the count at 0. */
static void name_groups(bl_slurm *self, const bl_request *job, bl_entry *entry)
{
    const uint32_t keys[BL_SLURM_GROUPS][3] = {
        {BL_OF_PARTITION, entry->standing.queue, 0},
        {BL_OF_USER, job->user, 0},
        {BL_OF_ASSOCIATION, job->user, job->account},
        {BL_OF_USER_IN_PARTITION, job->user, entry->standing.queue},
    };
    for (bl_slurm_group group = 0; group < BL_SLURM_GROUPS; group++)
        if (group == BL_OF_PARTITION || cap_on(self->config, group) > 0)
            bl_slurm_check(self, bl_names_intern(&self->group_keys, (const char *)keys[group],
                                                 sizeof keys[group], &entry->groups[group],
                                                 &self->error));
    if (!self->failed)
        bl_slurm_check(
            self, bl_vec_extend(&self->counts, bl_names_count(&self->group_keys), &self->error));
}

/* Slurm plans for no longer than the partition allows. It takes a job that never reserves to be
 * gone within a minute if need be, since such jobs are there to be preempted. */
void bl_slurm_prepare_entry(bl_slurm *self, const bl_request *job, bl_entry *entry)
{
    bl_time longest =
        entry->batch->qos->never_reserves && self->config->preempt_type != BL_PREEMPT_NONE
            ? BL_MINUTE
            : bl_slurm_partition(self, entry)->max_walltime;
    bl_time for_checkpoints = job->limit - bl_view_time_asked(self->view, job);
    entry->duration = longest > 0 ? BL_MIN(job->planned, longest + for_checkpoints) : job->planned;
    entry->may_be_held = has_caps(self->config) || job->limit_class || entry->standing.rules ||
                         entry->batch->submission.extras.count > 0;
    name_groups(self, job, entry);
}

static bl_pass_count *count_of(bl_slurm *self, const bl_entry *entry, bl_slurm_group group)
{
    bl_pass_count *count = &self->counts.items[entry->groups[group]];
    if (count->pass != self->pass)
        *count = (bl_pass_count){.pass = self->pass};
    return count;
}

/* How many more a cap allows, where 0 is no cap. */
static int64_t room_under(int64_t cap, int64_t count)
{
    return cap > 0 ? BL_MAX(cap - count, 0) : INT64_MAX;
}

static bool is_held_by_books(bl_slurm *self, const bl_entry *entry)
{
    return bl_books_holder(self->books, bl_entry_job(entry), &entry->standing, NULL);
}

/* Whether the job is old and important enough to keep others waiting. */
static bool carries_weight(bl_slurm *self, const bl_entry *entry)
{
    bl_time of_age = bl_entry_job(entry)->arrival + self->config->bf_min_age_reserve * BL_SECOND;
    if (of_age > self->now) {
        bl_slurm_expect_change(self, of_age);
        return false;
    }
    uint32_t own = entry->batch->qos->reserve_threshold;
    return entry->standing.priority >= (own ? own : self->config->bf_min_prio_reserve);
}

/* Once a task of an array has got nowhere, both loops skip the tasks that follow it. */
typedef struct array_run {
    bl_name array;
    uint32_t queue;
    bool is_drawn, is_stuck;
    int64_t reserved;
} array_run;

static bool is_in_stuck_array(array_run *run, const bl_entry *entry)
{
    bl_name array = entry->batch->submission.array;
    if (array && (array != run->array || entry->standing.queue != run->queue ||
                  entry->is_drawn != run->is_drawn))
        *run = (array_run){
            .array = array, .queue = entry->standing.queue, .is_drawn = entry->is_drawn};
    return array && run->is_stuck;
}

/* Notes that an entry's next job has got nowhere, and returns how many jobs share its fate and yet
 * count as tried. */
static int64_t give_up(array_run *run, const bl_entry *entry, size_t already_tried)
{
    if (!entry->batch->submission.array)
        return (int64_t)(bl_batch_size(entry->batch) - already_tried);
    run->is_stuck = true;
    return 1;
}

/* A job that has just taken victims is not tried in its other partitions. */
static bool is_skipped(const bl_slurm *self, array_run *run, const bl_entry *entry)
{
    return is_in_stuck_array(run, entry) || entry->batch->preempted_in == self->pass;
}

static void begin_pass(bl_slurm *self, bool is_backfill)
{
    self->pass++;
    if (self->planner->type->begin_pass)
        self->planner->type->begin_pass(self->planner, is_backfill);
}

static void end_pass(bl_slurm *self)
{
    if (self->planner->type->end_pass)
        self->planner->type->end_pass(self->planner);
    bl_slurm_queue_tidy(&self->queue);
}

typedef struct main_pass {
    int64_t depth, started;
    bool is_over;
    array_run run;
} main_pass;

static bl_verdict try_in_main_loop(bl_slurm *self, main_pass *pass, bl_entry *entry)
{
    const bl_request *job = bl_entry_job(entry);
    if (bl_is_held(self->view, job))
        return BL_PASSED_OVER;
    if (is_held_by_books(self, entry))
        return BL_FORBIDDEN;
    if (bl_slurm_lacks_licences(self, entry)) {
        pass->is_over = self->config->bf_licenses;
        return BL_PASSED_OVER;
    }
    bl_slurm_try attempt = {entry, job, job->planned, .may_start = true};
    bl_verdict verdict = self->planner->type->start(self->planner, &attempt);
    /* Slurm has no such cap. We treat power as a licence that is planned, so that the jobs of other
     * partitions cannot keep taking it. */
    if (verdict == BL_NEEDS_POWER && bl_slurm_power_from(self, &attempt) != BL_NEVER &&
        carries_weight(self, entry))
        pass->is_over = true;
    return verdict;
}

static void visit_in_main_loop(bl_slurm *self, main_pass *pass, bl_entry *entry)
{
    const bl_slurm_config *config = self->config;
    bl_pass_count *partition = count_of(self, entry, BL_OF_PARTITION);
    int64_t room;
    while (!pass->is_over && bl_entry_job(entry) &&
           (room = room_under(config->partition_job_depth, partition->tried)) > 0) {
        bool is_shut_out = partition->closed && !entry->has_reservation;
        bl_verdict verdict = is_shut_out ? BL_PASSED_OVER : try_in_main_loop(self, pass, entry);
        int64_t tried = verdict == BL_STARTED ? 1 : give_up(&pass->run, entry, 0);
        tried = entry->is_drawn && verdict == BL_PASSED_OVER ? 0 : tried;
        partition->tried += tried;
        pass->depth -= BL_MIN(tried, room);
        pass->started += verdict == BL_STARTED;
        pass->is_over |= pass->depth <= 0 || self->failed ||
                         room_under(config->sched_max_job_start, pass->started) == 0;
        if (verdict == BL_STARTED)
            continue;
        if ((verdict == BL_MUST_WAIT || (verdict == BL_FORBIDDEN && config->assoc_limit_stop)) &&
            carries_weight(self, entry)) {
            partition->closed |= !entry->has_reservation;
            pass->is_over |= self->planner->type->block(self->planner, entry);
        }
        return;
    }
}

void bl_slurm_main_loop(bl_slurm *self, int64_t depth)
{
    const bl_entries *entries = bl_slurm_pass_order(self);
    main_pass pass = {.depth = depth, .is_over = depth == 0};
    begin_pass(self, false);
    for (size_t i = 0; !pass.is_over && i < entries->count; i++)
        if (!is_skipped(self, &pass.run, entries->items[i]))
            visit_in_main_loop(self, &pass, entries->items[i]);
    end_pass(self);
}

typedef struct backfill_pass {
    const bl_entries *entries;
    int64_t tries_left, started;
    bool is_over;
    array_run run;
} backfill_pass;

/* How many of the entry's jobs backfill may still try. */
static int64_t tries_for(bl_slurm *self, const bl_entry *entry)
{
    int64_t tries = (int64_t)bl_batch_size(entry->batch);
    if (!entry->may_be_held)
        return tries;
    for (bl_slurm_group group = 0; tries > 0 && group < BL_SLURM_GROUPS; group++)
        if (cap_on(self->config, group) > 0)
            tries =
                BL_MIN(tries, cap_on(self->config, group) - count_of(self, entry, group)->tried);
    return tries <= 0 || bl_is_held(self->view, bl_entry_job(entry)) ||
                   is_held_by_books(self, entry) ||
                   (!self->config->bf_licenses && bl_slurm_lacks_licences(self, entry))
               ? 0
               : tries;
}

static bl_slurm_try attempt_of(bl_entry *entry, size_t place)
{
    const bl_slurm_batch *batch = entry->batch;
    return (bl_slurm_try){entry, batch->jobs.items[batch->first + place], entry->duration,
                          .may_start = place == 0};
}

static bl_verdict try_in_backfill(bl_slurm *self, bl_entry *entry, size_t place)
{
    bl_pass_count *partition = count_of(self, entry, BL_OF_PARTITION);
    bl_slurm_batch *batch = entry->batch;
    bl_slurm_try attempt = attempt_of(entry, place);
    bool has_had_one =
        self->config->bf_one_resv_per_job && batch->reserved_in == self->pass && place == 0;
    attempt.may_wait = !has_had_one && !entry->is_drawn && carries_weight(self, entry) &&
                       room_under(self->config->bf_job_part_count_reserve, partition->reserved) > 0;
    attempt.may_reserve = attempt.may_wait && !batch->qos->never_reserves;
    bl_verdict verdict = self->planner->type->backfill(self->planner, &attempt);
    if (verdict == BL_RESERVED) {
        partition->reserved++;
        batch->reserved_in = self->pass;
    }
    return verdict;
}

static void visit_in_backfill(bl_slurm *self, backfill_pass *pass, bl_entry *entry)
{
    bool is_array = entry->batch->submission.array;
    size_t reserved = 0;
    for (int64_t room; !pass->is_over && reserved < bl_batch_size(entry->batch) &&
                       (room = tries_for(self, entry)) > 0;) {
        bl_verdict verdict = try_in_backfill(self, entry, reserved);
        reserved += verdict == BL_RESERVED;
        pass->run.reserved += is_array && verdict == BL_RESERVED;
        bool goes_on = verdict == BL_STARTED ||
                       (verdict == BL_RESERVED &&
                        (!is_array || pass->run.reserved < self->config->bf_max_job_array_resv));
        int64_t tried = goes_on ? 1 : give_up(&pass->run, entry, reserved);
        tried = entry->is_drawn ? 0 : BL_MIN(tried, room);
        for (bl_slurm_group group = 0; group < BL_SLURM_GROUPS; group++)
            count_of(self, entry, group)->tried += tried;
        pass->tries_left -= tried;
        pass->started += verdict == BL_STARTED;
        pass->is_over = pass->tries_left <= 0 || verdict == BL_PLAN_IS_FULL || self->failed ||
                        room_under(self->config->bf_max_job_start, pass->started) == 0;
        if (!goes_on)
            return;
    }
}

/* The first entry from `from` on that the pass might reach and start, or the end of the queue. */
static size_t next_hope(bl_slurm *self, const backfill_pass *pass, size_t from)
{
    int64_t tries_left = has_caps(self->config) ? INT64_MAX : pass->tries_left;
    for (; from < pass->entries->count && tries_left > 0; from++) {
        bl_entry *entry = pass->entries->items[from];
        int64_t tries = tries_for(self, entry);
        if (tries == 0)
            continue;
        bl_slurm_try attempt = attempt_of(entry, 0);
        if (self->planner->type->might_start(self->planner, &attempt))
            return from;
        tries_left -= entry->batch->submission.array || entry->is_drawn ? 0 : tries;
    }
    return pass->entries->count;
}

/* A job that reaches its limit keeps its place for the lag. That moves plans, and no hook tells. */
static void expect_overdue_jobs(bl_slurm *self)
{
    const bl_resident_list *all = &self->residents.all;
    for (size_t i = 0; self->config->lag > 0 && i < all->count; i++)
        if (all->items[i]->job && all->items[i]->end > self->now)
            self->backfill_due = BL_MIN(self->backfill_due, all->items[i]->end);
}

/* Reservations matter only to later jobs that could start now, so the pass ends when there is no
 * hope of one. An observer wants to hear of all reservations, though. */
void bl_slurm_backfill_loop(bl_slurm *self)
{
    backfill_pass pass = {bl_slurm_pass_order(self), .tries_left = self->rules.max_job_test};
    bool is_watched = bl_view_is_checked(self->view);
    begin_pass(self, true);
    for (size_t i = 0, hope = 0; !pass.is_over && i < pass.entries->count; i++) {
        if (is_skipped(self, &pass.run, pass.entries->items[i]))
            continue;
        if (!is_watched && (hope = next_hope(self, &pass, BL_MAX(i, hope))) == pass.entries->count)
            break;
        uint64_t gone = self->departures;
        visit_in_backfill(self, &pass, pass.entries->items[i]);
        hope = gone == self->departures ? hope : 0;
    }
    end_pass(self);
    expect_overdue_jobs(self);
}
