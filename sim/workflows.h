/* Jobs that are worth something only together. A workflow has one curve, against the time from the
 * submission of its first task until all have ended. */
#ifndef BL_SIM_WORKFLOWS_H
#define BL_SIM_WORKFLOWS_H

#include "sim/utility.h"

/* Some of the `points` of all workflows. */
typedef struct bl_point_span {
    size_t first, count;
} bl_point_span;

typedef struct bl_workflow {
    const uint32_t *tasks; /* two or more positions of jobs, in arrival order */
    size_t task_count;
    bl_time submit;
    bl_point_span curve, declared;
    bool is_presumed; /* whether the declared curve was drawn for requests in place of run times */
} bl_workflow;

/* A job's place in a workflow. A policy sees the declared curve times `fraction`, and earlier by
 * `lead`. Both come from requests alone. */
typedef struct bl_task_part {
    const bl_workflow *workflow; /* NULL if the job has a curve of its own, or none */
    double fraction;             /* its part of the processor time that all the tasks request */
    bl_time lead; /* the time from the workflow's submission to its own, and all that must follow */
} bl_task_part;

typedef struct bl_workflows {
    bl_task_part *parts; /* by job */
    bl_workflow *items;
    size_t count;
    uint32_t *tasks;
    BL_VEC(bl_point) points;
} bl_workflows;

/* NULL if the job is in none, or `all` is NULL. */
static inline const bl_workflow *bl_workflow_of(const bl_workflows *all, size_t job)
{
    return all ? all->parts[job].workflow : NULL;
}

/* The task to which results credit the workflow's value: the last to arrive, which unlike the last
 * to end is the same under every policy. */
static inline size_t bl_workflow_bearer(const bl_workflow *workflow)
{
    return workflow->tasks[workflow->task_count - 1];
}

static inline void bl_workflow_curve(const bl_workflows *all, bl_point_span span, bl_curve *curve)
{
    curve->points = all->points.items + span.first;
    curve->count = span.count;
}

#endif
