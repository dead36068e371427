#include "app/questions/tune/front.h"

#include <math.h>

/* A knee has brought at least this much more of the whole gain than it has cost of the money. */
static const double KNEE_LEAST = 0.2;

const bl_target *bl_what_is_bought(const bl_goal *goal)
{
    if (!bl_is_cost(&goal->objective))
        return &goal->objective;
    for (size_t t = 0; t < goal->target_count; t++)
        if (!bl_is_cost(&goal->targets[t]))
            return &goal->targets[t];
    return NULL;
}

static double shown_value(const bl_goal *goal, const bl_candidate *candidate)
{
    const bl_target *bought = bl_what_is_bought(goal);
    return bought == &goal->objective ? candidate->whole
                                      : candidate->values[bought - goal->targets];
}

/* Less is better. It is NaN or infinite for a candidate that does not count. */
static double shortfall(const bl_goal *goal, const bl_candidate *candidate, bool is_for_show)
{
    const bl_target *bought = bl_what_is_bought(goal);
    bool is_objective = bought == &goal->objective;
    if (!bought || candidate->failed || bl_goal_overdraft(goal, candidate) > 0 ||
        (is_objective && candidate->excess > 0))
        return (double)NAN;
    if (is_objective && !is_for_show)
        return candidate->loss;
    return bought->is_upper ? shown_value(goal, candidate) : -shown_value(goal, candidate);
}

static int cheapest_first(const void *left, const void *right)
{
    const bl_candidate *a = left, *b = right;
    int order = BL_COMPARE(a->cost, b->cost);
    return order ? order : bl_better_first(a, b);
}

bool bl_find_front(const bl_goal *goal, const bl_candidates *candidates, bool is_for_show,
                   bl_candidates *front, bl_error *error)
{
    for (size_t i = 0; i < candidates->count; i++) {
        const bl_candidate *each = &candidates->items[i];
        if (isfinite(shortfall(goal, each, is_for_show) + each->cost) &&
            !bl_vec_push(front, *each, error))
            return false;
    }
    bl_sort(front->items, front->count, sizeof *front->items, cheapest_first);
    size_t kept = 0;
    for (size_t i = 0; i < front->count; i++) {
        const bl_candidate *next = &front->items[i], *last = kept ? &front->items[kept - 1] : NULL;
        if (last && shortfall(goal, next, is_for_show) >= shortfall(goal, last, is_for_show))
            continue;
        kept -= last && last->cost == next->cost;
        front->items[kept++] = *next;
    }
    front->count = kept;
    return true;
}

static double share_of_gain(const bl_goal *goal, const bl_candidates *front, size_t i)
{
    double first = shown_value(goal, front->items);
    return (shown_value(goal, &front->items[i]) - first) /
           (shown_value(goal, &front->items[front->count - 1]) - first);
}

/* The mix that is farthest from the straight line between the ends; 0 if none is far. */
static size_t find_knee(const bl_goal *goal, const bl_candidates *front)
{
    size_t knee = 0;
    double most = KNEE_LEAST;
    for (size_t i = 1; i + 1 < front->count; i++) {
        double spent = (front->items[i].cost - front->items[0].cost) /
                       (front->items[front->count - 1].cost - front->items[0].cost),
               lead = share_of_gain(goal, front, i) - spent;
        if (lead > most) {
            most = lead;
            knee = i;
        }
    }
    return knee;
}

void bl_front_to_json(const bl_goal *goal, const bl_space *space, const bl_candidates *front,
                      cJSON *parent)
{
    cJSON *list = bl_json_add_array(parent, "budgets");
    size_t knee = find_knee(goal, front);
    for (size_t i = 0; i < front->count; i++) {
        cJSON *row = bl_json_add_object(list, NULL);
        bl_json_add_number(row, "cost", front->items[i].cost);
        bl_point_to_json(space, &front->items[i].point, row, "settings");
        bl_json_add_number(row, "value", shown_value(goal, &front->items[i]));
        bl_json_add_number(row, "share_of_gain", i ? share_of_gain(goal, front, i) : 0);
        bl_json_add_flag(row, "is_knee", i > 0 && i == knee);
    }
}
