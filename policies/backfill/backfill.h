/* The one loop behind FCFS, EASY and their relatives, which differ only in the order of their queue
 * and in how they backfill. */
#ifndef BL_POLICIES_BACKFILL_BACKFILL_H
#define BL_POLICIES_BACKFILL_BACKFILL_H

#include "policies/backfill/wait_queue.h"

typedef enum bl_backfill {
    BL_BACKFILL_NONE,
    BL_BACKFILL_IN_ORDER,
    BL_BACKFILL_SHORTEST_FIRST,
} bl_backfill;

/* For a parameter whose field is an int. */
#define BL_BACKFILL_PARAM(config, field)                                                           \
    {                                                                                              \
        BL_PARAM(config, field, "backfill", CHOICE, "easy",                                        \
                 "jobs behind the head start never, in queue order, or shortest first"),           \
            .choices = BL_CHOICES("none", "easy", "sjbf")                                          \
    }

#define BL_DEPTH_MAX 256

/* The blocked head's reservation. Keeping it between passes saves a cluster from placing it anew
 * each time. All zeros is none. */
typedef struct bl_shadow {
    const bl_request *job;
    bl_slot slot;
    uint64_t disturbances;
    bool is_stale; /* the last pass ended before it had looked for an earlier slot */
} bl_shadow;

void bl_shadow_release(bl_shadow *shadow, bl_view *view);

/* Takes a waiting job out of the queue, and gives up its reservation if it has that. */
void bl_backfill_withdraw(bl_wait_queue *queue, bl_shadow *shadow, const bl_request *job,
                          bl_view *view);

/* Starts jobs from the head while they fit, then others that do not delay the first `depth` blocked
 * jobs. A depth above 1 needs a led queue. */
bool bl_backfill_pass(bl_wait_queue *queue, bl_backfill backfill, size_t depth, bl_shadow *shadow,
                      bl_view *view, bl_error *error);

/* A policy's state. It takes over `queue`, and returns NULL if that is NULL. */
void *bl_backfill_create(bl_wait_queue *queue, bl_backfill backfill, bl_error *error);
void bl_backfill_destroy(void *state);
bool bl_backfill_arrive(void *state, bl_view *view, const bl_request *job, bl_error *error);
bool bl_backfill_end(void *state, bl_view *view, const bl_request *job, bool completed,
                     bl_error *error);
bool bl_backfill_cancel(void *state, bl_view *view, const bl_request *job, bl_error *error);
bool bl_backfill_schedule(void *state, bl_view *view, bl_error *error);

/* The hooks and traits of a descriptor whose `create` returns bl_backfill_create(...). */
#define BL_BACKFILL_POLICY(create_function)                                                        \
    .create = (create_function), .destroy = bl_backfill_destroy, .arrive = bl_backfill_arrive,     \
    .end = bl_backfill_end, .cancel = bl_backfill_cancel, .schedule = bl_backfill_schedule,        \
    .traits = BL_HEEDS_LIMITS

#endif
