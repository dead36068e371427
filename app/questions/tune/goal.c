#include "app/questions/tune/goal.h"

#include <math.h>
#include <string.h>

static const double NEGLIGIBLE_FRACTION = 0.005;

/* Logs record whole seconds. */
static const double NEGLIGIBLE_SECONDS = 1;

/* A target on the jobs that finish bounds every way to lose one. */
static bool has_target_for(const bl_goal *goal, bl_metric_id way_to_lose)
{
    for (const bl_target *each = goal->targets; each < goal->targets + goal->target_count; each++)
        if (!*each->group && each->entry->id == (each->is_upper ? way_to_lose : BL_METRIC_FINISHED))
            return true;
    return false;
}

size_t bl_count_lost(const bl_goal *goal, const cJSON *metrics)
{
    double lost = 0;
    for (size_t i = 0; i < BL_WAYS_TO_LOSE; i++)
        if (!has_target_for(goal, bl_ways_to_lose[i]))
            lost += fmax(bl_metric_value(metrics, bl_ways_to_lose[i]), 0);
    return (size_t)lost;
}

size_t bl_goal_overdraft(const bl_goal *goal, const bl_candidate *candidate)
{
    size_t rejected = candidate->rejected - BL_MIN(candidate->rejected, goal->most_rejected),
           lost = candidate->lost - BL_MIN(candidate->lost, goal->most_lost);
    return BL_MAX(rejected, lost);
}

bool bl_goal_settle(bl_goal *goal, const cJSON *metrics, size_t rejected, bl_error *error)
{
    goal->most_rejected = has_target_for(goal, BL_METRIC_REJECTED) ? SIZE_MAX : rejected;
    goal->most_lost = bl_count_lost(goal, metrics);
    for (bl_target *target = goal->targets; target < goal->targets + goal->target_count; target++) {
        if (!bl_target_exists(target, metrics, error))
            return false;
        if (target->is_relative)
            target->limit *= bl_target_value(target, metrics);
        if (isnan(target->limit))
            return bl_fail(error, "--target %.200s: it has no value at present; write a limit",
                           target->text);
    }
    return bl_target_exists(&goal->objective, metrics, error);
}

/* It is above 0 for any miss, even of a strict target by nothing. */
static double excess_over(const bl_target *target, double value)
{
    const double least = 1e-9;
    if (bl_target_is_met(target, value))
        return 0;
    double scale = target->limit != 0 ? fabs(target->limit) : 1;
    return isnan(value) ? (double)INFINITY : fmax(fabs(value - target->limit) / scale, least);
}

void bl_goal_rate(const bl_goal *goal, bl_candidate *self)
{
    self->loss = self->excess = (double)INFINITY;
    if (self->failed || isnan(self->objective))
        return;
    self->loss = goal->objective.is_upper ? self->objective : -self->objective;
    self->excess = log2(1 + (double)bl_goal_overdraft(goal, self));
    for (size_t t = 0; t < goal->target_count; t++)
        self->excess += excess_over(&goal->targets[t], self->values[t]);
}

int bl_better_first(const void *left, const void *right)
{
    const bl_candidate *a = left, *b = right;
    int order = BL_COMPARE(a->excess, b->excess);
    order = order ? order : BL_COMPARE(a->loss, b->loss);
    order = order ? order : BL_COMPARE(fmax(a->cost, 0), fmax(b->cost, 0));
    order = order ? order : BL_COMPARE(bl_point_changes(&a->point), bl_point_changes(&b->point));
    for (size_t axis = 0; !order && axis < BL_AXES_MAX; axis++)
        order = BL_COMPARE(a->point.at[axis], b->point.at[axis]);
    return order ? order : strcmp(a->policy ? a->policy : "", b->policy ? b->policy : "");
}

bool bl_goal_is_purchase(const bl_goal *goal)
{
    for (size_t t = 0; t < goal->target_count; t++)
        if (bl_is_cost(&goal->targets[t]))
            return true;
    return bl_is_cost(&goal->objective);
}

bool bl_goal_affords(const bl_goal *goal, double cost)
{
    for (size_t t = 0; t < goal->target_count; t++)
        if (bl_is_cost(&goal->targets[t]) && !bl_target_is_met(&goal->targets[t], cost))
            return false;
    return true;
}

bool bl_is_negligible(const bl_target *target, double a, double b)
{
    double gap = fabs(a - b);
    return gap == 0 ||
           (!bl_is_cost(target) && gap <= NEGLIGIBLE_FRACTION * fmax(fabs(a), fabs(b))) ||
           (target->entry->unit == BL_UNIT_SECONDS && gap <= NEGLIGIBLE_SECONDS);
}
