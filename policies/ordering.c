#include "policies/ordering.h"

#include <string.h>

#include "sim/shortcuts.h"

void bl_ordering_evaluate(const bl_ordering_problem *problem, bl_ordering *ordering, double enough)
{
    double loss = 0;
    for (size_t i = 0; i < problem->count && loss < enough; i++) {
        const bl_bid *bid = &problem->bids[ordering->bids[i]];
        bl_slot slot;
        if (i + 1 < problem->count)
            bl_plan_reserve_from(problem->plan, bid->job, bid->not_before, &slot);
        else /* it can be in nobody's way */
            slot.start = bl_plan_earliest_from(problem->plan, bid->job, bid->not_before);
        if (slot.start != bid->earliest)
            loss += bid->most - problem->worth(problem->view, bid, slot.start);
    }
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
