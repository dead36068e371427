/* The pool's plan against an array of free cores for each tick. */
#include "sim/plan/plan_type.h"
#include "tests/support/scene.h"

enum {
    CORES = 100,
    TICKS = 16000,
    HELD_MAX = 250
};

typedef struct twin {
    bl_plan *plan;
    bl_time now;
    int used[TICKS];
    bl_request jobs[HELD_MAX];
    bl_slot slots[HELD_MAX];
    size_t held;
    int64_t widest, longest; /* of jobs */
} twin;

static void mark(twin *self, size_t i, int sign)
{
    for (bl_time t = self->slots[i].start; t < self->slots[i].end; t++)
        self->used[t] += sign * self->jobs[i].shape.cores;
}

static bl_time plain_earliest(const twin *self, const bl_request *job)
{
    bl_time start = self->now;
    for (bl_time t = start; t < start + job->planned; t++)
        if (self->used[t] + job->shape.cores > CORES)
            start = t + 1;
    return start;
}

static void reserve(twin *self, gsl_rng *rng)
{
    bl_request *job = &self->jobs[self->held];
    *job = (bl_request){.shape.cores = (int32_t)test_draw(rng, 1, self->widest),
                        .planned = test_draw(rng, 1, self->longest)};
    bl_time expected = plain_earliest(self, job),
            latest = self->now + (test_draw(rng, 0, 1) ? 0 : test_draw(rng, 0, 3000));
    bl_room room = bl_plan_room(self->plan);
    CHECK(expected != self->now || job->planned <= bl_room_longest(&room, job->shape.cores));
    CHECK_INT(bl_plan_earliest(self->plan, job, latest), expected <= latest ? expected : BL_NEVER);
    if (test_draw(rng, 0, 7) == 0) { /* Restoring leaves the front no room to slide. */
        bl_plan_save(self->plan);
        bl_plan_reserve(self->plan, job, BL_NEVER, &self->slots[self->held]);
        bl_plan_restore(self->plan);
    }
    CHECK_INT(bl_plan_reserve(self->plan, job, latest, &self->slots[self->held]),
              expected <= latest);
    if (expected <= latest) {
        CHECK_INT(self->slots[self->held].start, expected);
        mark(self, self->held++, 1);
    }
}

static void improve_or_release(twin *self, size_t i, bool improve)
{
    mark(self, i, -1);
    if (improve && self->slots[i].start >= self->now) {
        bl_time expected = plain_earliest(self, &self->jobs[i]);
        bl_plan_improve(self->plan, &self->jobs[i], &self->slots[i]);
        CHECK_INT(self->slots[i].start, expected);
        mark(self, i, 1);
        return;
    }
    bl_plan_release(self->plan, &self->jobs[i], &self->slots[i]);
    self->jobs[i] = self->jobs[--self->held];
    self->slots[i] = self->slots[self->held];
}

/* Profiles grow to several times the steps that are compared at once. */
TEST(the_pool_answers_as_brute_force_does)
{
    static twin self;
    for (uint64_t seed = 0; seed < 40; seed++) {
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "pool", 0);
        self = (twin){.plan = bl_pool_plan(CORES, &test_error),
                      .widest = test_draw(rng, 5, CORES),
                      .longest = test_draw(rng, 5, 200)};
        size_t most = seed % 2 ? HELD_MAX : 20;
        for (int step = 0; step < 2000; step++) {
            int64_t action = test_draw(rng, 0, 9);
            if (action == 0)
                self.plan->type->advance(self.plan, self.now += test_draw(rng, 0, 8));
            else if (action < 5 && self.held < most)
                reserve(&self, rng);
            else if (self.held > 0)
                improve_or_release(&self, (size_t)test_draw(rng, 0, (int64_t)self.held - 1),
                                   action < 8);
            CHECK_INT(bl_plan_free_cores(self.plan), CORES - self.used[self.now]);
        }
        self.plan->type->destroy(self.plan);
    }
}
