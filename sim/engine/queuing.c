#include "sim/engine/queuing.h"

#include "sim/engine/capping.h"
#include "sim/engine/lifecycle.h"
#include "sim/engine/prediction.h"
#include "sim/engine/starting.h"
#include "sim/engine/stopping.h"

/* A job that was running when a warm start's window opened goes on at once, whatever the limits. */
static bool takes_over(bl_view *engine, bl_live_job *job)
{
    bl_terms terms = {.latest = engine->now, .starts = true, .is_under_way = true};
    return engine->now == engine->setup.begin &&
           engine->setup.jobs[job->request.index].flags & BL_JOB_UNDER_WAY &&
           engine->plan->type->reserve(engine->plan, &job->request, &terms, &job->slot);
}

void bl_engine_admit(bl_view *engine, bl_live_job *job)
{
    job->engine = engine;
    job->is_over = job->awaits_nodes = job->was_paused = false;
    job->least_power = 0;
    job->note = NULL;
    engine->next_order++;
    bl_live_move(&engine->live, job, BL_ARRIVE);
    bl_engine_count_waiting(engine, job, 1);
}

bool bl_engine_enqueue(bl_view *engine, bl_live_job *job)
{
    const bl_policy *policy = engine->policy;
    bl_error *error = &engine->error;
    const bl_request *request = &job->request;
    bl_engine_admit(engine, job);
    if (engine->predictor && !bl_predict(engine, job))
        return false;
    const bl_observer *observer = engine->setup.observer;
    if (observer && observer->arrive)
        observer->arrive(observer->context, &job->request);
    if (takes_over(engine, job))
        return bl_engine_start(engine, job) &&
               (!policy->inherit ||
                policy->inherit(engine->policy_state, engine, &job->request, error));
    bool has_run = engine->schedule.outcomes[request->index].fate != BL_UNDECIDED;
    /* A branch begins with all of its trunk's jobs, whatever it knows of the cap. */
    if (engine->power && (has_run || !engine->setup.is_branch) &&
        bl_capping_last_start(engine, job) < engine->now) {
        engine->schedule.ended_by_cap += has_run;
        return bl_engine_reject(engine, job, BL_MISSES_POWER);
    }
    if (engine->power && !bl_capping_watch(engine, job))
        return false;
    bl_time patience_ends = bl_engine_patience_ends(engine, request);
    bl_event cancellation = {patience_ends, BL_EVENT_CANCELLATION, request->order, job};
    if (bl_engine_may_be_cancelled(engine, request->index, patience_ends) &&
        !bl_events_add(&engine->events, cancellation, error))
        return false;
    return !policy->arrive || policy->arrive(engine->policy_state, engine, &job->request, error);
}
