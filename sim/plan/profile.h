/* An availability profile: how much of one resource is free from now on, as a step function.
 *
 * The steps are two sorted arrays, since scanning them is the commonest operation. A step that
 * comes to repeat the one before stays as a spare, so that an insertion need only shift the steps
 * up to the next spare. The amount may go negative where a job outlives its plan. */
#ifndef BL_SIM_PLAN_PROFILE_H
#define BL_SIM_PLAN_PROFILE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/lanes.h"
#include "batchlab/time.h"

/* What scans have shown: every hole of amount[i] that begins before until[i] is at most longest[i]
 * long. That spares the next scan for the same amount most of its work. */
typedef struct bl_hole_memos {
    int32_t amount[BL_LANES]; /* 0 if it is unused */
    bl_time until[BL_LANES], longest[BL_LANES];
    uint32_t hint[BL_LANES]; /* where `until` was */
} bl_hole_memos;

typedef struct bl_profile {
    /* free[i] holds over [times[i], times[i + 1]) for first <= i < end. times[first] is now, and a
     * sentinel at `end` lies beyond every time and has room for everything. */
    bl_time *times;
    int32_t *free;
    size_t first, end, capacity;
    size_t repack_at; /* once `end` is here, the spares are dropped */
    bool has_memos;
    bl_hole_memos memos;
} bl_profile;

/* Those that return false have run out of memory and changed nothing. */
bool bl_profile_init(bl_profile *profile, int32_t amount);
bool bl_profile_copy(bl_profile *copy, const bl_profile *profile);
void bl_profile_free(bl_profile *profile);

static inline bl_time bl_profile_now(const bl_profile *profile)
{
    return profile->times[profile->first];
}

static inline int32_t bl_profile_free_now(const bl_profile *profile)
{
    return profile->free[profile->first];
}

/* Forgets all before `now`. */
void bl_profile_advance(bl_profile *profile, bl_time now);

/* Adds `amount`, which is negative to take, over what is left of [start, end). */
bool bl_profile_add(bl_profile *profile, bl_time start, bl_time end, int32_t amount);

/* Takes `amount`, or all that is left if that is less. Nothing may be held yet. */
bool bl_profile_shut(bl_profile *profile, bl_time start, bl_time end, int32_t amount);

/* The earliest start at which `amount` is free for `duration`, or BL_NEVER if after `latest`. */
bl_time bl_profile_earliest(const bl_profile *profile, int32_t amount, bl_time duration,
                            bl_time latest);

/* bl_profile_earliest and bl_profile_add in one scan. */
bool bl_profile_take(bl_profile *profile, int32_t amount, bl_time duration, bl_time latest,
                     bl_time *start);

/* Equal things that each hold `amount` from `start` for `duration`. */
typedef struct bl_holding {
    bl_time start, duration;
    int32_t amount;
    uint32_t hint; /* any value will do; passing back the last one saves a search */
    size_t count;
} bl_holding;

/* Moves as many as fit to the earliest start that one can have, and makes `holding` describe those.
 * If none can move, it still describes them all. */
bool bl_profile_move_earlier(bl_profile *profile, bl_holding *holding);

/* When less is first free than now, and how much; BL_NEVER and the present amount if never. */
bl_time bl_profile_first_drop(const bl_profile *profile, int32_t *amount);

#endif
