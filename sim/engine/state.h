/* The state of a run, shared by the engine's own files and hidden from everything else. A policy's
 * view is this struct; loop.c explains how the parts work together. */
#ifndef BL_SIM_ENGINE_STATE_H
#define BL_SIM_ENGINE_STATE_H

#include "base/units.h"
#include "sim/engine/arrivals.h"
#include "sim/engine/limiter.h"
#include "sim/engine/live.h"
#include "sim/plan/power.h"
#include "sim/power/sleep.h"
#include "sim/schedule.h"

struct bl_view {
    bl_setup setup;
    const bl_policy *policy;
    const bl_policy *decider; /* the same, unless it passes its calls on; see bl_engine_host */
    void *policy_state;
    const char *(*policy_holder)(void *state, const bl_request *job); /* may be NULL */
    bool hears_ends_late;                                             /* see bl_view_set_end_lag */
    bl_time end_lag;                                                  /* see bl_view_set_end_lag */
    const bl_predictor *predictor; /* NULL if jobs are planned with their limits */
    void *predictor_state;
    void *admission; /* the admission model's state */
    void *opting;    /* and that of the users' choices */
    bl_queue_facts *queue_facts;
    unsigned char *column_verdicts; /* see job_features.c; NULL until a column is asked for */
    size_t verdict_count;
    bl_label feature_text;

    bl_kinds kinds;
    bl_power_plan *power; /* NULL without a cap */
    bl_plan *plan;        /* the engine's way to the plan */
    bl_plan *policy_plan; /* the policy's: the same, or a guard on top of it */
    bl_limiter limiter;
    struct bl_rates *rates; /* NULL without interference */
    void *learned_profiles; /* the model of the kinds' profiles, if they learn */
    bl_sleep *sleep;        /* NULL without power saving */
    bl_schedule schedule;

    bl_time now;
    bl_events events;
    bl_arrivals arrivals;
    bl_live_jobs live;
    bl_time wake;        /* the pass that the policy has asked for, or BL_NEVER */
    bl_time queued_wake; /* the last such time to have been made an event */
    bool is_creating, in_pass, capacity_changed;
    bool is_choosing; /* a guest that selects nodes is at work */
    bool hides_held;  /* the policy knows nothing of limits, so its list leaves out held jobs */

    struct {
        uint64_t drawn;
        bl_time *down_until; /* by node */
    } failures;

    size_t done, reported;
    uint64_t next_order, orders_at_last_pass;
    uint64_t harmless_disturbances; /* boots that ran into no reservation */
    uint64_t changes; /* counts starts, stops and instants, any of which spoils a saved plan */
    int64_t busy_cores;
    uint64_t idle_passes; /* in a row, with jobs waiting and nothing left to happen */

    /* The view's functions return no errors, so the first one waits here until the pass ends. */
    bool failed;
    bl_error error;
};

/* Whether the policy may keep jobs of its own between passes, and so must hear of any that goes. */
static inline bool bl_policy_remembers(const bl_policy *policy)
{
    return policy->create || policy->arrive;
}

/* For the messages that refuse a run to such a policy. */
#define BL_SEE_HOOKS "see \"Limits and cancellations\" in the manual's docs/reference/plug-ins.md"

static inline const bl_limit *bl_engine_holder(const bl_view *engine, const bl_live_job *job)
{
    return job->request.limit_class && job->stage != BL_RUNNING
               ? bl_limiter_holder(&engine->limiter, job->request.limit_class)
               : NULL;
}

/* The kind that the number in a shape stands for. */
static inline const bl_kind *bl_engine_kind(const bl_view *engine, uint32_t number)
{
    return &engine->kinds.kinds
                .items[engine->power ? engine->power->ratings.ratings.items[number].kind : number];
}

/* Sets the kind in the shape of one of the setup's jobs; see bl_kinds_classify_for. */
static inline bool bl_engine_classify(bl_view *engine, const bl_job *job, bl_name queue,
                                      const char *reservation, bl_shape *shape)
{
    return bl_kinds_classify_for(&engine->kinds, job, queue, reservation, &shape->kind,
                                 &engine->error) &&
           (!engine->power || bl_rate(&engine->power->ratings, job, shape, &engine->error));
}

static inline bool bl_engine_is_over_cap(const bl_view *engine, const bl_request *job)
{
    return engine->power &&
           bl_rating_of(engine->power, &job->shape)->amount > engine->setup.power_cap->highest;
}

static inline bl_time bl_engine_origin(const bl_view *engine)
{
    const bl_setup *setup = &engine->setup;
    if (setup->is_branch)
        return setup->begin;
    return setup->job_count > 0 ? BL_MAX(setup->jobs[0].eligible, setup->begin) : 0;
}

#endif
