/* Everything that one run needs. A run borrows it and changes none of it. A branch has other
 * jobs, so sim/engine/branch.c must replace or drop all that goes by the run's jobs. */
#ifndef BL_SIM_SETUP_H
#define BL_SIM_SETUP_H

#include "base/progress.h"
#include "base/spec.h"
#include "batchlab/policy.h"
#include "sim/accounts.h"
#include "sim/admission.h"
#include "sim/checkpoints.h"
#include "sim/embargo.h"
#include "sim/estimates.h"
#include "sim/interference.h"
#include "sim/limits.h"
#include "sim/machine.h"
#include "sim/observer.h"
#include "sim/opting.h"
#include "sim/power/power_cap.h"
#include "sim/power/signals.h"
#include "sim/selection.h"
#include "sim/utility.h"
#include "sim/workflows.h"
#include "sim/workload.h"

typedef enum bl_milestone {
    BL_ITS_END,
    BL_ITS_ARRIVAL, /* only with feedback */
    BL_ITS_START,   /* the first; or its end, if it never starts */
} bl_milestone;

/* Job `job` joins the queue no sooner than `think` after job `after` has come so far. There is no
 * circle of them. */
typedef struct bl_dependency {
    uint32_t job, after;
    bl_time think;
    bl_milestone awaits;
} bl_dependency;

typedef BL_VEC(bl_dependency) bl_dependencies;

struct bl_schedule;
struct bl_stint;

/* When the schedule let the job go, as far as this dependency is concerned. */
bl_time bl_dependency_met(const bl_dependency *dependency, const struct bl_schedule *schedule);

/* Nodes fail at random. Their jobs lose the work that no checkpoint holds, and are queued again. */
typedef struct bl_failures {
    bl_time mtbf; /* of one node; 0 for no failures */
    bl_time repair;
    int64_t retries; /* a job that is hit more often than this is killed */
} bl_failures;

typedef struct bl_setup {
    const bl_job *jobs; /* in arrival order */
    size_t job_count;
    const bl_job *logged; /* the log's own, by `origin`; if NULL, `jobs` stand for them */
    const bl_job_names *names;
    const bl_workload *log; /* for its further columns; may be NULL */
    const bl_machine *machine;
    const bl_queue *queues;              /* by the jobs' queue names */
    const bl_demands *demands;           /* may be NULL: then no job needs an extra resource */
    const bl_limits *limits;             /* may be NULL */
    const bl_embargo *embargoes;         /* by job; may be NULL */
    const bl_spec *policy;               /* of a bl_policy */
    const bl_spec *predictor;            /* of a bl_predictor; may be NULL */
    const bl_confidence *confidences;    /* by the jobs' `origin`; may be NULL */
    const bl_utility *utility;           /* may be NULL: then no job has a value */
    const bl_workflows *workflows;       /* may be NULL */
    const bl_admission *admission;       /* may be NULL */
    const bl_dependencies *dependencies; /* may be NULL */
    const bl_interference *interference; /* may be NULL; needs a cluster */
    const bl_opting *opting;             /* likewise */
    const bl_power_cap *power_cap;       /* may be NULL; needs a cluster */
    bl_selection selection;
    const bl_spec *selector;     /* of a bl_selection_way; only for BL_AS_CHOSEN */
    bl_failures failures;        /* needs a cluster */
    bl_checkpoints checkpoints;  /* the jobs' times allow for them already */
    const bl_accounts *accounts; /* may be NULL */
    bl_signal signals[BL_SIGNAL_KINDS];
    const bl_observer *observer; /* may be NULL */
    bl_time begin; /* for a warm start: jobs that arrived before this join the queue then, as old as
                      they are */
    bl_time grace; /* how long a job may run past its limit */
    double clearing; /* see bl_clearing_time */
    uint64_t seed;
    bool feedback; /* dependencies replace a job's own time, and it is submitted as it arrives */
    /* Its jobs are put in place by sim/engine/branch.c, and `begin` is the origin of their run. */
    bool is_branch;
    bool checked; /* keep what bl_check needs */
    bool guarded; /* catch misuse of the plan even by a built-in policy */
    /* If not 0, the run may stop once the job before this position has ended for good. The
     * schedule then holds only for the jobs that have. */
    size_t stops_after;
    const bl_progress *progress; /* hears the fraction of jobs that are done; may be NULL */
} bl_setup;

static inline bl_time bl_embargo_of(const bl_setup *setup, size_t job)
{
    return setup->embargoes ? setup->embargoes[job].length : 0;
}

/* For how long the resources of a job that ran for so long, and was not interrupted, stay taken
 * after its end. That is how a site loses the processor time that it cannot use. */
static inline bl_time bl_clearing_time(const bl_setup *setup, bl_time ran)
{
    return (bl_time)((double)ran * setup->clearing + 0.5);
}

static inline bool bl_job_is_exclusive_in(const bl_setup *setup, const bl_job *job, bl_name queue)
{
    return setup->machine->sharing == BL_EXCLUSIVE || setup->queues[queue].exclusive ||
           job->flags & BL_JOB_EXCLUSIVE;
}

/* Whether the stint had whole nodes: as its job or queue demands, or as its user chose in the run.
 */
bool bl_stint_is_exclusive(const bl_setup *setup, const struct bl_schedule *schedule,
                           const struct bl_stint *stint);

/* How many jobs may be on each of its cores there, under a policy that oversubscribes. */
static inline int32_t bl_job_crowding_in(const bl_setup *setup, const bl_job *job, bl_name queue)
{
    const bl_queue *rules = &setup->queues[queue];
    return rules->jobs_per_core > 1 &&
                   (rules->all_oversubscribe ||
                    bl_job_wishes(setup->names, job)->flags & BL_WISH_OVERSUBSCRIBE)
               ? rules->jobs_per_core
               : 1;
}

/* Whether the group is in the queue, and has the features and the type of GPU that the job asks
 * for. GPUs whose type is not described are taken to be whole, and of any. */
bool bl_job_may_use(const bl_setup *setup, const bl_job *job, const bl_queue *queue, size_t group);

bl_claimant bl_job_claimant(const bl_job_names *names, const bl_job *job, bl_name queue);

/* Whether the outage is a reservation that the job may use from that queue. */
bool bl_job_is_admitted(const bl_setup *setup, const bl_job *job, bl_name queue,
                        const bl_outage *outage);

/* Whether the job keeps to its queue's limits. One without a node count is taken to be packed onto
 * the machine's largest nodes. Time for checkpoints does not count. */
bool bl_job_is_within_limits(const bl_setup *setup, const bl_job *job);

/* The same without the limit on time. */
bool bl_job_has_allowed_size(const bl_setup *setup, const bl_job *job);

/* Whether it asks for more time than the queue allows it. */
bool bl_job_is_over_time(const bl_queue *queue, const bl_job *job);

#endif
