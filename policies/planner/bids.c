#include "policies/planner/bids.h"

/* Bids in the backlog rank from here on: behind all that the last pass served, and ahead of new
 * ones. Their order among themselves is worked out only for those that reach the window. */
static const uint32_t BACKLOG_RANK = UINT32_MAX - BL_ORDERING_MAX;

void bl_bids_appraise(bl_bids *bids, bl_wait_queue *waiting)
{
    bl_backlog *backlog = &bids->backlog;
    bl_time now = bl_view_now(backlog->view), overdue_if_before = now - backlog->max_wait;
    size_t kept = 0;
    for (size_t i = 0; i < bids->front.count; i++) {
        bl_bid *bid = &bids->front.items[i];
        double worth =
            bid->job->arrival <= overdue_if_before ? 0 : backlog->worth(backlog->view, bid, now);
        bid->density = bl_density(bid->job, worth);
        if (worth > 0)
            bids->front.items[kept++] = *bid;
        else
            bl_ranked_queue_set_aside(waiting, bid->job, false);
    }
    bids->front.count = kept;
    for (const bl_request *job; (job = bl_backlog_take_expired(backlog));)
        bl_ranked_queue_set_aside(waiting, job, false);
}

static int denser_first(const void *left, const void *right)
{
    const bl_bid *a = left, *b = right;
    return a->density != b->density ? BL_COMPARE(b->density, a->density)
                                    : BL_COMPARE(a->job->order, b->job->order);
}

static int as_last_time(const void *left, const void *right)
{
    const bl_bid *a = left, *b = right;
    return a->rank != b->rank ? BL_COMPARE(a->rank, b->rank)
                              : BL_COMPARE(a->job->order, b->job->order);
}

/* Moves the bids that no limit holds to the front, keeping their order. */
static void put_held_last(bl_bids *bids)
{
    bl_bid *front = bids->front.items;
    bids->free = 0;
    for (size_t i = 0; i < bids->front.count; i++) {
        if (bl_is_held(bids->backlog.view, front[i].job) || bids->free++ == i)
            continue;
        bl_bid held = front[bids->free - 1];
        front[bids->free - 1] = front[i];
        front[i] = held;
    }
}

bool bl_bids_draw(bl_bids *bids, bl_error *error)
{
    bl_bid drawn = *bl_backlog_densest(&bids->backlog);
    drawn.rank = BACKLOG_RANK;
    bl_backlog_remove(&bids->backlog, drawn.job);
    bids->free++;
    return bl_vec_push(&bids->front, drawn, error);
}

static bool shelve_beyond_window(bl_bids *bids, bl_error *error)
{
    for (; bids->front.count > bids->window; bids->free--)
        if (!bl_backlog_add(&bids->backlog, &bids->front.items[--bids->front.count], error))
            return false;
    return true;
}

/* Leaves the densest of all bids in the front, which is in order of density before and after. */
static bool fill_window(bl_bids *bids, bl_error *error)
{
    while (shelve_beyond_window(bids, error)) {
        const bl_bid *rival = bl_backlog_densest(&bids->backlog);
        size_t at = bids->front.count;
        while (rival && at > 0 && denser_first(rival, &bids->front.items[at - 1]) < 0)
            at--;
        if (!rival || at == bids->window)
            return true;
        if (!bl_bids_draw(bids, error))
            break;
        bl_bid *front = bids->front.items, drawn = front[bids->front.count - 1];
        memmove(front + at + 1, front + at, (bids->front.count - 1 - at) * sizeof *front);
        front[at] = drawn;
    }
    return false;
}

/* The last pass had the backlog in order of density at its own time. */
static void rank_those_drawn(bl_bids *bids)
{
    const bl_backlog *backlog = &bids->backlog;
    bl_heap_entry drawn[BL_ORDERING_MAX];
    bl_heap then = {drawn, 0, BL_COUNT(drawn)};
    for (bl_bid *bid = bids->front.items; bid < bids->front.items + bids->front.count; bid++)
        if (bid->rank == BACKLOG_RANK) {
            double worth = backlog->worth(backlog->view, bid, bids->last_lined_up);
            bl_heap_insert(&then, (bl_heap_entry){bl_heap_falling_key(bl_density(bid->job, worth)),
                                                  bid->job->order, bid});
        }
    for (uint32_t rank = BACKLOG_RANK; then.count > 0; rank++)
        ((bl_bid *)bl_heap_pop(&then).item)->rank = rank;
}

/* Under limits there is no backlog: the order of held bids depends on every pass so far. */
static bool needs_backlog(const bl_bids *bids)
{
    return bids->backlog.count > 0 ||
           (bids->front.count > 3 * bids->window && !bl_view_has_limits(bids->backlog.view));
}

bool bl_bids_line_up(bl_bids *bids, bl_error *error)
{
    put_held_last(bids);
    if (bids->free > bids->window || needs_backlog(bids))
        bl_sort(bids->front.items, bids->free, sizeof(bl_bid), denser_first);
    if (needs_backlog(bids)) {
        if (!fill_window(bids, error))
            return false;
        rank_those_drawn(bids);
        if (bids->backlog.count == 0)
            bl_sort(bids->front.items, bids->free, sizeof(bl_bid), as_last_time);
    }
    bids->last_lined_up = bl_view_now(bids->backlog.view);
    return true;
}

void bl_bids_remove(bl_bids *bids, const bl_request *job)
{
    if (bl_backlog_remove(&bids->backlog, job))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < bids->front.count; i++)
        if (bids->front.items[i].job != job)
            bids->front.items[kept++] = bids->front.items[i];
    bids->front.count = kept;
}

void bl_bids_free(bl_bids *bids)
{
    free(bids->front.items);
    bl_backlog_free(&bids->backlog);
}
