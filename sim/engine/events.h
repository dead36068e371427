/* The queue of all that is due to happen, but for the log's own arrivals, which are in order
 * already (arrivals.h).
 *
 * Events are in a total order: by time, then by type, then by rank. None is ever removed early. One
 * that has been overtaken, such as the end of a job that was preempted, stays until it reaches the
 * front, where the loop recognises it and drops it. */
#ifndef BL_SIM_ENGINE_EVENTS_H
#define BL_SIM_ENGINE_EVENTS_H

#include "base/assert.h"
#include "base/heap.h"
#include "batchlab/time.h"

/* In the order in which they are applied at one instant. */
typedef enum bl_event_type {
    BL_EVENT_END,          /* a running job's true or planned end; ranked by its `order` */
    BL_EVENT_CANCELLATION, /* a job's patience runs out; ranked likewise */
    BL_EVENT_FAILURE,      /* a node fails; the rank is the node */
    BL_EVENT_OUTAGE,       /* one that was not announced begins; the rank is its position */
    BL_EVENT_BOOT,         /* as an end, for a job that awaits its nodes */
    BL_EVENT_REOPENING,    /* an outage, a repair or a job's clearing ends */
    BL_EVENT_CAP,          /* the power cap changes, or a change is announced */
    BL_EVENT_LAST_CHANCE,  /* the cap has no more time for a job; ranked by its `order` */
    BL_EVENT_ARRIVAL,      /* a job that was deferred or interrupted; the rank is its index */
    BL_EVENT_WAKE,         /* the policy asked for a pass */
    BL_EVENT_TYPES
} bl_event_type;

typedef struct bl_event {
    bl_time time;
    bl_event_type type;
    uint64_t rank;
    struct bl_live_job *job; /* only for those that concern one */
} bl_event;

/* All zeros is an empty one. The owner frees `heap.items`. */
typedef struct bl_events {
    bl_heap heap; /* the type is in the top bits of each entry's tie, and the rank below it */
    size_t pending[BL_EVENT_TYPES];
} bl_events;

#define BL_EVENT_RANK_BITS 56

static inline bool bl_event_before(const bl_event *a, const bl_event *b)
{
    return a->time != b->time   ? a->time < b->time
           : a->type != b->type ? a->type < b->type
                                : a->rank < b->rank;
}

static inline bool bl_events_add(bl_events *events, bl_event event, bl_error *error)
{
    BL_ASSERT(event.rank >> BL_EVENT_RANK_BITS == 0);
    uint64_t tie = (uint64_t)event.type << BL_EVENT_RANK_BITS | event.rank;
    events->pending[event.type]++;
    return bl_heap_push(&events->heap, (bl_heap_entry){event.time, tie, event.job}, error);
}

/* BL_NEVER if there is no event. */
static inline bl_time bl_events_next_time(const bl_events *events)
{
    return events->heap.count > 0 ? events->heap.items[0].key : BL_NEVER;
}

/* The events are at the places up to `heap.count`, in no order but that the first is at 0. */
static inline bl_event bl_events_at(const bl_events *events, size_t place)
{
    const bl_heap_entry *entry = &events->heap.items[place];
    return (bl_event){entry->key, (bl_event_type)(entry->tie >> BL_EVENT_RANK_BITS),
                      entry->tie & ((UINT64_C(1) << BL_EVENT_RANK_BITS) - 1), entry->item};
}

/* There must be one. */
static inline bl_event bl_events_first(const bl_events *events)
{
    return bl_events_at(events, 0);
}

static inline void bl_events_drop_first(bl_events *events)
{
    events->pending[bl_heap_pop(&events->heap).tie >> BL_EVENT_RANK_BITS]--;
}

#endif
