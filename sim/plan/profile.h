/* An availability profile: how much of one resource is free from now on, as a step function.
 *
 * Take 10 processors at time 0, with one job holding 6 until 30 and a reservation holding 8 over
 * [30, 50). The steps are two arrays in order of time, ended by a sentinel:
 *
 *     times    0    30    50   INT64_MAX
 *     free     4     2    10   INT32_MAX
 *
 * A "hole" for an amount is a run of steps that each have at least so much free. For 3 processors
 * there are two: [0, 30), and from 50 on. A job fits at the start of the first hole that is as long
 * as its planned time, so one of 20 starts at 0, and one of 40 at 50.
 *
 * Arrays beat a tree here because finding holes is the commonest operation, and it compares 32
 * steps at once (base/lanes.h). Three things keep the rest cheap:
 * - A job that starts or ends changes the "front": the first few steps. Those slide as they change,
 *   into the room that the past has left or out of it, so the steps behind them stay where they
 * are.
 * - A step that comes to repeat the one before is left in place as a "spare". Inserting a step then
 *   shifts its successors only as far as the next spare. Spares are dropped when room runs out.
 * - CONS asks for the same amounts again and again, so a "memo" keeps what the last scan for an
 *   amount has shown, and the next scan begins where that ended.
 *
 * What is free may be negative, where a job outlives its plan and runs into a reservation. */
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

/* Spares included. */
static inline size_t bl_profile_steps(const bl_profile *profile)
{
    return profile->end - profile->first;
}

/* Forgets all before `now`. */
void bl_profile_advance(bl_profile *profile, bl_time now);

/* Adds `amount`, which is negative to take, over what is left of [start, end). */
bool bl_profile_add(bl_profile *profile, bl_time start, bl_time end, int32_t amount);

/* What is free at a time that is not in the past, and until when at least it stays so. */
int32_t bl_profile_free_at(const bl_profile *profile, bl_time time, bl_time *until);

/* The earliest start, from `from` on, at which `amount` is free for `duration`; BL_NEVER if that is
 * after `latest`. */
bl_time bl_profile_earliest(const bl_profile *profile, int32_t amount, bl_time duration,
                            bl_time from, bl_time latest);

/* bl_profile_earliest from now and bl_profile_add, in one scan. */
bool bl_profile_take(bl_profile *profile, int32_t amount, bl_time duration, bl_time latest,
                     bl_time *start);

/* A batch of `count` equal reservations, which each hold `amount` from `start` for `duration`. */
typedef struct bl_batch_place {
    bl_time start, duration;
    int32_t amount;
    uint32_t hint; /* any value will do; passing back the last one saves a search */
    size_t count;
} bl_batch_place;

/* Moves as many as fit to the earliest start that one can have, and makes `batch` describe those.
 * If none can move, it still describes them all. */
bool bl_profile_move_earlier(bl_profile *profile, bl_batch_place *batch);

/* For writing a profile anew, by steps in rising order of time. The first is at the present. */
typedef struct bl_profile_writer {
    bl_time *times;
    int32_t *free, last;
    size_t count;
} bl_profile_writer;

/* The profile may be all zeros. The writer's `times` is NULL for want of memory. */
bl_profile_writer bl_profile_begin(bl_profile *profile, size_t most_steps);
void bl_profile_finish(bl_profile *profile, size_t steps_written);

static inline void bl_profile_append(bl_profile_writer *writer, bl_time time, int32_t free)
{
    writer->times[writer->count] = time;
    writer->free[writer->count] = free;
    writer->count += free != writer->last;
    writer->last = free;
}

/* Writes `sum` anew as `profile` plus `factor` times `other`. Those two must have the same present.
 */
bool bl_profile_sum(bl_profile *sum, const bl_profile *profile, int32_t factor,
                    const bl_profile *other);

/* When less is first free than now, and how much; BL_NEVER and the present amount if never. */
bl_time bl_profile_first_drop(const bl_profile *profile, int32_t *amount);

#endif
