/* PBS, LSF and Grid Engine give every attempt of a job the same submit time, although a later one
 * joined the queue only when the one before it ended. The attempts may be in different files, and
 * the files may come in any order, so they are held until all have been read:
 *
 *     submit  start  end               submit  wait  run
 *     0       10     50     become     0       10    40
 *     0       70     90                50      20    20
 */
#ifndef BL_WORKLOADS_FORMATS_ATTEMPTS_H
#define BL_WORKLOADS_FORMATS_ATTEMPTS_H

#include "workloads/reader.h"

/* What the user is told about an attempt that becomes a job. attempts.c has the words. */
typedef enum bl_attempt_remark {
    BL_WAS_SUSPENDED = 1 << 0,
    BL_WAS_RERUN = 1 << 1,
    BL_HAS_UNSEEN_ATTEMPT = 1 << 2,
    BL_WAS_CHECKPOINTED = 1 << 3,
    BL_IS_RELEASED_PART = 1 << 4,
    BL_WAS_RESIZED = 1 << 5,
    BL_HAD_DEPENDENCY = 1 << 6,
    BL_HAS_UNREAD_RESOURCES = 1 << 7,
} bl_attempt_remark;

typedef struct bl_logged_attempt {
    bl_record record;   /* its wait follows from `start` */
    bl_time start, end; /* `start` is 0 if it never started */
    unsigned remarks;   /* bl_attempt_remark */
    unsigned part;      /* from 1 for what a job gave back early, which has the job's start */
    bool is_held;       /* it was not in the queue at its end */
} bl_logged_attempt;

enum {
    BL_ATTEMPT_TEXTS = 6
};

/* The texts of its record are void until it is added. */
typedef struct bl_held_attempt {
    bl_logged_attempt attempt;
    bl_name id, texts[BL_ATTEMPT_TEXTS];
    size_t line, place; /* in its file, and among those held */
} bl_held_attempt;

/* All zeros is an empty one. */
typedef struct bl_attempts {
    bl_names ids, texts;
    BL_VEC(bl_held_attempt) held;
} bl_attempts;

/* Passes one attempt to the builder at once. If it never started, it is a cancelled job or dropped,
 * as the options say. */
bool bl_attempt_add(bl_builder *builder, const bl_logged_attempt *attempt, bl_error *error);

/* Copies the attempt of the line last read, unless it never started and so can be added at once.
 * Fails if it is past a limit. */
bool bl_attempts_hold(bl_attempts *attempts, bl_builder *builder, const bl_logged_attempt *attempt,
                      bl_error *error);

/* Holds one more, made from a copy of one that is held. */
bool bl_attempts_hold_copy(bl_attempts *attempts, bl_held_attempt copy, bl_error *error);

bool bl_attempts_add_all(bl_attempts *attempts, bl_builder *builder, bl_error *error);
void bl_attempts_free(bl_attempts *attempts);

#endif
