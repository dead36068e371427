/* Live jobs: those between their arrival and their end. Only they take memory in the engine,
 * however long the log is. Each is in one stage and, unless it is leaving, in that stage's list:
 *
 *                    ARRIVE             START              STOP
 *              GONE -------> WAITING ----------> RUNNING --------> LEAVING ---> GONE
 *                               |                 |    ^             ^    DEPART
 *                               |         SUSPEND v    | RESUME      |
 *                               |                 PAUSED ------------+ STOP
 *                               +------------------------------------+ CANCEL
 *
 * A job is LEAVING only while the policy is told of it, so that its request is still good then. A
 * job that is interrupted departs, and arrives again as a new live job.
 *
 * A job that is given sleeping nodes is RUNNING at once, to the plan and the policy. To the
 * schedule it goes on waiting until they are up, and its `start` moves to then.
 *
 * One whose resources stay taken after it has departed goes on from GONE to CLEARING (LINGER), and
 * back when they come free (CLEAR). To a policy it is gone all that time. */
#ifndef BL_SIM_ENGINE_LIVE_H
#define BL_SIM_ENGINE_LIVE_H

#include "batchlab/policy.h"
#include "sim/engine/events.h"
#include "sim/profiles.h"
#include "sim/utility.h"

typedef enum bl_stage {
    BL_GONE,
    BL_CLEARING,
    BL_WAITING,
    BL_RUNNING,
    BL_PAUSED,
    BL_LEAVING,
    BL_STAGES
} bl_stage;

typedef enum bl_transition {
    BL_ARRIVE,
    BL_START,
    BL_SUSPEND,
    BL_RESUME,
    BL_STOP,
    BL_CANCEL,
    BL_DEPART,
    BL_LINGER,
    BL_CLEAR,
} bl_transition;

typedef struct bl_live_job {
    bl_request request; /* first, so that a request converts to its live job */
    struct bl_live_job *previous, *next;
    bl_view *engine;
    bl_stage stage;
    unsigned overruns;   /* how often it has outlived its plan past its limit */
    bool is_over;        /* it has ended, but its resources stay taken until `end` */
    bool is_shifted;     /* see bl_view_mark_shifted */
    bool awaits_nodes;   /* it is RUNNING, but its work begins only at `end`, when they are up */
    bool was_paused;     /* in this attempt */
    int32_t least_power; /* what it was found to draw on an idle machine, if over its rating */
    void *note;          /* see bl_view_note */
    bl_slot slot;
    bl_time end;      /* the true one, at its present rate */
    bl_time expected; /* the time of its event in the queue; never after its true or planned end */
    bl_time began;    /* its first start; `request.start` is its latest */
    bl_time ran;      /* on the machine, before its latest start */
    bl_time granted;  /* when it was last given its nodes */
    bl_time planned_when_granted;

    /* Work is in milliseconds of running alone. */
    bl_time due, planned_work;
    double work, slowdown; /* done by `work_at`, and since */
    bl_time work_at;
    BL_VEC(bl_harm) harms; /* on each of its nodes */
    bool harm_changed;
    size_t storage_client; /* its position among them plus 1; 0 if it is none */

    /* What profiles learn from: its latest stint, and the work that it had done before that. */
    struct {
        bl_time since;
        double work;
        BL_VEC(bl_exposure) exposures; /* summed over its nodes and the time, until it ends */
    } watch;

    bl_point *curve; /* fetched when a policy first asks */
    size_t curve_count;
    bl_time presumed; /* see bl_curve */
} bl_live_job;

typedef struct bl_live_list {
    bl_live_job *first, *last;
    size_t count;
} bl_live_list;

/* All zeros is an empty one. */
typedef struct bl_live_jobs {
    bl_live_list in[BL_STAGES]; /* each in the order in which its jobs entered the stage */
    /* The memory behind them all. It is reused but not freed until the run is over, so that a
     * policy that keeps a request too long can be told so instead of crashing. */
    BL_VEC(bl_live_job *) blocks;
} bl_live_jobs;

/* A job that is GONE, ready to be filled in and to arrive; NULL with an error. */
bl_live_job *bl_live_spare(bl_live_jobs *jobs, bl_error *error);
void bl_live_free(bl_live_jobs *jobs);

static inline void bl_live_append(bl_live_list *list, bl_live_job *job)
{
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    list->count++;
}

static inline void bl_live_take_out(bl_live_list *list, bl_live_job *job)
{
    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    list->count--;
}

/* The job must be in a stage that the transition leads from. */
static inline void bl_live_move(bl_live_jobs *jobs, bl_live_job *job, bl_transition transition)
{
    static const struct {
        unsigned from; /* a bit for each stage */
        bl_stage to;
    } transitions[] = {
        [BL_ARRIVE] = {1 << BL_GONE, BL_WAITING},
        [BL_START] = {1 << BL_WAITING, BL_RUNNING},
        [BL_SUSPEND] = {1 << BL_RUNNING, BL_PAUSED},
        [BL_RESUME] = {1 << BL_PAUSED, BL_RUNNING},
        [BL_STOP] = {1 << BL_RUNNING | 1 << BL_PAUSED, BL_LEAVING},
        [BL_CANCEL] = {1 << BL_WAITING, BL_LEAVING},
        [BL_DEPART] = {1 << BL_LEAVING, BL_GONE},
        [BL_LINGER] = {1 << BL_GONE, BL_CLEARING},
        [BL_CLEAR] = {1 << BL_CLEARING, BL_GONE},
    };

    BL_ASSERT(transitions[transition].from >> job->stage & 1);
    if (transition != BL_DEPART)
        bl_live_take_out(&jobs->in[job->stage], job);
    job->stage = transitions[transition].to;
    if (job->stage != BL_LEAVING)
        bl_live_append(&jobs->in[job->stage], job);
    else
        job->next = NULL;
    if (job->stage == BL_GONE && job->curve) {
        free(job->curve);
        job->curve = NULL;
    }
}

/* The live job of a request or of a copy of one; NULL if it is made up or its job has gone. */
static inline bl_live_job *bl_live_of(const bl_request *request)
{
    bl_live_job *job = request ? request->handle : NULL;
    return job && job->stage > BL_CLEARING && job->request.order == request->order ? job : NULL;
}

/* Makes sure that an event comes no later than the running job's true or planned end. One that
 * comes too early, because an end has moved later, is put right when it comes up. */
static inline bool bl_live_expect_end(bl_live_job *job, bl_events *events, bl_error *error)
{
    bl_time next = BL_MIN(job->end, job->slot.end);
    if (next >= job->expected)
        return true;
    job->expected = next;
    bl_event_type type = job->awaits_nodes ? BL_EVENT_BOOT : BL_EVENT_END;
    return bl_events_add(events, (bl_event){next, type, job->request.order, job}, error);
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
