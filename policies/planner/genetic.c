#include "policies/planner/genetic.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/names.h"

enum {
    SEEN_BITS = 8192
};

typedef struct search {
    const bl_ordering_problem *problem;
    gsl_rng *rng;
    size_t size, limit; /* of the population */
    size_t untried;     /* orderings, where they are few enough to count */
    uint64_t seen[SEEN_BITS / 64];
    bl_ordering population[BL_POPULATION_MAX]; /* best first; among equals, oldest first */
} search;

static size_t draw(search *self, size_t bound)
{
    return (size_t)(((uint64_t)gsl_rng_get(self->rng) * bound) >> 32);
}

static size_t count_orderings(size_t jobs)
{
    size_t count = 1;
    for (size_t n = 2; n <= jobs && count <= SEEN_BITS; n++)
        count *= n;
    return count <= SEEN_BITS ? count : SIZE_MAX;
}

/* For up to seven jobs, the ordering's exact number (its Lehmer code); beyond that, a hash. */
static size_t fingerprint(const search *self, const uint8_t *order)
{
    size_t count = self->problem->count, code = 0;
    if (count > 7)
        return (bl_hash(order, count) >> 8) % SEEN_BITS;
    for (size_t i = 0; i < count; i++) {
        code *= count - i;
        for (size_t later = i + 1; later < count; later++)
            code += order[later] < order[i];
    }
    return code;
}

/* Lets an ordering that has not been tried take the place of the worst, if it is better. */
static void consider(search *self, bl_ordering *child)
{
    size_t bit = fingerprint(self, child->bids);
    if (self->seen[bit / 64] >> bit % 64 & 1)
        return;
    self->seen[bit / 64] |= UINT64_C(1) << bit % 64;
    self->untried--;
    double worst =
        self->size == self->limit ? self->population[self->size - 1].loss : (double)INFINITY;
    bl_ordering_evaluate(self->problem, child, worst);
    if (child->loss >= worst)
        return;
    size_t at = self->size < self->limit ? self->size++ : self->size - 1;
    for (; at > 0 && child->loss < self->population[at - 1].loss; at--)
        self->population[at] = self->population[at - 1];
    self->population[at] = *child;
}

static bool is_solved(const search *self)
{
    return self->untried == 0 || (self->size > 0 && self->population[0].loss <= 0);
}

static void swap_two(search *self, uint8_t *order)
{
    size_t count = self->problem->count, a = draw(self, count),
           b = (a + 1 + draw(self, count - 1)) % count;
    uint8_t job = order[a];
    order[a] = order[b];
    order[b] = job;
}

/* The parents take turns, each giving its next job that the child does not have yet. */
static void zip(const uint8_t *mother, const uint8_t *father, size_t count, uint8_t *child)
{
    bool taken[BL_ORDERING_MAX] = {false};
    const uint8_t *parents[2] = {mother, father};
    for (size_t i = 0; i < count; i++) {
        while (taken[*parents[i % 2]])
            parents[i % 2]++;
        child[i] = *parents[i % 2];
        taken[child[i]] = true;
    }
}

static const uint8_t *tournament(search *self)
{
    size_t a = draw(self, self->size), b = draw(self, self->size);
    return self->population[BL_MIN(a, b)].bids;
}

static void add_founders(search *self, size_t from, size_t to)
{
    for (size_t i = from; i < to && !is_solved(self); i++) {
        bl_ordering founder;
        if (i < BL_ORDERING_RULES) {
            bl_ordering_by_rule(self->problem, (bl_ordering_rule)i, &founder);
        } else {
            founder = self->population[0];
            swap_two(self, founder.bids);
        }
        consider(self, &founder);
    }
}

/* Only the front of an order is acted on, so this is the move that most often pays. It returns
 * whether any did. */
static bool promote_each(search *self)
{
    bl_ordering *best = &self->population[0];
    double before = best->loss;
    for (size_t i = 1; i < self->problem->count && !is_solved(self); i++) {
        bl_ordering moved = *best;
        moved.bids[0] = best->bids[i];
        memcpy(moved.bids + 1, best->bids, i);
        bl_ordering_evaluate(self->problem, &moved, best->loss);
        if (moved.loss < best->loss)
            *best = moved;
    }
    return best->loss < before;
}

static void breed_generation(search *self, double mutation)
{
    for (size_t i = 0; i < self->limit && !is_solved(self); i++) {
        bl_ordering child;
        const uint8_t *mother = tournament(self);
        zip(mother, tournament(self), self->problem->count, child.bids);
        if (gsl_rng_uniform(self->rng) < mutation)
            swap_two(self, child.bids);
        consider(self, &child);
    }
}

static void evolve(search *self, const bl_genetic_settings *settings)
{
    int64_t stale = 0;
    for (int64_t g = 0; g < settings->generations && stale < settings->patience && !is_solved(self);
         g++) {
        double before = self->population[0].loss;
        breed_generation(self, settings->mutation);
        stale = self->population[0].loss < before ? 0 : stale + 1;
    }
}

void bl_genetic_search(const bl_ordering_problem *problem, const bl_genetic_settings *settings,
                       gsl_rng *rng, bl_ordering *best)
{
    search self; /* too large to clear whole at every pass */
    self.problem = problem;
    self.rng = rng;
    self.size = 0;
    self.population[0] = (bl_ordering){0};
    self.limit = (size_t)settings->population;
    self.untried = count_orderings(problem->count);
    memset(self.seen, 0, sizeof self.seen);
    size_t first = BL_MIN(self.limit, settings->promotes ? BL_BY_DENSITY + 1 : BL_ORDERING_RULES);
    add_founders(&self, 0, first);
    if (!settings->promotes || promote_each(&self)) {
        add_founders(&self, first, self.limit);
        evolve(&self, settings);
    }
    *best = self.population[0];
}
