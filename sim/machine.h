/* What jobs run on: a pool of processors, or groups of nodes; its queues and outages. */
#ifndef BL_SIM_MACHINE_H
#define BL_SIM_MACHINE_H

#include "base/names.h"
#include "base/units.h"
#include "batchlab/time.h"
#include "sim/parcel.h"
#include "sim/power/power_saving.h"
#include "sim/resource.h"

#define BL_NODES_MAX 1000000
#define BL_NODE_GROUPS_MAX 4096
#define BL_EXTRAS_MAX 4096

/* Watts: a node that is on draws `idle`, and the next two for each core and GPU in use. The others
 * are its whole draw while it is off, boots and shuts down. */
typedef struct bl_power {
    double idle, per_core, per_gpu;
    double off, boot, shutdown;
    bl_time boot_time, shutdown_time;
} bl_power;

/* How a node's GPUs are cut; see sim/gpus/gpu_cuts.h. All zeros is that they are whole. */
typedef struct bl_gpu_cut {
    char *mig;            /* as its description gives it; NULL if that gives only types */
    char *whole_type;     /* of the GPUs before they were cut; may be NULL */
    int32_t gpus, slices; /* the physical ones, cut or not; and what those that are cut make */
    double mean_fraction; /* of a physical GPU, over its slices and whole GPUs */
} bl_gpu_cut;

/* Equal nodes with consecutive numbers. Several groups may have one name. */
typedef struct bl_node_group {
    char *name;
    int32_t first, count;  /* a count of 0 is allowed; bl_machine_finish sets `first` */
    bl_resources each;     /* memory 0 means that it is not described, and limits no job */
    char *features;        /* separated by commas; may be NULL */
    char *gpu_type;        /* several, separated by commas, if its nodes mix them; may be NULL */
    bool counts_gpu_types; /* its extras say how many it has of each; see sim/gpus/gpu_types.h */
    bl_gpu_cut cut;
    /* Where jobs do not use memory up: the most that one may ask for on a node; 0 for any. */
    int64_t memory_ceiling;
    int64_t scratch_ceiling; /* likewise of a node's own disk, which jobs never use up */
    bl_power power;
    double price;    /* of one node; 0 if it is not known */
    uint32_t weight; /* selectors prefer lighter nodes. */
    /* Its first node's place in the site's own numbering, if that is not ours. Nodes count as
     * consecutive only if they are so in both. */
    int32_t rank;
    int32_t grain;           /* cores go to jobs in multiples of this; 0 is as 1 */
    BL_VEC(bl_extra) extras; /* on each node */
    /* Its first `host_count` nodes have the machine's hosts from `first_host` on as their names. */
    bl_name first_host;
    int32_t host_count;
    bool is_placeholder; /* it is there for the queues that may use no node */
    bool is_new;         /* a change added it, and has not said yet which queues may use it */
} bl_node_group;

/* What becomes of a job that is preempted. */
typedef enum bl_preempt_mode {
    BL_PREEMPT_DEFAULT, /* as the scheduler's own setting says */
    BL_PREEMPT_OFF,
    BL_PREEMPT_CANCEL,
    BL_PREEMPT_REQUEUE,
    BL_PREEMPT_SUSPEND,
} bl_preempt_mode;

/* What a site gives a job that does not say, and the most that it gives; 0 where it has no rule. */
typedef struct bl_job_defaults {
    bl_time limit;
    int64_t memory_per_core, memory_per_node, memory_per_gpu;
    int64_t max_memory_per_core, max_memory_per_node;
    int32_t cores_per_gpu;
    int32_t task_grain; /* each task gets a multiple of so many cores */
} bl_job_defaults;

/* Limits of 0 are no limits. A job beyond one is rejected. */
typedef struct bl_queue {
    char *name;
    char *aliases;    /* other names that logs have for it, separated by commas; may be NULL */
    int32_t priority; /* higher goes first */
    double charge_rate;
    bl_time max_walltime;
    bool walltime_was_changed; /* so it is no longer the one under which a log's jobs ran */
    int32_t min_cores, max_cores, max_nodes;
    bool exclusive;          /* its jobs get whole nodes, whatever the machine's sharing */
    BL_VEC(uint32_t) groups; /* positions in the machine's groups; none means all */
    char *billing_weights;   /* as Slurm's TRESBillingWeights; may be NULL */
    double job_factor;       /* Slurm's PriorityJobFactor; `priority` is its PriorityTier */
    bool preemptible;        /* its jobs are requeued to make room for queues of higher priority */

    /* Only a site scheduler's files set the rest. */
    bl_preempt_mode preempt_mode; /* if it is `preemptible` */
    bl_time preempt_grace;        /* how long a preempted job may run on */
    char *qos;                    /* whose limits bind its jobs too; may be NULL */
    int32_t min_nodes;            /* a job that asks for fewer is given this many */
    int32_t max_cores_per_node;   /* for all its jobs together */
    bool least_loaded_first;
    bool one_user_per_node;
    /* So many of its jobs may have one core, if above 1: all of them, or those that wish it. */
    int32_t jobs_per_core;
    bool all_oversubscribe;
    bl_job_defaults defaults;
} bl_queue;

typedef enum bl_sharing {
    BL_SHARED,
    BL_EXCLUSIVE,
    BL_PAIRED, /* shared, but only among jobs that are predicted to get along */
} bl_sharing;

/* Whether the scheduler sees an outage coming and, if not, what becomes of the jobs in its way. */
typedef enum bl_onset {
    BL_ANNOUNCED,
    BL_DRAIN, /* they finish, but no other starts there */
    BL_CRASH, /* they lose their work and are queued again */
} bl_onset;

/* Nodes (on a pool, processors) that are out of use over [start, end). With an account or a queue
 * it is a reservation, which only their jobs may use, and is always announced. */
typedef struct bl_outage {
    bl_time start, end; /* on the clock of the run's jobs */
    int32_t first, count;
    char *account, *queue; /* may be NULL; always are on a pool */
    bl_onset onset;
    char *name;       /* if not NULL, it is a reservation for the jobs that ask for it by name */
    bool is_flexible; /* those jobs may run outside it too */
    bool is_magnetic; /* the jobs that `account` and `user` allow use it without asking */
    char *user; /* only if it is magnetic. There, both may be lists, or lists like -a,-b of the
                   barred */
} bl_outage;

static inline bool bl_outage_is_reservation(const bl_outage *outage)
{
    return outage->account || outage->queue || outage->name;
}

/* All that decides which reservations a job may use. No text is NULL. */
typedef struct bl_claimant {
    const char *user, *account, *queue;
    const char *reservation; /* the one that it asks for, or "" */
} bl_claimant;

/* Whether the outage is a reservation that the claimant may use. */
bool bl_outage_admits(const bl_outage *outage, const bl_claimant *claimant);

/* A switch of the network. Leaves are at level 0, and a switch with no parent is its own. */
typedef struct bl_switch {
    uint32_t parent;
    int32_t level;
} bl_switch;

/* A row of a machine's table of resources. */
typedef struct bl_resource {
    const bl_resource_type *type;
    const char *name; /* "cores", or "licenses.matlab" */
    double total;     /* in the whole machine; 0 for memory that is not described */
} bl_resource;

/* It owns all that it points to. All zeros is an empty one. */
typedef struct bl_machine {
    int32_t cores;                /* in all */
    BL_VEC(bl_node_group) groups; /* none for a pool */
    BL_VEC(bl_queue) queues;
    char *default_queue;      /* for jobs of any other queue; may be NULL */
    char *charging;           /* the charging model that its file names; may be NULL */
    int32_t threads_per_core; /* 0 or 1 if a core is the least that a job can have */
    bl_sharing sharing;
    BL_VEC(bl_outage) outages;
    bl_names hosts;               /* the real names of nodes, if any are known */
    BL_VEC(bl_switch) switches;   /* in their file's order; none if the network is not described */
    BL_VEC(int32_t) leaf_of_host; /* by host name, if there are switches; -1 for a host on none */
    BL_VEC(bl_resource) extras;   /* the rows from BL_FIRST_EXTRA on; see bl_machine_stock */
    bl_power_saving power_saving;
    bool has_slices; /* some node's GPUs are cut */

    /* Totals, set by bl_machine_finish. */
    int32_t nodes;
    int64_t gpus;
    double memory;
} bl_machine;

static inline bool bl_machine_is_pool(const bl_machine *machine)
{
    return machine->groups.count == 0;
}

/* Numbers a cluster's nodes and sets its totals. Fails if it has no node or is past the limits. */
bool bl_machine_finish(bl_machine *machine, bl_error *error);
void bl_machine_free(bl_machine *machine);

static inline uint32_t bl_machine_resource_count(const bl_machine *machine)
{
    return BL_FIRST_EXTRA + (uint32_t)machine->extras.count;
}

/* Its name lasts as long as the machine. */
bl_resource bl_machine_resource(const bl_machine *machine, uint32_t resource);

/* What people call a resource, in the plural: "GPUs", "a100 GPUs" or "licences of matlab". */
typedef struct bl_resource_noun {
    char text[160];
} bl_resource_noun;

bl_resource_noun bl_machine_resource_noun(const bl_machine *machine, uint32_t resource);

/* The row with this name, whatever its case; false if there is none. */
bool bl_machine_find_resource(const bl_machine *machine, const char *name, uint32_t *resource);

/* Sets how much of an extra the machine has or, if its scope is BL_ON_NODES, each node of `group`
 * has. The row is added if it is new. `member` is as for bl_need_name. */
bool bl_machine_stock(bl_machine *machine, bl_node_group *group, const bl_resource_type *type,
                      const char *member, int64_t amount, bl_error *error);

/* What each node of the group has of any resource; 0 for one that is machine-wide. */
int64_t bl_group_amount(const bl_node_group *group, uint32_t resource);

const bl_node_group *bl_machine_group_of(const bl_machine *machine, int32_t node);

/* The cores that an outage takes. */
int64_t bl_outage_cores(const bl_machine *machine, const bl_outage *outage);

/* A name for this group alone: its own or, if several have that, one like gpu#2 for the second. */
bl_label bl_group_address(const bl_machine *machine, size_t group);

/* Whether `name` is the group's name or its address, whatever its case. */
bool bl_group_answers_to(const bl_machine *machine, size_t group, const char *name);

/* Names the group's next node. All of a group's hosts must be added before another group's. Fails
 * if the machine has that host already. */
bool bl_group_add_host(bl_machine *machine, bl_node_group *group, const char *host,
                       bl_error *error);

/* The number of the node that is one of the machine's `hosts`; -1 if its group has shrunk. */
int32_t bl_machine_node_of(const bl_machine *machine, bl_name host);

/* NULL if the node has no name, as one that a change to the machine has added. */
const char *bl_machine_host_of(const bl_machine *machine, int32_t node);

/* Whether jobs of the queue that ask for `features`, as in sim/constraint.h, may use the group. */
bool bl_machine_admits(const bl_machine *machine, size_t group, const bl_queue *queue,
                       const char *features);

#endif
