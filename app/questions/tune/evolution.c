#include "app/questions/tune/evolution.h"

#include <math.h>

#include <gsl/gsl_randist.h>

#include "app/questions/tune/front.h"

/* The chance that a draw by rank stops at each rank. */
static const double PRESSURE = 0.3;

/* A Gaussian step's width, as a fraction of its axis, is log-uniform between these. */
static const double NARROWEST = 0.02, WIDEST = 0.4;

enum {
    POPULATION = 10 /* the best so many give the differences */
};

bool bl_parents_init(bl_parents *self, const bl_goal *goal, const bl_candidates *known,
                     bl_error *error)
{
    *self = (bl_parents){{bl_duplicate(known->items, known->count, sizeof *known->items, error),
                          known->count, known->count},
                         .front = {0}};
    if (!self->ranked.items)
        return false;
    bl_sort(self->ranked.items, known->count, sizeof *known->items, bl_better_first);
    double least = self->ranked.items[0].loss;
    for (const bl_candidate *each = self->ranked.items; each < self->ranked.items + known->count;
         each++)
        if (each->loss < least) {
            least = each->loss;
            if (!bl_vec_push(&self->near_misses, *each, error))
                return false;
        }
    return !bl_goal_is_purchase(goal) || bl_find_front(goal, known, false, &self->front, error);
}

void bl_parents_free(bl_parents *self)
{
    free(self->ranked.items);
    free(self->near_misses.items);
    free(self->front.items);
}

static const bl_tuning_point *draw_by_rank(const bl_candidates *list, gsl_rng *random)
{
    return &list->items[(gsl_ran_geometric(random, PRESSURE) - 1) % list->count].point;
}

static const bl_tuning_point *draw_among(const bl_candidates *list, size_t most, gsl_rng *random)
{
    return &list->items[gsl_rng_uniform_int(random, BL_MIN(list->count, most))].point;
}

static const bl_tuning_point *draw_parent(const bl_parents *self, gsl_rng *random)
{
    if (self->front.count > 0 && gsl_rng_uniform(random) < 0.3)
        return draw_among(&self->front, SIZE_MAX, random);
    bool dares = self->near_misses.count > 0 && gsl_rng_uniform(random) < 0.25;
    return draw_by_rank(dares ? &self->near_misses : &self->ranked, random);
}

static int32_t draw_coordinate(const bl_tuning_axis *axis, gsl_rng *random)
{
    return bl_coordinate(axis, (int32_t)gsl_rng_uniform_int(random, (unsigned long)axis->count));
}

/* The step is rounded up or down at random, so that even a small one may have an effect. */
static int32_t move(const bl_tuning_axis *axis, int32_t from, double step, gsl_rng *random)
{
    double position = floor(bl_position(axis, from) + step + gsl_rng_uniform(random));
    return bl_coordinate(axis, (int32_t)fmin(fmax(position, 0), axis->count - 1));
}

static void mutate(const bl_space *space, bl_tuning_point *point, gsl_rng *random)
{
    size_t certain = gsl_rng_uniform_int(random, space->count);
    double width = NARROWEST * pow(WIDEST / NARROWEST, gsl_rng_uniform(random));
    for (size_t a = 0; a < space->count; a++) {
        const bl_tuning_axis *axis = &space->axes[a];
        if (a != certain && gsl_rng_uniform(random) * (double)space->count >= 1)
            continue;
        point->at[a] = axis->is_ordered
                           ? move(axis, point->at[a],
                                  gsl_ran_gaussian(random, fmax(width * axis->count, 1)), random)
                           : draw_coordinate(axis, random);
    }
}

static void add_difference(const bl_space *space, bl_tuning_point *point, const bl_tuning_point *to,
                           const bl_tuning_point *from, gsl_rng *random)
{
    double weight = gsl_ran_flat(random, 0.3, 1);
    for (size_t a = 0; a < space->count; a++) {
        const bl_tuning_axis *axis = &space->axes[a];
        int32_t difference = bl_position(axis, to->at[a]) - bl_position(axis, from->at[a]);
        if (axis->is_ordered && difference != 0)
            point->at[a] = move(axis, point->at[a], weight * difference, random);
    }
}

static void cross(const bl_space *space, bl_tuning_point *point, const bl_tuning_point *other,
                  gsl_rng *random)
{
    for (size_t a = 0; a < space->count; a++)
        if (gsl_rng_uniform(random) < 0.5)
            point->at[a] = other->at[a];
}

bl_tuning_point bl_breed(const bl_space *space, const bl_parents *parents, gsl_rng *random)
{
    bl_tuning_point child = *draw_parent(parents, random);
    double way = gsl_rng_uniform(random);
    if (way < 0.5) {
        mutate(space, &child, random);
    } else if (way < 0.8) {
        const bl_tuning_point *to = draw_among(&parents->ranked, POPULATION, random);
        add_difference(space, &child, to, draw_among(&parents->ranked, POPULATION, random), random);
    } else {
        cross(space, &child, draw_parent(parents, random), random);
    }
    /* The present value may lie outside an axis's range, but a child's do not. */
    for (size_t a = 0; a < space->count; a++)
        child.at[a] = bl_coordinate(&space->axes[a], bl_position(&space->axes[a], child.at[a]));
    return child;
}

bl_tuning_point bl_nudge_best(const bl_space *space, const bl_parents *parents, gsl_rng *random)
{
    bl_tuning_point point = parents->ranked.items[0].point;
    size_t a = gsl_rng_uniform_int(random, space->count);
    const bl_tuning_axis *axis = &space->axes[a];
    double step = gsl_ran_geometric(random, 0.6) * fmax(NARROWEST * axis->count, 1);
    if (axis->is_ordered)
        point.at[a] = move(axis, point.at[a], gsl_rng_uniform(random) < 0.5 ? step : -step, random);
    return point;
}

bl_tuning_point bl_draw_point(const bl_space *space, gsl_rng *random)
{
    bl_tuning_point point = bl_present_point();
    for (size_t a = 0; a < space->count; a++)
        point.at[a] = draw_coordinate(&space->axes[a], random);
    return point;
}

void bl_retreat(const bl_space *space, bl_tuning_point *point, gsl_rng *random)
{
    size_t a = gsl_rng_uniform_int(random, space->count);
    const bl_tuning_axis *axis = &space->axes[a];
    double way_back = axis->nearest - bl_position(axis, point->at[a]);
    point->at[a] =
        move(axis, point->at[a],
             copysign(fmin(fabs(way_back), fmax(fabs(way_back) / 8, 1)), way_back), random);
}
