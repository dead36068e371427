/* What is free on one node from now on. */
#ifndef BL_SIM_PLAN_CLUSTER_NODE_H
#define BL_SIM_PLAN_CLUSTER_NODE_H

#include "sim/machine.h"

typedef struct bl_step {
    bl_time time;
    bl_resources free; /* until the next step's time */
} bl_step;

/* The first step may lie in the past. The last has the whole node free, for ever. */
typedef struct bl_steps {
    bl_step *items;
    size_t count, capacity;
    bl_time last_drop; /* after this, no step has less of anything than the one before */
} bl_steps;

static inline bool bl_resources_cover(const bl_resources *have, const bl_resources *need)
{
    return (have->cores >= need->cores) & (have->gpus >= need->gpus) &
           (have->memory >= need->memory);
}

/* Field by field, since reading several at once stalls if they have just been written apart. */
static inline bool bl_resources_equal(const bl_resources *a, const bl_resources *b)
{
    return a->cores == b->cores && a->memory == b->memory && a->gpus == b->gpus;
}

static inline bl_resources bl_resources_least(bl_resources a, bl_resources b)
{
    return (bl_resources){BL_MIN(a.cores, b.cores), BL_MIN(a.gpus, b.gpus),
                          BL_MIN(a.memory, b.memory)};
}

/* The step that holds `time`. */
static inline size_t bl_steps_at(const bl_steps *steps, bl_time time)
{
    size_t at = 0;
    size_t left = steps->count;
    if (left == 1 || steps->items[1].time > time)
        return 0;
    for (; left > 4; left -= left / 2)
        at += steps->items[at + left / 2].time <= time ? left / 2 : 0;
    while (at + 1 < steps->count && steps->items[at + 1].time <= time)
        at++;
    return at;
}

/* Adds `sign` x `amount` over what is left of [start, end). False means out of memory. */
bool bl_steps_add(bl_steps *steps, bl_time now, bl_time start, bl_time end,
                  const bl_resources *amount, int sign);

/* Whether the two are the same from `now` on. */
bool bl_steps_agree(const bl_steps *a, const bl_steps *b, bl_time now);

/* What is free throughout [start, end). If that is no cores, the rest may be too high. */
static inline bl_resources bl_steps_least(const bl_steps *steps, bl_time start, bl_time end)
{
    size_t at = bl_steps_at(steps, start);
    bl_resources least = steps->items[at].free;
    end = BL_MIN(end, steps->last_drop + 1);
    for (at++; at < steps->count && steps->items[at].time < end && least.cores > 0; at++)
        least = bl_resources_least(least, steps->items[at].free);
    return least;
}

/* The earliest time from `from` at which `need` is free for `duration`; BL_NEVER if that is after
 * `latest`. */
bl_time bl_steps_earliest(const bl_steps *steps, const bl_resources *need, bl_time from,
                          bl_time latest, bl_time duration);

/* The first time after `time` at which more of anything is free, or BL_NEVER. */
bl_time bl_steps_next_rise(const bl_steps *steps, bl_time time);

#endif
