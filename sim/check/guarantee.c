/* Backfilling delays no job that the policy guarantees. A job that is cancelled as it waits counts
 * as starting then, for no time: it too must have left the queue by the time it was due. */
#include "base/units.h"
#include "sim/check/rules.h"

static bool check_start(const bl_setup *setup, const bl_schedule *schedule, size_t job, bl_time due,
                        bl_error *error)
{
    bl_time start = schedule->outcomes[job].start;
    if (start <= due)
        return true;
    bl_error_set(error, "it was due to start by %s s but was delayed until %s s",
                 bl_exact_seconds(due).text, bl_exact_seconds(start).text);
    return bl_check_blame(setup, job, error);
}

static bool check_promises(const bl_setup *setup, const bl_schedule *schedule, bool all_have_one,
                           bl_error *error)
{
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        if (outcome->fate == BL_REJECTED)
            continue;
        if (all_have_one && !(setup->jobs[i].flags & BL_JOB_UNDER_WAY) &&
            outcome->end > BL_MAX(outcome->arrival, setup->begin) &&
            schedule->promises[i] == BL_NEVER) {
            bl_error_set(error, "it never got a reservation");
            return bl_check_blame(setup, i, error);
        }
        if (!check_start(setup, schedule, i, schedule->promises[i], error))
            return false;
    }
    return true;
}

typedef struct timed_job {
    bl_time time;
    size_t job;
} timed_job;

static int compare_timed_jobs(const void *left, const void *right)
{
    const timed_job *a = left, *b = right;
    return a->time != b->time ? BL_COMPARE(a->time, b->time) : BL_COMPARE(a->job, b->job);
}

/* Follows the schedule from one oldest waiting job to the next. */
typedef struct replay {
    const bl_setup *setup;
    const bl_schedule *schedule;
    timed_job *starts; /* of all jobs that ran, in order */
    size_t start_count, started;
    timed_job *running; /* by the latest that each can be planned to end */
    size_t running_count;
} replay;

/* Brings `running` to the moment at which `head` becomes the oldest waiting job: older jobs that
 * start then are running, and younger ones have yet to be backfilled. */
static void replay_until(replay *self, bl_time now, size_t head)
{
    timed_job moment = {now, head};
    for (; self->started < self->start_count &&
           compare_timed_jobs(&self->starts[self->started], &moment) < 0;
         self->started++) {
        timed_job start = self->starts[self->started];
        if (self->schedule->outcomes[start.job].end > now)
            self->running[self->running_count++] =
                (timed_job){start.time + self->setup->jobs[start.job].limit, start.job};
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->running_count; i++)
        if (self->schedule->outcomes[self->running[i].job].end > now)
            self->running[kept++] = self->running[i];
    self->running_count = kept;
    bl_sort(self->running, kept, sizeof *self->running, compare_timed_jobs);
}

static bl_time shadow_time(const replay *self, bl_time now, size_t head)
{
    int64_t spare = self->setup->machine->cores - self->setup->jobs[head].cores;
    for (size_t i = self->running_count; i-- > 0;) {
        spare -= self->setup->jobs[self->running[i].job].cores;
        if (spare < 0)
            return self->running[i].time;
    }
    return now;
}

static bool check_heads(replay *self, bl_error *error)
{
    const bl_outcome *outcomes = self->schedule->outcomes;
    for (size_t i = 0; i < self->schedule->count; i++)
        if (outcomes[i].fate != BL_REJECTED)
            self->starts[self->start_count++] = (timed_job){outcomes[i].start, i};
    bl_sort(self->starts, self->start_count, sizeof *self->starts, compare_timed_jobs);

    bl_time older_started = 0;
    for (size_t head = 0; head < self->schedule->count; head++) {
        if (outcomes[head].fate == BL_REJECTED)
            continue;
        bl_time now = BL_MAX(older_started, outcomes[head].arrival);
        older_started = BL_MAX(older_started, outcomes[head].start);
        if (outcomes[head].start <= now)
            continue;
        replay_until(self, now, head);
        if (!check_start(self->setup, self->schedule, head, shadow_time(self, now, head), error))
            return false;
    }
    return true;
}

/* Works out each head's shadow time afresh instead of trusting what the policy promised. */
static bool check_oldest(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    replay self = {
        .setup = setup,
        .schedule = schedule,
        .starts = bl_alloc(schedule->count, sizeof(timed_job), error),
        .running = bl_alloc(schedule->count, sizeof(timed_job), error),
    };
    bool ok = self.starts && self.running && check_heads(&self, error);
    free(self.starts);
    free(self.running);
    return ok;
}

bool bl_check_guarantee(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    bl_guarantee guarantee = schedule->guarantee;
    if (guarantee == BL_GUARANTEES_NOTHING || setup->machine->sharing == BL_PAIRED ||
        schedule->disturbances > 0 || schedule->limits.count > 0)
        return true;
    if (schedule->promises &&
        !check_promises(setup, schedule, guarantee == BL_GUARANTEES_ALL, error))
        return false;
    bool is_plain = bl_machine_is_pool(setup->machine) && setup->machine->outages.count == 0 &&
                    setup->machine->extras.count == 0 && !setup->admission && !setup->begin &&
                    !(setup->dependencies && setup->dependencies->count);
    return guarantee != BL_GUARANTEES_OLDEST || !is_plain || check_oldest(setup, schedule, error);
}
