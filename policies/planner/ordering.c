#include "policies/planner/ordering.h"

#include <string.h>

#include "batchlab/site.h"
#include "sim/shortcuts.h"

double bl_ordering_worth(const bl_ordering_problem *problem, const bl_bid *bid, bl_time start)
{
    if (problem->wariness > 0 && start != BL_NEVER)
        start += (bl_time)(problem->wariness * (double)(start - bl_view_now(problem->view)));
    return problem->worth(problem->view, bid, start);
}

void bl_ordering_prepare(bl_ordering_problem *problem, bl_trials *trials)
{
    bl_trials_open(trials, problem->view);
    for (size_t i = 0; i < problem->count; i++) {
        bl_bid *bid = &problem->bids[i];
        bid->last_start = bid->earliest = bl_trials_add(trials, bid->job);
        bid->most = bid->last_worth = bl_ordering_worth(problem, bid, bid->earliest);
        bid->is_lost = bid->most == 0 && bl_view_is_monotone(problem->view, bid->job);
    }
    /* A pool answers as fast as a turn is looked up, unless equal jobs make most turns repeat. */
    if (bl_view_nodes(problem->view) > 0 || 8 * trials->unequal_count <= problem->count)
        problem->trials = trials;
    bl_plan_save(problem->plan);
}

static double loss_at(const bl_ordering_problem *problem, bl_bid *bid, bl_time start)
{
    if (start == bid->earliest)
        return 0;
    if (start != bid->last_start)
        bid->last_worth = bl_ordering_worth(problem, bid, start);
    bid->last_start = start;
    return bid->most - bid->last_worth;
}

static double loss_by_plan(const bl_ordering_problem *problem, const uint8_t *order, double enough)
{
    size_t count = problem->count;
    while (count > 0 && problem->bids[order[count - 1]].is_lost)
        count--;
    double loss = 0;
    for (size_t i = 0; i < count && loss < enough; i++) {
        bl_bid *bid = &problem->bids[order[i]];
        bl_slot slot;
        if (i + 1 == count)
            slot.start = bl_plan_earliest(problem->plan, bid->job, BL_NEVER);
        else
            bl_plan_reserve(problem->plan, bid->job, BL_NEVER, &slot);
        loss += loss_at(problem, bid, slot.start);
    }
    return loss;
}

/* A lost bid matters only if one of its family that is not lost comes after it. */
static double loss_by_trial(const bl_ordering_problem *problem, const uint8_t *order, double enough)
{
    bl_trials *trials = problem->trials;
    uint8_t ends[BL_ORDERING_MAX] = {0}; /* by family */
    for (size_t i = 0; i < problem->count; i++)
        if (!problem->bids[order[i]].is_lost)
            ends[trials->jobs[order[i]].family] = (uint8_t)(i + 1);
    bl_trials_begin(trials);
    double loss = 0;
    for (size_t i = 0; i < problem->count && loss < enough; i++) {
        size_t end = ends[trials->jobs[order[i]].family];
        if (i < end)
            loss += loss_at(problem, &problem->bids[order[i]],
                            bl_trials_next(trials, order[i], i + 1 == end));
    }
    return loss;
}

void bl_ordering_evaluate(const bl_ordering_problem *problem, bl_ordering *ordering, double enough)
{
    ordering->loss = problem->trials ? loss_by_trial(problem, ordering->bids, enough)
                                     : loss_by_plan(problem, ordering->bids, enough);
    bl_plan_restore(problem->plan);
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
