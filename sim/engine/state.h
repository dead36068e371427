/* The state of a run, shared by the engine's own files and hidden from everything else. */
#ifndef BL_SIM_ENGINE_STATE_H
#define BL_SIM_ENGINE_STATE_H

#include "base/heap.h"
#include "sim/engine.h"
#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"

typedef enum bl_stage {
    BL_UNUSED,
    BL_WAITING,
    BL_RUNNING
} bl_stage;

/* A job between its arrival and its end. Only these take memory, however long the log is. */
typedef struct bl_live_job {
    bl_request request; /* first, so that a request converts to its live job */
    struct bl_live_job *previous, *next;
    bl_stage stage;
    unsigned overruns; /* how often it has outlived its plan past its limit */
    bl_slot slot;
    bl_time end;      /* the true one, at its present rate */
    bl_time expected; /* its time in the heap of ends; never after its next event */

    /* Work is in milliseconds of running alone. */
    bl_time due, planned_work;
    double work, slowdown; /* done by `work_at`, and since */
    bl_time work_at;
    BL_VEC(bl_harm) harms; /* on each of its nodes */
    bool harm_changed;

    bl_point *curve; /* fetched when a policy first asks */
    size_t curve_count;
} bl_live_job;

typedef struct bl_live_list {
    bl_live_job *first, *last;
    size_t count;
} bl_live_list;

typedef struct bl_arrivals {
    size_t next_job;             /* the first of the log that has not come up */
    bl_time next_time;           /* when it does; BL_NEVER if there is none */
    bl_heap deferred;            /* by time, then job */
    void *admission;             /* the admission model's state */
    bl_dependency *dependencies; /* by predecessor */
    size_t dependency_count;

    struct bl_dependent {
        uint32_t first; /* of the dependencies that it is the predecessor in */
        uint32_t unmet;
        bool is_dependent;
        bl_time ready;
    } * dependents; /* by job; NULL without dependencies */
} bl_arrivals;

typedef struct bl_rates bl_rates;

struct bl_view {
    bl_setup setup;
    const bl_policy *policy;
    void *policy_state;
    const bl_predictor *predictor; /* NULL if jobs are planned with their limits */
    char *predictor_memory;
    bl_kinds kinds;
    bl_plan *plan;
    bl_schedule schedule;

    bl_time now, wake;
    bool in_pass, capacity_changed;
    bl_arrivals arrivals;
    bl_heap reopenings; /* the ends of outages */
    bl_rates *rates;    /* NULL without interference */

    struct {
        bl_time next;
        int32_t node;
        uint64_t drawn;
        bl_time *down_until; /* by node */
    } failures;

    size_t done, reported;
    uint64_t next_order, orders_at_last_pass;
    int64_t busy_cores;
    uint64_t idle_passes; /* in a row, with jobs waiting and nothing left to happen */
    bl_heap ends;         /* each running job's true or planned end, whichever is first */
    bl_live_list waiting, running;
    bl_live_job *unused;
    BL_VEC(bl_live_job *) blocks; /* the memory behind all live jobs */

    /* The view's functions return no errors, so the first one waits here until the pass ends. */
    bool failed;
    bl_error error;
};

/* The life of a job (lifecycle.c). Failures go to engine->error. */
bool bl_engine_submit(bl_view *engine, uint32_t index);
bool bl_engine_start(bl_view *engine, bl_live_job *job); /* its slot is reserved */
bool bl_engine_finish(bl_view *engine, bl_live_job *job);
bool bl_engine_extend(bl_view *engine, bl_live_job *job);
bool bl_engine_interrupt(bl_view *engine, bl_live_job *job, bl_fate cause);
bool bl_engine_expect(bl_view *engine, bl_live_job *job); /* after its end has moved */
void bl_engine_free_jobs(bl_view *engine);

/* Which job arrives when (arrivals.c). */
bool bl_arrivals_init(bl_view *engine, bl_error *error);
void bl_arrivals_free(bl_view *engine);
bl_time bl_arrivals_next(bl_view *engine);
uint32_t bl_arrivals_take(bl_view *engine);
bool bl_arrivals_defer(bl_view *engine, uint32_t index, bl_time time);
bool bl_arrivals_follow(bl_view *engine, uint32_t arrived); /* the jobs sent after this one */
bool bl_arrivals_release(bl_view *engine, uint32_t done);   /* the jobs that waited for this one */

/* Interference (rates.c). Rates are updated once for each instant, after its pass. */
bool bl_rates_init(bl_view *engine, bl_error *error);
void bl_rates_free(bl_view *engine);
bool bl_rates_join(bl_view *engine, bl_live_job *job);
void bl_rates_leave(bl_view *engine, const bl_live_job *job);
bool bl_rates_update(bl_view *engine);

/* Node failures (failures.c). */
bool bl_failures_init(bl_view *engine, bl_error *error);
bool bl_failures_strike(bl_view *engine);

/* Fails the run with "policy P at time T: job J `complaint`". */
void bl_engine_blame_policy(bl_view *engine, const bl_request *job, const char *complaint);

static inline bl_time bl_live_next_event(const bl_live_job *job)
{
    return BL_MIN(job->end, job->slot.end);
}

static inline double bl_live_work(const bl_live_job *job, bl_time now)
{
    return job->work + (double)(now - job->work_at) / job->slowdown;
}

/* Rounded up to a millisecond, though not on account of a rounding error. */
static inline bl_time bl_live_time_for(const bl_live_job *job, double work)
{
    double time = work * job->slowdown - 1e-4;
    return time > 0 ? (bl_time)time + 1 : 1;
}

#endif
