/* The state of the `slurm` policy, shared by its timers (slurm.c) and its two loops (loops.c). */
#ifndef BL_POLICIES_SLURM_STATE_H
#define BL_POLICIES_SLURM_STATE_H

#include "base/names.h"
#include "policies/slurm/books.h"

/* The groups whose jobs a pass counts. */
typedef enum bl_slurm_group {
    BL_OF_USER,
    BL_OF_PARTITION,
    BL_OF_ASSOCIATION,
    BL_OF_USER_IN_PARTITION,
    BL_SLURM_GROUPS
} bl_slurm_group;

typedef struct bl_pending {
    const bl_request *job; /* NULL once it has started in the pass under way */
    bl_standing standing;
    bl_name groups[BL_SLURM_GROUPS]; /* places in `counts` */
} bl_pending;

/* A group's counts, which start afresh with each pass. */
typedef struct bl_pass_count {
    uint64_t pass;
    int64_t tried, reserved;
    bool closed;
} bl_pass_count;

typedef struct bl_fence {
    const bl_request *job;
    bl_slot slot;
} bl_fence;

/* Resources that an ended job has not handed over yet. */
typedef struct bl_handover {
    bl_request job;
    bl_slot slot;
} bl_handover;

typedef struct bl_slurm {
    const bl_slurm_config *config;
    bl_slurm_rules rules;
    bl_books *books;
    bl_time origin;
    BL_VEC(bl_pending) queue; /* in scheduling order */

    bl_time event_pass, last_event_pass; /* the first is BL_NEVER unless one is due */
    bl_time last_full_pass, last_backfill;
    bool main_has_news, backfill_has_news;

    bl_names group_keys;
    BL_VEC(bl_pass_count) counts;
    uint64_t pass;
    BL_VEC(bl_pending *) candidates;
    BL_VEC(bl_fence) fences;
    BL_VEC(bl_handover) handovers;
    BL_VEC(const bl_request *) victims;
} bl_slurm;

#endif
