#include "app/questions/tune/search.h"

#include <math.h>

#include "app/questions/tune/evolution.h"
#include "app/questions/tune/surrogate.h"

enum {
    LEG_RUNS = 400,   /* at most */
    GENERATIONS = 24, /* of a leg that is not screened */
    SMALLEST_GENERATION = 4,
    SCREENED_GENERATION = 20,
    KEPT_LEAST = 4,             /* of a screened generation */
    WHOLE_LEAST = 60,           /* of a leg's runs, since slices cannot tell close rivals apart */
    ONE_AT_RANDOM_IN = 6,       /* of evolution's runs, at its start */
    POINTS_PRICED_PER_RUN = 50, /* to find out whether few enough can be afforded */
    ATTEMPTS = 30,              /* at a point that is new, of each kind */
    RIVALS = 24,                /* children, of which the surrogate chooses one */
    ONE_UNSIFTED_IN = 3,
    RETREATS = 100
};

void bl_search_free(bl_search *self)
{
    free(self->all.items);
    free(self->found.items);
    free(self->at_random.items);
    *self = (bl_search){0};
}

/* A point whose machine cannot be built is let through, for its replay to say why. */
static bool can_afford(const bl_replayer *replayer, const bl_tuning_point *point, double ceiling,
                       bool *can, bl_error *error)
{
    double cost = (double)NAN;
    bool ok = !bl_goal_is_purchase(replayer->goal) ||
              bl_space_price(replayer->space, point, &cost, error);
    *can = isnan(cost) || (bl_goal_affords(replayer->goal, cost) && cost <= ceiling);
    return ok;
}

bool bl_search_plan(bl_search *self, const bl_replayer *replayer, size_t runs,
                    const bl_experiment *present, bl_error *error)
{
    bool is_purchase = bl_goal_is_purchase(replayer->goal);
    double size = bl_space_size(replayer->space);
    *self = (bl_search){runs, .is_exhaustive =
                                  size <= (double)runs * (is_purchase ? POINTS_PRICED_PER_RUN : 1)};
    for (size_t n = 0; self->is_exhaustive && n < (size_t)size; n++) {
        bl_tuning_point point = bl_space_nth(replayer->space, n);
        bool can;
        if (!can_afford(replayer, &point, (double)INFINITY, &can, error) ||
            (can && !bl_vec_push(&self->all, point, error)))
            return false;
        self->is_exhaustive = self->all.count <= runs;
    }
    /* Every mix of a purchase is a point on the curve of budgets, so none is only screened. */
    if (!self->is_exhaustive && !is_purchase && runs >= 2 * WHOLE_LEAST)
        self->slices = bl_choose_slices(&replayer->blocks, replayer->space, present);
    return true;
}

static size_t count_legs(const bl_search *self)
{
    return (self->budget + LEG_RUNS - 1) / LEG_RUNS;
}

size_t bl_search_parts(const bl_search *self)
{
    return self->is_exhaustive ? BL_MAX(self->all.count, 1) : 2 * count_legs(self);
}

size_t bl_search_replays(const bl_search *self)
{
    return self->is_exhaustive ? self->all.count
                               : 2 * (self->budget + (self->slices.count ? self->budget / 3 : 0));
}

/* Legs come in pairs, one of each kind, which begin with the same points. */
typedef struct leg {
    size_t pair, budget;
    bool is_random;
    BL_VEC(bl_tuning_point) tried;
    bl_candidates known; /* what was replayed whole, with the present first */
    size_t first, count; /* its candidates in the present batch */
} leg;

typedef struct race {
    bl_replayer *replayer;
    BL_VEC(leg) legs;
    bl_candidates batch;
    size_t generation;
    const bl_slice *slice; /* for this generation; may be NULL */
} race;

static bool is_new(const leg *own, const bl_tuning_point *point)
{
    for (size_t i = 0; i < own->tried.count; i++)
        if (bl_same_point(&own->tried.items[i], point))
            return false;
    return bl_point_changes(point) > 0;
}

/* Where a point comes from. Each gives way to the next if it yields nothing new. */
typedef enum source {
    NUDGED,
    BRED,
    DRAWN,
    DRAWN_AND_CHEAPENED, /* for a budget that few points are within */
    EXHAUSTED
} source;

/* What one leg's generation is made with. */
typedef struct nursery {
    bl_replayer *replayer;
    const leg *own;
    bl_parents parents;
    bl_surrogate *surrogate; /* NULL while points are only drawn */
    gsl_rng *random;
} nursery;

/* When cost is the objective, a child that is dearer than the best so far could not win. */
static double ceiling_for(const nursery *self, source from)
{
    const bl_target *objective = &self->replayer->goal->objective;
    const bl_candidate *best = self->parents.ranked.items;
    return from < DRAWN && best->excess == 0 && bl_is_cost(objective) && objective->is_upper
               ? best->cost
               : (double)INFINITY;
}

/* Finds a point that is new and can be afforded. */
static bool find_point(const nursery *self, source first, bl_tuning_point *point, bool *found,
                       bl_error *error)
{
    const bl_space *space = self->replayer->space;
    *found = false;
    for (int attempt = (int)first * ATTEMPTS; !*found && attempt < EXHAUSTED * ATTEMPTS;
         attempt++) {
        source from = (source)(attempt / ATTEMPTS);
        *point = from == NUDGED ? bl_nudge_best(space, &self->parents, self->random)
                 : from == BRED ? bl_breed(space, &self->parents, self->random)
                                : bl_draw_point(space, self->random);
        int retreats = from == DRAWN ? 0 : RETREATS;
        for (int step = 0; !*found && is_new(self->own, point) && step <= retreats; step++) {
            if (!can_afford(self->replayer, point, ceiling_for(self, from), found, error))
                return false;
            if (!*found)
                bl_retreat(space, point, self->random);
        }
    }
    return true;
}

/* Every few children are taken as they come, in case the surrogate is wrong. At first they are
 * bred, which also fills the front of a purchase, and later they are the best one's neighbours. */
static bool choose_point(const nursery *self, bl_tuning_point *point, bool *found, bl_error *error)
{
    size_t number = self->own->tried.count;
    if (!self->surrogate)
        return find_point(self, DRAWN, point, found, error);
    if (number % ONE_UNSIFTED_IN == 0)
        return find_point(self, 2 * number < self->own->budget ? BRED : NUDGED, point, found,
                          error);
    double most = -1;
    bool ok = true, has_rival = true;
    for (int i = 1; ok && has_rival && i <= RIVALS; i++) {
        bl_tuning_point rival;
        ok = find_point(self, i % ONE_UNSIFTED_IN ? BRED : DRAWN, &rival, &has_rival, error);
        double promise =
            ok && has_rival ? fmax(bl_surrogate_promise(self->surrogate, &rival), 0) : -1;
        if (promise > most) {
            most = promise;
            *point = rival;
        }
    }
    *found = most >= 0;
    return ok;
}

/* On a slice, the leg's best so far goes first, to show how the slice differs from the whole. */
static bool propose(race *self, leg *own, bl_error *error)
{
    const bl_space *space = self->replayer->space;
    const bl_goal *goal = self->replayer->goal;
    size_t wanted = BL_MIN(own->budget - own->tried.count,
                           self->slice ? SCREENED_GENERATION
                                       : BL_MAX(own->budget / GENERATIONS, SMALLEST_GENERATION));
    own->first = self->batch.count;
    own->count = 0;
    if (wanted == 0)
        return true;
    bl_random stream;
    nursery made = {self->replayer, own,
                    .random =
                        bl_random_open(&stream, (uint64_t)bl_scenario_options(space->present).seed,
                                       "tune", own->pair * LEG_RUNS + self->generation)};
    bool breeds = !own->is_random && own->tried.count * ONE_AT_RANDOM_IN >= own->budget,
         found = true;
    bool ok = bl_parents_init(&made.parents, goal, &own->known, error) &&
              (!breeds ||
               (made.surrogate = bl_surrogate_fit(space, goal, &made.parents.ranked, error))) &&
              (!self->slice || bl_vec_push(&self->batch, made.parents.ranked.items[0], error));
    for (size_t i = 0; ok && found && i < wanted; i++) {
        bl_candidate next = {0};
        ok = choose_point(&made, &next.point, &found, error) &&
             (!found || (bl_vec_push(&own->tried, next.point, error) &&
                         bl_vec_push(&self->batch, next, error)));
    }
    own->count = self->batch.count - own->first;
    own->budget = found ? own->budget : own->tried.count;
    free(made.surrogate);
    bl_parents_free(&made.parents);
    return ok;
}

static const bl_candidate *best_of(const bl_candidates *list)
{
    const bl_candidate *best = list->items;
    for (size_t i = 1; i < list->count; i++)
        best = bl_better_first(&list->items[i], best) < 0 ? &list->items[i] : best;
    return best;
}

static size_t extrapolate_count(size_t best_whole, size_t best_sliced, size_t sliced)
{
    return best_whole + sliced - BL_MIN(best_sliced, best_whole + sliced);
}

/* Targets are for the whole log, so a slice's figures are scaled as those of the leg's best are. A
 * slice that has no figure for a target leaves it to the whole replay. */
static void extrapolate(const bl_goal *goal, const bl_candidate *best_whole,
                        const bl_candidate *best_sliced, bl_candidate *sliced)
{
    for (size_t t = 0; t < goal->target_count; t++) {
        double scale = best_whole->values[t] / best_sliced->values[t];
        sliced->values[t] = isfinite(scale) && scale > 0 ? sliced->values[t] * scale
                            : isnan(sliced->values[t])   ? best_whole->values[t]
                                                         : sliced->values[t];
    }
    sliced->rejected =
        extrapolate_count(best_whole->rejected, best_sliced->rejected, sliced->rejected);
    sliced->lost = extrapolate_count(best_whole->lost, best_sliced->lost, sliced->lost);
    bl_goal_rate(goal, sliced);
}

static bool screen(race *self, bl_error *error)
{
    if (!bl_replay_candidates(self->replayer, self->batch.items, self->batch.count, self->slice,
                              error))
        return false;
    size_t kept = 0;
    for (leg *own = self->legs.items; own < self->legs.items + self->legs.count; own++) {
        if (own->count == 0)
            continue;
        bl_candidate *yardstick = &self->batch.items[own->first], *children = yardstick + 1;
        size_t count = own->count - 1;
        for (size_t i = 0; i < count; i++)
            extrapolate(self->replayer->goal, best_of(&own->known), yardstick, &children[i]);
        bl_sort(children, count, sizeof *children, bl_better_first);
        own->first = kept;
        double part =
            fmax((double)KEPT_LEAST / SCREENED_GENERATION, WHOLE_LEAST / (double)own->budget);
        own->count = BL_MIN((size_t)ceil(part * (double)count), count);
        for (size_t i = 0; i < own->count; i++)
            self->batch.items[kept++] = children[i];
    }
    self->batch.count = kept;
    return true;
}

/* All legs advance together, so that there is work for many threads. */
static bool run_generation(race *self, bl_error *error)
{
    bool ok = true;
    self->batch.count = 0;
    for (size_t l = 0; ok && l < self->legs.count; l++)
        ok = propose(self, &self->legs.items[l], error);
    ok = ok && (!self->slice || screen(self, error)) &&
         bl_replay_candidates(self->replayer, self->batch.items, self->batch.count, NULL, error);
    for (leg *own = self->legs.items; own < self->legs.items + self->legs.count; own++)
        for (size_t i = 0; ok && i < own->count; i++)
            ok = bl_vec_push(&own->known, self->batch.items[own->first + i], error);
    return ok;
}

static bool run_legs(bl_search *self, bl_replayer *replayer, bl_shard shard, bl_error *error)
{
    race all = {.replayer = replayer};
    size_t pairs = count_legs(self);
    bool ok = true;
    for (size_t l = 0; ok && l < 2 * pairs; l++) {
        leg next = {l / 2, (self->budget + l / 2) / pairs, .is_random = l % 2};
        ok = !bl_shard_has(shard, l) ||
             (bl_vec_push(&all.legs, next, error) &&
              bl_vec_push(&all.legs.items[all.legs.count - 1].known, self->found.items[0], error));
    }
    for (; ok && (all.generation == 0 || all.batch.count > 0); all.generation++) {
        const bl_slices *slices = &self->slices;
        all.slice = slices->count ? &slices->items[all.generation % slices->count] : NULL;
        ok = run_generation(&all, error);
    }
    for (leg *own = all.legs.items; own < all.legs.items + all.legs.count; own++) {
        bl_candidates *pool = own->is_random ? &self->at_random : &self->found;
        for (size_t i = 1; ok && i < own->known.count; i++)
            ok = bl_vec_push(pool, own->known.items[i], error);
        self->runs += own->is_random ? 0 : own->tried.count;
        free(own->tried.items);
        free(own->known.items);
    }
    free(all.legs.items);
    free(all.batch.items);
    return ok;
}

static bool try_all(bl_search *self, bl_replayer *replayer, bl_shard shard, bl_error *error)
{
    for (size_t n = 0; n < self->all.count; n++) {
        bl_candidate next = {.point = self->all.items[n]};
        self->runs += bl_shard_has(shard, n);
        if (bl_shard_has(shard, n) && bl_point_changes(&next.point) > 0 &&
            !bl_vec_push(&self->found, next, error))
            return false;
    }
    return bl_replay_candidates(replayer, self->found.items + 1, self->found.count - 1, NULL,
                                error);
}

bool bl_search_run(bl_search *self, bl_replayer *replayer, bl_shard shard, bl_error *error)
{
    bl_candidate present = {.point = bl_present_point()};
    bool ok = bl_replay_candidates(replayer, &present, 1, NULL, error) &&
              bl_vec_push(&self->found, present, error) &&
              (self->is_exhaustive ? try_all(self, replayer, shard, error)
                                   : bl_vec_push(&self->at_random, present, error) &&
                                         run_legs(self, replayer, shard, error));
    bl_sort(self->found.items, self->found.count, sizeof present, bl_better_first);
    bl_sort(self->at_random.items, self->at_random.count, sizeof present, bl_better_first);
    return ok;
}
