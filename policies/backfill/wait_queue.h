/* The waiting jobs in a policy's order, as the backfilling loop uses them. */
#ifndef BL_POLICIES_BACKFILL_WAIT_QUEUE_H
#define BL_POLICIES_BACKFILL_WAIT_QUEUE_H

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
    /* For a job of this queue that leaves it in any way but those below. */
    void (*remove)(bl_wait_queue *queue, const bl_request *job);
    /* The fewest cores that a queued job needs; INT32_MAX if there is none. */
    int32_t (*narrowest)(const bl_wait_queue *queue);
    /* Fixes the order for this pass. NULL if there is nothing to do. */
    bool (*sort)(bl_wait_queue *queue, bl_view *view, bl_error *error);
    /* The first job that no limit holds, or NULL. */
    const bl_request *(*head)(bl_wait_queue *queue, bl_view *view);
    /* Removes the job that `head` has just returned, which may have started since. */
    void (*remove_head)(bl_wait_queue *queue);
    /* Has `head` look past that job until the next `sort`. NULL if the queue cannot. */
    void (*pass_head)(bl_wait_queue *queue);
    /* Starts and removes each job that fits now, trying them in queue order or shortest first. */
    void (*start_all_that_fit)(bl_wait_queue *queue, bl_view *view, bool shortest_first);
    void (*destroy)(bl_wait_queue *queue);
} bl_wait_queue_type;

struct bl_wait_queue {
    const bl_wait_queue_type *type;
    bool is_in_arrival_order;
};

/* An order by a score of each job alone. The highest goes first, and ties go in arrival order. */
typedef struct bl_ranking {
    double (*score)(bl_view *view, const bl_request *job);
    /* If false, a job's score never rises as it waits. If true, the score reads only the job's
     * cores, `planned` and `arrival`, and is never lower for a job that is shorter or came sooner.
     */
    bool ages;
    bl_time max_wait; /* jobs that have waited so long go first, oldest first */
} bl_ranking;

/* An order by arrival, in which some jobs count as having come earlier than they did. */
typedef struct bl_leads {
    void *context;
    /* Jobs of one size and priority for which this is equal have the same lead. */
    int64_t (*tier)(void *context, const bl_request *job);
    /* How much earlier: the first, less the second. That one may be NULL, and changes only at
     * multiples of `period`. */
    bl_time (*lead)(void *context, const bl_request *job);
    bl_time (*handicap)(void *context, int64_t tier);
    bl_time period;
    void (*started)(void *context, const bl_request *job);
} bl_leads;

/* In arrival order, or by priority and then arrival; in the order of a ranking; and by leads. A
 * pass visits only jobs that could start, so its cost hardly depends on the length of the queue.
 * Jobs must be added as they arrive. */
bl_wait_queue *bl_indexed_queue(bl_view *view, bool by_priority, bl_error *error);
bl_wait_queue *bl_ranked_queue(bl_view *view, const bl_ranking *ranking, bl_error *error);
bl_wait_queue *bl_led_queue(bl_view *view, const bl_leads *leads, bl_error *error);

/* Sets a job of a ranked queue aside, or brings it back. Such a job keeps its place and counts for
 * `narrowest`, but is never the head and is never started. */
void bl_ranked_queue_set_aside(bl_wait_queue *queue, const bl_request *job, bool aside);

/* False only if no job of a ranked or led queue, even of those set aside, can start for the rest of
 * this pass, as long as nothing is given back to the plan. */
bool bl_ranked_queue_may_start(const bl_wait_queue *queue);

#endif
