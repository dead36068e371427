/* What a job asked of its scheduler beyond its totals: how it is laid out, where it may run, and
 * how it is to be treated. Few jobs have wishes and many have the same, so each distinct set is
 * kept once and a job holds its number. */
#ifndef BL_SIM_WISHES_H
#define BL_SIM_WISHES_H

#include "base/names.h"
#include "batchlab/time.h"

#define BL_QUEUE_CHOICES_MAX 8

typedef enum bl_wish_flag {
    BL_WISH_ALL_MEMORY = 1 << 0, /* of each of its nodes */
    BL_WISH_SPREAD = 1 << 1,     /* over as many nodes as it has tasks */
    BL_WISH_CONTIGUOUS = 1 << 2, /* on nodes with consecutive numbers */
    BL_WISH_OWN_USER = 1 << 3,   /* it shares its nodes only with its own user's jobs */
    BL_WISH_REQUEUE = 1 << 4,    /* after preemption, whatever the site's default */
    BL_WISH_NO_REQUEUE = 1 << 5,
    BL_WISH_HOLD = 1 << 6,          /* it was submitted held, and is eligible from its release */
    BL_WISH_OVERSUBSCRIBE = 1 << 7, /* other jobs may have its cores too, if its queue allows */
    BL_WISH_PERHAPS_DRAWN = 1 << 8, /* the log shows it in its reservation, but not asking for it */
} bl_wish_flag;

/* 0 stands for "no wish" in every field. The struct has no padding, as it is compared by bytes. */
typedef struct bl_wishes {
    /* At most one of these two is set. The job's `memory` is their total on the fewest nodes. */
    int64_t memory_per_node, memory_per_core;
    int64_t scratch;     /* bytes of disk that each of its nodes must have */
    bl_time leaves_wait; /* how long it holds out for `max_leaves`; BL_NEVER while it may */

    /* A `min_nodes` above 0 says that the layout is known, and takes the place of the job's
     * `nodes`. The job's cores are then whole tasks, spread as unevenly as the other fields allow.
     */
    int32_t min_nodes, max_nodes;
    int32_t cores_per_task, tasks_per_node;
    int32_t gpus_per_node; /* otherwise the job's GPUs may lie anywhere, with one on each node */

    /* A job that takes whole nodes may ask for fewer cores and GPUs than come with them. Its own
     * totals are then what it holds, for measuring and charging, and policies are shown these. They
     * are set only if `asked_cores` is. */
    int32_t asked_cores, asked_gpus;

    int32_t max_leaves; /* leaf switches */
    int32_t nice;
    uint32_t flags; /* bl_wish_flag */

    /* In the table's `texts`. Hosts are separated by commas, with no ranges. */
    bl_name gpu_type, reservation, required_hosts, excluded_hosts;

    /* If it may run in any of several queues: all of them, among the log's queue names. */
    bl_name queues[BL_QUEUE_CHOICES_MAX];
} bl_wishes;

/* All zeros is an empty one. */
typedef struct bl_wish_table {
    BL_VEC(bl_wishes) all;   /* number n is at n - 1 */
    BL_VEC(bl_name) resized; /* likewise: see bl_wishes_resized */
    bl_names keys, texts;
} bl_wish_table;

/* Gives equal wishes equal numbers, and 0 to no wishes at all. */
bool bl_wishes_intern(bl_wish_table *table, const bl_wishes *wishes, bl_name *number,
                      bl_error *error);

/* Fills an empty table, in which every number means what it does in the other. */
bool bl_wish_table_copy(bl_wish_table *table, const bl_wish_table *other, bl_error *error);
void bl_wish_table_free(bl_wish_table *table);

/* The same wishes without those that hold only for the job's present size. */
bl_wishes bl_wishes_without_size(bl_wishes wishes);

/* The number of those, for a job that a scenario gives another size. */
static inline bl_name bl_wishes_resized(const bl_wish_table *table, bl_name number)
{
    return number ? table->resized.items[number - 1] : 0;
}

/* Never NULL. It lasts until the table grows. */
const bl_wishes *bl_wishes_at(const bl_wish_table *table, bl_name number);

#endif
