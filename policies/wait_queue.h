/* The waiting jobs in a policy's order, as the backfilling loop uses them. */
#ifndef BL_POLICIES_WAIT_QUEUE_H
#define BL_POLICIES_WAIT_QUEUE_H

#include "batchlab/policy.h"

/* Whether the job is worth trying to start. */
static inline bool bl_room_admits(const bl_room *room, const bl_request *job)
{
    return job->planned <= bl_room_longest(room, job->shape.cores);
}

static inline bool bl_is_held(bl_view *view, const bl_request *job)
{
    return job->limit_class && bl_view_holder(view, job);
}

typedef struct bl_wait_queue bl_wait_queue;

typedef struct bl_wait_queue_type {
    bool (*add)(bl_wait_queue *queue, const bl_request *job, bl_error *error);
    /* For a job that is cancelled. False if it is not in this queue. */
    bool (*remove)(bl_wait_queue *queue, const bl_request *job);
    /* The fewest cores that a queued job needs; INT32_MAX if there is none. */
    int32_t (*narrowest)(const bl_wait_queue *queue);
    /* Fixes the order for this pass. NULL if the order never changes. */
    bool (*sort)(bl_wait_queue *queue, bl_view *view, bl_error *error);
    /* The first job that no limit holds, or NULL. */
    const bl_request *(*head)(bl_wait_queue *queue, bl_view *view);
    /* Removes the job that `head` has just returned, which may have started since. */
    void (*remove_head)(bl_wait_queue *queue);
    /* Starts and removes each job that fits now, trying them in queue order or shortest first. */
    void (*start_all_that_fit)(bl_wait_queue *queue, bl_view *view, bool shortest_first);
    void (*destroy)(bl_wait_queue *queue);
} bl_wait_queue_type;

struct bl_wait_queue {
    const bl_wait_queue_type *type;
    bool is_in_arrival_order;
};

/* In arrival order, or by priority and then arrival. A pass visits only jobs that could start, so
 * its cost hardly depends on the length of the queue. */
bl_wait_queue *bl_indexed_queue(bool by_priority, bl_error *error);

#endif
