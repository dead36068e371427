/* Watches a run without changing it. */
#ifndef BL_SIM_OBSERVER_H
#define BL_SIM_OBSERVER_H

#include "sim/site_view.h"

/* Any function may be NULL. With an observer, bl_view_is_checked is true. */
typedef struct bl_observer {
    void *context;
    /* After each pass; what it finds holds until the next. It may ask the view and its plan. */
    void (*pass)(void *context, bl_view *view);
    /* During a pass: the policy has reserved `start` for a waiting job. */
    void (*promise)(void *context, const bl_request *job, bl_time start);
    /* During a pass: see bl_view_remark_limit. A NULL limit says that none holds the job now. */
    void (*limit)(void *context, const bl_request *job, const char *limit);
} bl_observer;

#endif
