/* Backfilling delays no job that the policy guarantees. A job that is cancelled as it waits counts
 * as starting then, for no time: it too must have left the queue by the time it was due. */
#include "base/radix.h"
#include "base/units.h"
#include "sim/check/levels.h"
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
            outcome->end > BL_MAX(outcome->arrival + bl_embargo_of(setup, i), setup->begin) &&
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

/* Follows the schedule from one oldest waiting job to the next. */
typedef struct replay {
    const bl_setup *setup;
    const bl_schedule *schedule;
    /* Each has all the jobs that ran, in order of time and then of age. */
    timed_job *starts, *ends, *planned_ends;
    size_t count, started, ended;
    size_t *places; /* by job: its place in `planned_ends`, counted from the last */
    bl_levels busy; /* at each such place: the cores of running jobs that may last until then */
} replay;

static bool list_jobs(replay *self, bl_error *error)
{
    for (size_t i = 0; i < self->schedule->count; i++) {
        const bl_outcome *outcome = &self->schedule->outcomes[i];
        if (outcome->fate == BL_REJECTED || outcome->end == outcome->start)
            continue;
        self->starts[self->count] = (timed_job){outcome->start, i};
        self->ends[self->count] = (timed_job){outcome->end, i};
        self->planned_ends[self->count++] =
            (timed_job){outcome->start + self->setup->jobs[i].limit, i};
    }
    if (!bl_sort_by_key(self->starts, self->count, sizeof(timed_job), error) ||
        !bl_sort_by_key(self->ends, self->count, sizeof(timed_job), error) ||
        !bl_sort_by_key(self->planned_ends, self->count, sizeof(timed_job), error))
        return false;
    for (size_t i = 0; i < self->count; i++)
        self->places[self->planned_ends[i].job] = self->count - 1 - i;
    return bl_levels_init(&self->busy, self->count, error);
}

static void count_cores(replay *self, size_t job, int64_t sign)
{
    size_t place = self->places[job];
    bl_levels_raise(&self->busy, place, self->count - place, sign * self->setup->jobs[job].cores);
}

/* Brings `busy` to the moment at which `head` becomes the oldest waiting job: older jobs that start
 * then are running, and younger ones have yet to be backfilled. */
static void replay_until(replay *self, bl_time now, size_t head)
{
    for (; self->ended < self->count && self->ends[self->ended].time <= now; self->ended++)
        count_cores(self, self->ends[self->ended].job, -1);
    for (; self->started < self->count; self->started++) {
        timed_job start = self->starts[self->started];
        if (start.time > now || (start.time == now && start.job >= head))
            break;
        count_cores(self, start.job, 1);
    }
}

static bl_time shadow_time(const replay *self, bl_time now, size_t head)
{
    int64_t spare = self->setup->machine->cores - self->setup->jobs[head].cores;
    size_t place = bl_levels_first_over(&self->busy, BL_MAX(spare, 0));
    return place == BL_NO_PLACE ? now : self->planned_ends[self->count - 1 - place].time;
}

static bool check_heads(replay *self, bl_error *error)
{
    const bl_outcome *outcomes = self->schedule->outcomes;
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
        .ends = bl_alloc(schedule->count, sizeof(timed_job), error),
        .planned_ends = bl_alloc(schedule->count, sizeof(timed_job), error),
        .places = bl_alloc(schedule->count, sizeof(size_t), error),
    };
    bool ok = self.starts && self.ends && self.planned_ends && self.places &&
              list_jobs(&self, error) && check_heads(&self, error);
    free(self.starts);
    free(self.ends);
    free(self.planned_ends);
    free(self.places);
    free(self.busy.spans);
    return ok;
}

bool bl_check_guarantee(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    bl_guarantee guarantee = schedule->guarantee;
    if (guarantee == BL_GUARANTEES_NOTHING || setup->machine->sharing == BL_PAIRED ||
        schedule->disturbances > 0 || schedule->limits.count > 0 || schedule->has_underrated)
        return true;
    /* A cap that falls for good may have no slot for a job until others end early. */
    bool all_have_one =
        guarantee == BL_GUARANTEES_ALL &&
        (!setup->power_cap || setup->power_cap->lasting == setup->power_cap->highest);
    if (schedule->promises && !check_promises(setup, schedule, all_have_one, error))
        return false;
    bool is_plain = bl_machine_is_pool(setup->machine) && setup->machine->outages.count == 0 &&
                    setup->machine->extras.count == 0 && !setup->admission && !setup->begin &&
                    !setup->embargoes && setup->clearing == 0 &&
                    !(setup->dependencies && setup->dependencies->count);
    return guarantee != BL_GUARANTEES_OLDEST || !is_plain || check_oldest(setup, schedule, error);
}
