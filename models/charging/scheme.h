/* A centre's rates and queue limits, from a scheme file. See docs/reference/charging.md. */
#ifndef BL_MODELS_CHARGING_SCHEME_H
#define BL_MODELS_CHARGING_SCHEME_H

#include "models/charging/charging.h"

typedef struct bl_walltime_tier {
    int64_t max_cores; /* 0 for any number */
    bl_time limit;
} bl_walltime_tier;

/* A number of 0 is one that the file does not give. */
typedef struct bl_scheme_queue {
    const char *name, *note;
    const cJSON *aliases; /* a list of its other names; may be NULL */
    double rate;
    int64_t cores_per_node, gpus_per_node;
    int64_t charge_memory_per_node, charge_memory_per_core;
    bool whole_nodes, whole_blocks;
    bl_time min_time;
    int64_t discount_from_nodes;
    double discount_factor;

    int64_t max_nodes, core_multiple, min_memory, max_memory_per_node;
    BL_VEC(bl_walltime_tier) tiers; /* by rising size */

    double memory_per_core, cores_per_gpu; /* derived from the above */
} bl_scheme_queue;

typedef enum bl_rate_basis {
    BL_PER_CORE,
    BL_PER_NODE
} bl_rate_basis;

/* Which of a job's names is looked up among the queues. */
typedef enum bl_rate_key {
    BL_RATE_OF_QUEUE,
    BL_RATE_OF_QOS
} bl_rate_key;

/* Its texts point into `tree`. All zeros is an empty one. */
typedef struct bl_scheme {
    cJSON *tree;
    const char *description, *unit, *default_queue;
    int rate_per; /* bl_rate_basis */
    int rate_by;  /* bl_rate_key */
    int64_t threads_per_core;
    BL_VEC(bl_scheme_queue) queues;
    size_t alias_count;
} bl_scheme;

/* Reads `path`, or else the built-in `preset`. It must be freed even if this fails. */
bool bl_scheme_read(bl_scheme *scheme, const char *path, const char *preset, bl_error *error);
void bl_scheme_free(bl_scheme *scheme);

/* Restates the scheme for a log whose cores are hardware threads. */
void bl_scheme_count_threads(bl_scheme *scheme);

/* A name may be listed twice, for nodes with and without GPUs, and an alias of either entry stands
 * for both. NULL if it is not listed. */
const bl_scheme_queue *bl_scheme_find(const bl_scheme *scheme, const char *name, bool wants_gpus);

/* Adds a warning for each of the queue's limits that a job on `nodes` nodes breaks. */
bool bl_scheme_check_limits(const bl_scheme_queue *queue, const bl_job *job, double nodes,
                            bl_notes *warnings, bl_error *error);

#endif
