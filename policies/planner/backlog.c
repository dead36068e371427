#include "policies/planner/backlog.h"

#include "sim/site_view.h"

/* A bid that leaves is only marked, by having no job. Each heap drops it when it comes to the top.
 */
typedef struct shelved {
    bl_bid bid;
    int heaps; /* that still have it */
} shelved;

static void let_go(shelved *each)
{
    if (--each->heaps == 0)
        free(each);
}

static shelved *top_of(bl_heap *heap)
{
    while (heap->count > 0) {
        shelved *top = heap->items[0].item;
        /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a heap has each bid only once */
        if (top->bid.job)
            return top;
        bl_heap_pop(heap);
        let_go(top);
    }
    return NULL;
}

static bl_time expiry_of(const bl_backlog *backlog, const bl_bid *bid)
{
    bl_time worthy = bl_view_now(backlog->view), expired = bid->job->arrival + backlog->max_wait;
    while (expired - worthy > 1) {
        bl_time middle = worthy + (expired - worthy) / 2;
        if (backlog->worth(backlog->view, bid, middle) > 0)
            worthy = middle;
        else
            expired = middle;
    }
    return expired;
}

static bl_heap_entry rank_of(shelved *each)
{
    return (bl_heap_entry){bl_heap_falling_key(each->bid.density), each->bid.job->order, each};
}

bool bl_backlog_add(bl_backlog *backlog, const bl_bid *bid, bl_error *error)
{
    if (!bl_vec_reserve(&backlog->by_density, backlog->by_density.count + 1, error) ||
        !bl_vec_reserve(&backlog->by_expiry, backlog->by_expiry.count + 1, error))
        return false;
    shelved *added = bl_duplicate(&(shelved){*bid, 2}, 1, sizeof *added, error);
    if (!added)
        return false;
    if (!bid->expiry)
        added->bid.expiry = expiry_of(backlog, bid);
    bl_heap_insert(&backlog->by_density, rank_of(added));
    bl_heap_insert(&backlog->by_expiry, (bl_heap_entry){added->bid.expiry, bid->job->order, added});
    *bl_view_note(bid->job) = added;
    backlog->count++;
    return true;
}

bool bl_backlog_remove(bl_backlog *backlog, const bl_request *job)
{
    shelved *own = *bl_view_note(job);
    if (!own)
        return false;
    *bl_view_note(job) = NULL;
    own->bid.job = NULL;
    backlog->count--;
    return true;
}

const bl_request *bl_backlog_take_expired(bl_backlog *backlog)
{
    const shelved *soonest = top_of(&backlog->by_expiry);
    if (!soonest || backlog->by_expiry.items[0].key > bl_view_now(backlog->view))
        return NULL;
    const bl_request *job = soonest->bid.job;
    bl_backlog_remove(backlog, job);
    return job;
}

const bl_bid *bl_backlog_densest(bl_backlog *backlog)
{
    bl_heap *heap = &backlog->by_density;
    for (shelved *top; (top = top_of(heap));) {
        double worth = backlog->worth(backlog->view, &top->bid, bl_view_now(backlog->view));
        top->bid.density = bl_density(top->bid.job, worth);
        if (rank_of(top).key == heap->items[0].key)
            return &top->bid;
        bl_heap_pop(heap);
        bl_heap_insert(heap, rank_of(top));
    }
    return NULL;
}

static void free_heap(bl_heap *heap)
{
    for (size_t i = 0; i < heap->count; i++)
        let_go(heap->items[i].item);
    free(heap->items);
}

void bl_backlog_free(bl_backlog *backlog)
{
    free_heap(&backlog->by_density);
    free_heap(&backlog->by_expiry);
}
