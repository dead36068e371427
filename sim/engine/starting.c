#include "sim/engine/starting.h"

#include "sim/engine/capping.h"
#include "sim/engine/lifecycle.h"
#include "sim/engine/prediction.h"
#include "sim/engine/rates.h"

static bool record_placement(bl_view *engine, const bl_live_job *job)
{
    bl_schedule *schedule = &engine->schedule;
    if (!schedule->placements)
        return true;
    const bl_parcels *parcels = bl_plan_parcels(engine->plan, &job->slot);
    size_t first = schedule->parcels.count;
    if (first + parcels->count > UINT32_MAX)
        return bl_fail(&engine->error,
                       "the jobs lie in more than 2^32 places in all; use a shorter log");
    schedule->placements[job->request.index] =
        (bl_placed){(uint32_t)first, (uint32_t)parcels->count, bl_parcels_nodes(parcels)};
    return bl_parcels_append(&schedule->parcels, parcels, &engine->error);
}

static void begin_attempt(bl_view *engine, bl_live_job *job)
{
    bl_live_move(&engine->live, job, BL_START);
    job->began = engine->now;
    job->ran = 0;
    job->overruns = 0;
    job->due = bl_job_runtime(&engine->setup.jobs[job->request.index], engine->setup.grace) -
               bl_schedule_head_start(&engine->schedule, job->request.index);
    job->planned_work = job->request.planned;
    job->work = 0;
}

static bool begin_work(bl_view *engine, bl_live_job *job)
{
    if (job->was_paused)
        bl_engine_end_pause(engine, job);
    else
        job->began = engine->now;
    if (engine->sleep)
        engine->schedule.boots[job->request.index] = engine->now - job->granted;
    job->request.start = job->work_at = engine->now;
    job->slowdown = 1;
    job->end = engine->rates && job->ran > 0 ? bl_rates_true_end(engine, job)
                                             : engine->now + job->due - job->ran;
    return (!engine->rates || bl_rates_join(engine, job)) &&
           bl_live_expect_end(job, &engine->events, &engine->error) &&
           bl_arrivals_notify(&engine->arrivals, job->request.index, BL_ITS_START, engine->now,
                              &engine->error);
}

/* A suspended job has kept its nodes awake, so it has only to let go of them as such. */
static bool wake_nodes(bl_view *engine, bl_live_job *job)
{
    const bl_parcels *parcels = bl_plan_parcels(engine->plan, &job->slot);
    if (!bl_sleep_take(engine->sleep, parcels, &job->end, &engine->error))
        return false;
    job->awaits_nodes = job->end > engine->now;
    job->request.start = engine->now;
    job->planned_when_granted = job->request.planned;
    return !job->was_paused || bl_sleep_leave(engine->sleep, parcels, &engine->error);
}

bool bl_engine_start(bl_view *engine, bl_live_job *job)
{
    BL_ASSERT(job->slot.start == engine->now);
    if (job->stage == BL_PAUSED)
        bl_live_move(&engine->live, job, BL_RESUME);
    else
        begin_attempt(engine, job);
    bl_engine_count_waiting(engine, job, -1);
    bl_engine_count_running(engine, job, 1);
    job->granted = engine->now;
    job->expected = BL_NEVER;
    return record_placement(engine, job) &&
           (!engine->power || bl_capping_note_start(engine, job)) &&
           (!engine->sleep || wake_nodes(engine, job)) &&
           (job->awaits_nodes ? bl_live_expect_end(job, &engine->events, &engine->error)
                              : begin_work(engine, job));
}

static void move_planned_end(bl_view *engine, bl_live_job *job)
{
    engine->plan->type->move_end(engine->plan, &job->request, &job->slot,
                                 job->request.start + job->request.planned);
    engine->schedule.disturbances++;
}

/* Whether nothing is reserved where the job would be, between its planned end and `end`. */
static bool has_room_until(bl_view *engine, const bl_live_job *job, bl_time end)
{
    bl_request rest = job->request;
    rest.planned = end - job->slot.end;
    bl_terms terms = {job->slot.end, job->slot.end,
                      .pinned = bl_plan_parcels(engine->plan, &job->slot)};
    return rest.planned <= 0 ||
           (!engine->setup.power_cap &&
            engine->plan->type->earliest(engine->plan, &rest, &terms) != BL_NEVER);
}

/* As in Slurm, the planned end moves only now, so a boot can make a reservation late. */
bool bl_engine_await_nodes(bl_view *engine, bl_live_job *job)
{
    job->awaits_nodes = job->end > engine->now;
    job->request.start = engine->now;
    job->request.planned = job->planned_when_granted + job->end - engine->now;
    job->expected = BL_NEVER;
    engine->harmless_disturbances +=
        has_room_until(engine, job, engine->now + job->request.planned);
    move_planned_end(engine, job);
    return job->awaits_nodes ? bl_live_expect_end(job, &engine->events, &engine->error)
                             : begin_work(engine, job);
}

/* Nodes that draw more than the job's rating even on an idle machine are what it will always get.
 */
static bool fail_to_start(bl_view *engine, bl_live_job *job)
{
    if (engine->power && engine->power->refused > job->least_power &&
        engine->live.in[BL_RUNNING].count == 0) {
        job->least_power = engine->power->refused;
        engine->failed = engine->failed || !bl_capping_watch(engine, job);
    }
    return false;
}

bool bl_engine_try_start(bl_view *engine, bl_live_job *job, const bl_parcels *pinned)
{
    bl_plan *plan = engine->plan;
    if (job->request.shape.cores > bl_plan_free_cores(plan) || bl_engine_holder(engine, job))
        return false;
    bl_terms terms = {.latest = engine->now, .pinned = pinned, .starts = true};
    if (!plan->type->reserve(plan, &job->request, &terms, &job->slot))
        return fail_to_start(engine, job);
    engine->failed = engine->failed || !bl_engine_start(engine, job); /* a selector may fail */
    return true;
}

bool bl_engine_extend(bl_view *engine, bl_live_job *job)
{
    bl_request *request = &job->request;
    bool stretches = engine->rates && engine->setup.interference->stretches_limits;
    double done =
        stretches ? bl_live_work(job, engine->now) : (double)(job->ran + request->planned);
    while (done >= (double)job->planned_work)
        if (!bl_correct_prediction(engine, job))
            return false;
    request->planned =
        stretches ? request->planned + bl_live_time_for(job, (double)job->planned_work - done)
                  : job->planned_work - job->ran;
    move_planned_end(engine, job);
    return bl_live_expect_end(job, &engine->events, &engine->error);
}
