/* Follows one job through a run, noting after each pass what holds it back. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_WATCH_H
#define BL_APP_QUESTIONS_EXPLAIN_WATCH_H

#include "app/questions/explain/rivals.h"

typedef enum bl_cause {
    BL_CAUSE_INELIGIBLE,
    BL_CAUSE_DEPENDENCY,
    BL_CAUSE_GRANT,
    BL_CAUSE_BEFORE_WINDOW,
    BL_CAUSE_EMBARGO,
    BL_CAUSE_RESOURCE,
    BL_CAUSE_POWER,
    BL_CAUSE_CLEARING,
    BL_CAUSE_OUTAGE,
    BL_CAUSE_RESERVATION,
    BL_CAUSE_LIMIT,
    BL_CAUSE_SHIFT,
    BL_CAUSE_PRIORITY,
    BL_CAUSE_CYCLE,
    BL_CAUSE_BOOT,
    BL_CAUSE_RUNNING, /* a stint that is interrupted, or the last one */
    BL_CAUSES
} bl_cause;

#define BL_CULPRITS_MAX 5

/* A time with one cause. It lasts until the next stretch starts. */
typedef struct bl_stretch {
    bl_time start;
    bl_cause cause;
    uint32_t lacking;  /* the resource, if that is the cause */
    bool in_outage;    /* it lacks the resource while some of its nodes are out of use */
    bool in_doubt;     /* it lacks the resource, but running jobs may not be why */
    const char *limit; /* or the rule of an embargo */
    uint32_t culprits[BL_CULPRITS_MAX];
    size_t culprit_count;
} bl_stretch;

typedef BL_VEC(bl_stretch) bl_stretches;

/* Names one more job, if it is new and there is room. */
void bl_stretch_blame(bl_stretch *stretch, uint32_t job);

/* Appends a stretch, or merges it into an equal one before it. It replaces an empty one. */
bool bl_stretches_add(bl_stretches *stretches, const bl_stretch *next, bl_error *error);

typedef struct bl_watch {
    bl_followed subject;
    bl_stretches stretches;
    bl_policy decider; /* a copy, as a plug-in is unloaded when its run ends */

    struct bl_watched {
        const bl_request *request; /* as it last arrived */
        bl_time promise;           /* its latest reserved start */
        bool is_listed;            /* in `promised` */
    } * jobs;

    BL_VEC(uint32_t) promised; /* all jobs whose reservations stand, and some that have started */
    bool has_promised;         /* in this pass */
    unsigned absences;         /* passes in a row in which it has neither waited nor run */
    bool failed;
    bl_error error;
} bl_watch;

/* Makes the observer to run with. The watch must be freed even if this fails. */
bool bl_watch_init(bl_watch *watch, const bl_followed *subject, bl_observer *observer,
                   bl_error *error);
void bl_watch_free(bl_watch *watch);

#endif
