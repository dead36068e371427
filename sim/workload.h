/* Jobs as a log records them. A workload is built once and never changed by a run. */
#ifndef BL_SIM_WORKLOAD_H
#define BL_SIM_WORKLOAD_H

#include "base/names.h"
#include "base/notes.h"
#include "batchlab/time.h"
#include "sim/asks.h"

#define BL_JOBS_MAX 200000000
#define BL_CORES_MAX 1000000000
#define BL_JOULES_MAX 1e16 /* of one job */

/* What a job was measured to use; negative where the log does not say. */
typedef struct bl_usage {
    float cpu_seconds;
    float peak_memory, bytes_read, bytes_written;
    float billing; /* what the site's scheduler charged for each unit of time: Slurm's billing= */
    float watts;   /* the mean draw of its nodes, whole, while it ran */
} bl_usage;

#define BL_USAGE_UNKNOWN ((bl_usage){-1, -1, -1, -1, -1, -1})

typedef enum bl_job_flag {
    BL_JOB_OUT_OF_MEMORY = 1 << 0, /* it needs more memory than it requests, and is killed */
    BL_JOB_EXCLUSIVE = 1 << 1,     /* it shares no node */
    BL_JOB_SQUEEZED = 1 << 2,      /* its run time is that on other cores than the log has */
    BL_JOB_UNDER_WAY = 1 << 3,     /* it is running at a warm start, so starts then if it fits */
    BL_JOB_BACKFILLED = 1 << 4,    /* according to the log */
    BL_JOB_CACHED = 1 << 5,        /* a workflow's task whose result came from an earlier run */
    BL_JOB_IMPATIENT = 1 << 6, /* it is cancelled if it is waiting when its `patience` runs out */
    /* The log shows it cancelled before it started, so its `runtime` is only its limit. It is also
     * impatient, and if a replay starts it, it is stopped when its patience runs out. */
    BL_JOB_NEVER_RAN = 1 << 7,
    BL_JOB_EXEMPT = 1 << 8,        /* its queue's time limit does not apply to it */
    BL_JOB_CONTINUES = 1 << 9,     /* it is a further piece of the job before it, which was split */
    BL_JOB_UNFINISHED = 1 << 10,   /* it is a piece of a split job, and not the last */
    BL_JOB_NAMED_NODES = 1 << 11,  /* its `nodes` is known to be a request, and no outcome */
    BL_JOB_NO_REQUEST = 1 << 13,   /* the log has no requested time, so its run time stands in */
    BL_JOB_NO_MAX_NODES = 1 << 14, /* its queue's most nodes do not apply to it */
    BL_JOB_NO_MIN_NODES = 1 << 15, /* nor its fewest */
} bl_job_flag;

typedef struct bl_job {
    bl_time submit;
    bl_time eligible;    /* when it may join the queue; never before `submit` */
    bl_time runtime;     /* positive; it may exceed `limit`, as the overrun rule applies later */
    bl_time limit;       /* the requested time; positive */
    bl_time wait;        /* as recorded, from `eligible`; negative if the log has none */
    bl_time patience;    /* from `submit` to its cancellation; only with BL_JOB_IMPATIENT */
    int64_t memory;      /* bytes for the whole job; 0 if it asks for none */
    int32_t cores, gpus; /* for the whole job */
    int32_t nodes;       /* 0 if any number will do */
    bl_name id, user, account, queue, app, features;
    bl_name qos;     /* its quality of service; 0 if the log does not say */
    bl_name array;   /* the job array that it is a task of; 0 if none */
    bl_name needs;   /* its extra resources, as a text: see sim/resource.h */
    bl_name wishes;  /* in the names' table of wishes */
    uint32_t origin; /* its position in the cleaned log, before any window was cut */
    uint16_t copy;   /* which copy of that job, if the log was resampled */
    uint16_t flags;  /* bl_job_flag */
    bl_usage used;
} bl_job;

typedef BL_VEC(bl_job) bl_jobs;

/* The strings behind the bl_name fields of jobs. */
typedef struct bl_job_names {
    bl_names ids, users, accounts, queues, apps, features, arrays, needs, qos;
    bl_wish_table wishes;
    BL_VEC(int32_t) throttles; /* by array; it may stop short of the last */
} bl_job_names;

/* How many of the array's tasks its user lets run at once; 0 for any number. */
static inline int32_t bl_throttle_of(const bl_job_names *names, bl_name array)
{
    return array < names->throttles.count ? names->throttles.items[array] : 0;
}

bool bl_set_throttle(bl_job_names *names, bl_name array, int32_t throttle, bl_error *error);

static inline const bl_wishes *bl_job_wishes(const bl_job_names *names, const bl_job *job)
{
    return bl_wishes_at(&names->wishes, job->wishes);
}

/* The job as a policy is to see it: with the cores and GPUs that it asked for, though whole nodes
 * may give it more. */
static inline bl_job bl_job_as_asked(const bl_job_names *names, const bl_job *job)
{
    const bl_wishes *wishes = bl_job_wishes(names, job);
    bl_job asked = *job;
    asked.cores = wishes->asked_cores ? wishes->asked_cores : job->cores;
    asked.gpus = wishes->asked_cores ? wishes->asked_gpus : job->gpus;
    return asked;
}

/* A log's word that a job follows another. */
typedef struct bl_link {
    bl_name job;   /* in the ids */
    bl_name after; /* the other job's id, in the workload's `predecessors` */
    bl_time think; /* how long after that job's end */
} bl_link;

/* The columns of a table of jobs that have no place in bl_job, for formulas and policies. */
typedef struct bl_extras {
    bl_names columns, texts;
    BL_VEC(bl_name) cells; /* column c of the job with id i is at (i - 1) x columns + (c - 1) */
    bl_name cancel, billing,
        energy; /* the columns that were also read as these outcomes; 0 for none */
} bl_extras;

/* The hosts that jobs ran on. It is empty unless the log was read with `keeps_hosts`. */
typedef struct bl_host_lists {
    bl_names texts;         /* in Slurm's form, such as n[1-4],g1; a host may be in one twice */
    BL_VEC(bl_name) by_job; /* by the job's id; it may stop short of the last */
} bl_host_lists;

/* A task that a workflow ran, as its manager saw it. Unlike a job it may have taken no time. Any
 * number is negative if it is not known. */
typedef struct bl_task {
    bl_time submit, start, complete;
    int64_t memory; /* as requested, like `cores` */
    int32_t cores;
    float busy_cores, peak_memory;
    bool succeeded;
} bl_task;

/* How many records were dropped or adjusted for one reason. */
typedef struct bl_tally {
    const char *reason;  /* a JSON key such as "no_runtime"; a string constant */
    const char *meaning; /* for people; a string constant */
    size_t count;
    size_t lines[3]; /* the first examples; 0 where there is none */
} bl_tally;

typedef BL_VEC(bl_tally) bl_tallies;

/* A cleaned log or a generator's output. All zeros is an empty one. */
typedef struct bl_workload {
    bl_jobs jobs; /* in arrival order: by `eligible`, then as the file had them */
    bl_job_names names;
    bl_jobs
        unreplayed; /* dropped jobs that still used the machine, such as running ones; unsorted */
    BL_VEC(bl_task) tasks; /* of a workflow's trace, but for cached ones; unsorted */
    BL_VEC(bl_link) links;
    bl_names predecessors;
    bl_extras extras;
    bl_asks asks;
    bl_host_lists hosts;
    const char *format; /* the reader's or generator's name; a string constant */
    bool synthetic;
    bool counts_threads; /* its jobs' cores are hardware threads, where nodes have them */
    int32_t procs;       /* the machine's size according to the log; 0 if it does not say */
    int64_t epoch;       /* the Unix time of time 0; 0 if unknown or if times are Unix times */
    int32_t utc_offset;  /* seconds by which the site's clocks were ahead of UTC */
    size_t records;      /* the jobs plus all that were dropped */
    bl_tallies dropped, adjusted;
    bl_notes notes;
} bl_workload;

void bl_workload_free(bl_workload *workload);

/* Counts one record. `line` is 0 if there is none to point to. */
bool bl_tally_add(bl_tallies *tallies, const char *reason, const char *meaning, size_t line,
                  bl_error *error);
size_t bl_tally_count(const bl_tallies *tallies, const char *reason);

/* Puts jobs in arrival order, keeping the order of equal ones. */
bool bl_jobs_sort(bl_jobs *jobs, bl_error *error);

/* The index of the job's random streams, which no policy, window or load can change. */
static inline uint64_t bl_job_stream(const bl_job *job)
{
    return (uint64_t)job->copy << 32 | job->origin;
}

/* What all the job's nodes drew together on average, their idle power included; 0 if that was not
 * measured. Of a run's jobs on a machine that gives its power, only those have it that had their
 * nodes to themselves and are of the size that the log shows. */
static inline double bl_job_measured_watts(const bl_job *job)
{
    return job->used.watts > 0 ? (double)job->used.watts : 0;
}

/* For bl_usage. Meters give 0 for what they did not measure. */
static inline float bl_mean_watts(double joules, bl_time runtime)
{
    return joules > 0 && runtime > 0 ? (float)(joules / bl_seconds(runtime)) : -1;
}

/* How long the job runs if it is stopped `grace` after its limit: 0 to kill, BL_NEVER to allow. */
static inline bl_time bl_job_runtime(const bl_job *job, bl_time grace)
{
    return BL_MIN(job->runtime, job->limit + grace);
}

#endif
