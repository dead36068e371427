/* What a built-in model of a site's scheduler may know and do beyond batchlab/site.h: choose nodes
 * itself, run a job in one of several queues, and turn jobs away. True run times stay out of reach.
 *
 * These calls are not for plug-ins, so they assert where the public ones complain. Each that can
 * run out of memory ends the run as those do. */
#ifndef BL_SIM_SITE_VIEW_H
#define BL_SIM_SITE_VIEW_H

#include "batchlab/predictor.h"
#include "sim/plan/kinds.h"
#include "sim/schedule.h"

/* All of it lasts for the run. */
typedef struct bl_surroundings {
    const bl_machine *machine;
    const bl_queue *queues; /* by the log's queue names */
    const bl_job_names *names;
    const bl_accounts *accounts;   /* may be NULL */
    const bl_time *failed_until;   /* by node; NULL unless nodes fail at random */
    const struct bl_sleep *sleep;  /* NULL without power saving */
    const bl_power_cap *power_cap; /* may be NULL */
} bl_surroundings;

bl_surroundings bl_view_surroundings(const bl_view *view);

/* What a job's owner submitted, beyond its request. */
typedef struct bl_submission {
    const bl_wishes *wishes; /* never NULL */
    bl_resources asked;      /* even on a pool, which ignores all but cores */
    int32_t nodes;           /* likewise; 0 if it names no count */
    bl_extra_list extras;
    bl_name qos, array;
    uint64_t id, task; /* the numbers in an id such as 123_4; 0 where there is none */
    bool is_requeued;
    bool is_timed; /* it joined the queue at a set time, after its submission */
} bl_submission;

bl_submission bl_view_submission(const bl_view *view, const bl_request *job);

/* The job's limit without its time for checkpoints, which a site's limits do not count. */
bl_time bl_view_time_asked(const bl_view *view, const bl_request *job);

/* For `create`: the policy will choose nodes itself, so a job may be laid out in any way that a
 * selector could. With `ignores_node_counts`, a count that is not among a job's wishes is none. A
 * job that names no type of GPU may then get a slice of one. */
void bl_view_choose_nodes(bl_view *view, bool ignores_node_counts);

/* For `create`, if the policy chooses nodes and suspends no job: it may put several jobs on a core
 * where their queue allows that. They run no slower for it. */
void bl_view_oversubscribe(bl_view *view);

/* For `create`: a job that ends by itself keeps its resources for so long, on top of its
 * bl_clearing_time, and only then does the policy hear of it. In between it is "over": stopping it
 * merely cuts that time short, and it must not be suspended. */
void bl_view_set_end_lag(bl_view *view, bl_time lag);
bool bl_view_is_over(const bl_request *job);

/* When a job that the policy is told to be ending did its last work. */
bl_time bl_view_stopped_at(const bl_view *view, const bl_request *job);

/* For `create`: the run takes this predictor, unless the user has chosen one. `config` must last.
 */
bool bl_view_default_predictor(bl_view *view, const bl_predictor *predictor, const void *config,
                               bl_error *error);

/* A pointer that the policy may keep with a job for as long as its request lasts; NULL at first. */
void **bl_view_note(const bl_request *job);

/* The job's shape in a queue. False if it breaks that queue's limits or could never fit there. */
bool bl_view_shape_in(bl_view *view, const bl_request *job, uint32_t queue, bl_shape *shape);

/* Makes that shape, on a cluster, the one of a job that asks for the reservation, or with "" for
 * none. The name must last for the run. */
bool bl_view_aim_shape(bl_view *view, const bl_request *job, uint32_t queue,
                       const char *reservation, bl_shape *shape);

/* It lasts until the next job arrives or one of those two is called. */
const bl_kind *bl_view_kind(const bl_view *view, uint32_t kind);

/* The first time from `from` on at which the power cap, if there is one, has room for a job. */
bl_time bl_view_power_from(bl_view *view, const bl_shape *shape, bl_time duration, bl_time from);

/* For a policy that plans nodes itself, under a cap. The first reserves a job's power (1) or
 * releases it (-1). The second takes a started job's power out of the plan (-1) or puts it back
 * (1), which must be done before anything starts or stops. */
void bl_view_book_power(bl_view *view, const bl_shape *shape, bl_time start, bl_time end, int sign);
void bl_view_count_power_of(bl_view *view, const bl_request *job, int sign);

/* As bl_view_try_start, in a queue and with its shape there. On a cluster the job gets exactly the
 * parcels, or those that the plan chooses if they are NULL. */
bool bl_view_try_start_in(bl_view *view, const bl_request *job, uint32_t queue,
                          const bl_shape *shape, const bl_parcels *parcels);

/* Where a running job is. NULL on a pool. */
const bl_parcels *bl_view_parcels(const bl_view *view, const bl_request *job);

/* Keeps at the front of `victims` as few of them as must go for the plan to fit the job now,
 * sparing the last ones first, and returns how many; 0 if all of them are not enough. */
size_t bl_view_narrow_victims(bl_view *view, const bl_request *job, const bl_request **victims,
                              size_t count);

/* Stops a running job that did not start at this instant, as BL_PREEMPTED or BL_TIMED_OUT. The
 * former arrives again at `requeue_at`; with BL_NEVER, as the latter must have, the job is over. */
void bl_view_stop(bl_view *view, const bl_request *job, bl_fate fate, bl_time requeue_at);

/* Rejects a waiting job during a pass, with no hook hearing of it. `reason` completes "rejected
 * for", and is copied. */
void bl_view_refuse(bl_view *view, const bl_request *job, const char *reason);

/* Lets `explain` and the figures ask the policy for the name of a limit of its own that holds a
 * waiting job, or NULL. The name must last for the run. */
void bl_view_set_holder(bl_view *view, const char *(*holder)(void *state, const bl_request *job));

/* The run time for which the job's user drew its curve, if the curve moves and scales with the run
 * time; 0 if it holds for any. It is the request under `declared=request`. */
bl_time bl_view_presumed_runtime(bl_view *view, const bl_request *job);

#endif
