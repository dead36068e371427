#include "policies/ordering.h"

#include <string.h>

#include "batchlab/site.h"
#include "sim/shortcuts.h"

/* A pool scans from the present faster than it finds where else to begin. */
bl_time bl_search_from(const bl_view *view, const bl_request *job, bl_time time)
{
    return bl_view_nodes(view) > 0 && bl_view_is_monotone(view, job) ? time : 0;
}

/* To the plan. Priority counts under pairing. */
static bool are_equal(const bl_request *a, const bl_request *b)
{
    return a->planned == b->planned && a->priority == b->priority &&
           memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

/* Gives the bid its earliest slot. If no other is to follow, it needs no reservation. */
static inline bl_time take_turn(const bl_ordering_problem *problem, const bl_bid *bid, bool is_last)
{
    if (is_last)
        return bl_plan_earliest_from(problem->plan, bid->job, bid->not_before);
    bl_slot slot;
    bl_plan_reserve_from(problem->plan, bid->job, bid->not_before, &slot);
    return slot.start;
}

void bl_ordering_prepare(bl_ordering_problem *problem, bl_time *room)
{
    bool all_are_equal = true;
    for (size_t i = 0; i < problem->count; i++) {
        bl_bid *bid = &problem->bids[i];
        bool repeats = i > 0 && are_equal(bid[-1].job, bid->job);
        all_are_equal &= i == 0 || repeats;
        bid->earliest =
            repeats ? bid[-1].earliest : bl_plan_earliest(problem->plan, bid->job, BL_NEVER);
        bid->not_before = bl_search_from(problem->view, bid->job, bid->earliest);
        bid->most = bid->last_worth = problem->worth(problem->view, bid, bid->earliest);
        bid->last_start = bid->earliest;
        bid->is_lost = bid->most == 0 && bl_view_is_monotone(problem->view, bid->job);
    }
    bl_plan_save(problem->plan);
    if (!all_are_equal)
        return;
    for (size_t i = 0; i < problem->count; i++)
        room[i] = take_turn(problem, &problem->bids[i], i + 1 == problem->count);
    bl_plan_restore(problem->plan);
    problem->starts = room;
}

void bl_ordering_evaluate(const bl_ordering_problem *problem, bl_ordering *ordering, double enough)
{
    size_t count = problem->count;
    while (count > 0 && problem->bids[ordering->bids[count - 1]].is_lost)
        count--;
    double loss = 0;
    for (size_t i = 0; i < count && loss < enough; i++) {
        bl_bid *bid = &problem->bids[ordering->bids[i]];
        bl_time start =
            problem->starts ? problem->starts[i] : take_turn(problem, bid, i + 1 == count);
        if (start == bid->earliest)
            continue;
        if (start != bid->last_start)
            bid->last_worth = problem->worth(problem->view, bid, start);
        bid->last_start = start;
        loss += bid->most - bid->last_worth;
    }
    if (!problem->starts)
        bl_plan_restore(problem->plan);
    ordering->loss = loss;
}

static bool goes_before(const bl_bid *a, const bl_bid *b, bl_ordering_rule rule)
{
    if (rule == BL_AS_LAST_TIME && a->rank != b->rank)
        return a->rank < b->rank;
    if (rule == BL_BY_DENSITY && a->density != b->density)
        return a->density > b->density;
    if (rule == BL_BY_WORTH && a->most != b->most)
        return a->most > b->most;
    if (rule == BL_BY_PRIORITY && a->job->priority != b->job->priority)
        return a->job->priority > b->job->priority;
    return a->job->order < b->job->order;
}

/* Moves each new job from the end to just behind the last job of higher density. */
static void place_new_jobs(const bl_ordering_problem *problem, uint8_t *order)
{
    for (size_t i = 0; i < problem->count; i++) {
        uint8_t moved = order[i];
        if (problem->bids[moved].rank != UINT32_MAX)
            continue;
        size_t at = i;
        while (at > 0 && problem->bids[order[at - 1]].density < problem->bids[moved].density)
            at--;
        memmove(order + at + 1, order + at, i - at);
        order[at] = moved;
    }
}

void bl_ordering_by_rule(const bl_ordering_problem *problem, bl_ordering_rule rule,
                         bl_ordering *ordering)
{
    uint8_t *order = ordering->bids;
    for (size_t i = 0; i < problem->count; i++) {
        size_t at = i;
        for (; at > 0 && goes_before(&problem->bids[i], &problem->bids[order[at - 1]], rule); at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)i;
    }
    if (rule == BL_AS_LAST_TIME)
        place_new_jobs(problem, order);
}
