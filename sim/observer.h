/* Watches a run without changing it. */
#ifndef BL_SIM_OBSERVER_H
#define BL_SIM_OBSERVER_H

#include "batchlab/policy.h"
#include "sim/obstacle.h"

/* Any function may be NULL. With an observer, bl_view_is_checked is true. */
typedef struct bl_observer {
    void *context;
    /* After each pass; what it finds holds until the next. It may ask the view and its plan, and
     * its list of waiting jobs has the held ones too. */
    void (*pass)(void *context, bl_view *view);
    /* During a pass: the policy has reserved `start` for a waiting job. */
    void (*promise)(void *context, const bl_request *job, bl_time start);
    /* A job joins the queue, perhaps not for the first time. The request's memory lasts as long as
     * the run, but comes to hold another job's once this one has left. */
    void (*arrive)(void *context, const bl_request *job);
} bl_observer;

/* Whether the request is that of a job that waits, runs or is suspended. */
bool bl_request_is_live(const bl_request *job);

/* Whether it is that of a job that waits. */
bool bl_request_is_waiting(const bl_request *job);

/* As bl_view_holder for a waiting job, but it knows the limits that the policy enforces itself. */
const char *bl_view_any_holder(bl_view *view, const bl_request *job);

/* What keeps a waiting job from starting at this instant. */
bl_obstacle bl_view_obstacle(bl_view *view, const bl_request *job);

/* The guarantee and the traits of the policy that really decides, which for `plugin` is the one
 * that it loaded. */
const bl_policy *bl_view_decider(const bl_view *view);

#endif
