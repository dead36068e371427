/* Utility curves, and the interface of the models that give each job one. */
#ifndef BL_SIM_UTILITY_H
#define BL_SIM_UTILITY_H

#include "base/catalog.h"
#include "sim/machine.h"
#include "sim/workload.h"

typedef struct bl_point {
    bl_time turnaround;
    double value;
} bl_point;

/* Straight lines join the points, which never rise. The first value holds before the first point
 * and 0 after the last. Two points at one time make a step, and the higher value holds there. */
static inline double bl_curve_value(const bl_point *points, size_t count, bl_time turnaround)
{
    if (count == 0 || turnaround > points[count - 1].turnaround)
        return 0;
    if (turnaround <= points[0].turnaround)
        return points[0].value;
    const bl_point *right = points + 1;
    while (right->turnaround < turnaround)
        right++;
    const bl_point *left = right - 1;
    return right->value + (left->value - right->value) * (double)(right->turnaround - turnaround) /
                              (double)(right->turnaround - left->turnaround);
}

#define BL_CURVE_ROOM 34

/* Curves are made when asked for, not stored: ten million of them would outweigh the jobs. */
typedef struct bl_curve {
    const bl_point *points; /* into `room`, or into the model */
    size_t count;
    bl_time presumed; /* of a declared curve: the run time that it was drawn for, if only assumed */
    bl_point room[BL_CURVE_ROOM];
} bl_curve;

typedef struct bl_utility_context {
    const bl_workload *log; /* before any window, estimate model or load scaling */
    const bl_queue *queues; /* by the log's queue names */
    uint64_t seed;
} bl_utility_context;

typedef struct bl_utility_model {
    bl_component component;
    void *(*create)(const void *config, const bl_utility_context *context, bl_notes *notes,
                    bl_error *error);
    void (*destroy)(void *state);
    /* Called from many threads. `stream` is the index of the job's random streams. */
    void (*curve)(const void *state, const bl_job *logged, uint64_t stream, bl_curve *curve);
    /* Optional, and cheaper: a curve that need only be right at its start and at `turnaround`. */
    void (*curve_for)(const void *state, const bl_job *logged, uint64_t stream, bl_time turnaround,
                      bl_curve *curve);
    /* Optional: the curve that policies see, where that may not be the true one. */
    void (*declare)(const void *state, const bl_job *logged, uint64_t stream, bl_curve *curve);
    /* Optional: whether the job's curve is the user's own, and not drawn. */
    bool (*is_given)(const void *state, const bl_job *logged);
} bl_utility_model;

/* A model at work on one log. */
typedef struct bl_utility {
    const bl_utility_model *model;
    void *state;
    const bl_workload *log;
    bool *exaggerates;   /* by the log's user names; NULL if exaggeration is not studied */
    double claim_factor; /* by which those users multiply their curves for the scheduler */
} bl_utility;

/* A curve is drawn for a job's run time, so a job that never ran at its site has none. A split job
 * earns its value once, with its last piece. */
static inline bool bl_job_has_curve(const bl_job *job)
{
    return !(job->flags & (BL_JOB_NEVER_RAN | BL_JOB_UNFINISHED));
}

/* Declared over true value. */
static inline double bl_utility_claim(const bl_utility *utility, const bl_job *job)
{
    return utility->exaggerates && utility->exaggerates[job->user] ? utility->claim_factor : 1;
}

/* The true curve. */
static inline void bl_utility_curve(const bl_utility *utility, const bl_job *job, bl_curve *curve)
{
    utility->model->curve(utility->state, &utility->log->jobs.items[job->origin],
                          bl_job_stream(job), curve);
}

/* The curve that the job's user hands to the scheduler, before any exaggeration. */
static inline void bl_utility_declare(const bl_utility *utility, const bl_job *logged,
                                      uint64_t stream, bl_curve *curve)
{
    const bl_utility_model *model = utility->model;
    curve->presumed = 0;
    (model->declare ? model->declare : model->curve)(utility->state, logged, stream, curve);
}

/* The job's true value when it ends after `turnaround`, and at best. */
static inline double bl_utility_value(const bl_utility *utility, const bl_job *job,
                                      bl_time turnaround, double *best)
{
    bl_curve curve;
    if (utility->model->curve_for)
        utility->model->curve_for(utility->state, &utility->log->jobs.items[job->origin],
                                  bl_job_stream(job), turnaround, &curve);
    else
        bl_utility_curve(utility, job, &curve);
    *best = curve.count ? curve.points[0].value : 0;
    return bl_curve_value(curve.points, curve.count, turnaround);
}

#endif
