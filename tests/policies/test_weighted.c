/* `weighted` against a twin that sorts all waiting jobs at every pass, and keeps no state but a
 * list of who ran when. */
#include "sim/site_view.h"
#include "tests/policies/twins.h"

enum {
    STINTS_MAX = 16 * TWIN_JOBS
};

static const bl_time PERIOD = 15 * BL_MINUTE, HALF_LIFE = 10 * BL_MINUTE;

static struct {
    double size, length, queue, fair_share;
    size_t depth;
} weights;

static struct {
    const bl_request *job; /* NULL once it has ended */
    uint32_t user;
    int32_t cores;
    bl_time start, end;
} stints[STINTS_MAX];

static size_t stint_count;

static double faded(bl_time time, bl_time now)
{
    return exp2((double)(BL_MIN(time, now) - now) / (double)HALF_LIFE);
}

/* As docs/reference/policies.md has it. */
static bl_time key_of(bl_view *view, const bl_request *job)
{
    bl_time then = bl_view_now(view) / PERIOD * PERIOD;
    double use = 0;
    for (size_t i = 0; job->user && i < stint_count; i++)
        if (stints[i].user == job->user)
            use += stints[i].cores * (faded(stints[i].end, then) - faded(stints[i].start, then));
    double hours = weights.size * log2(job->shape.cores) + weights.queue * job->priority +
                   weights.length * floor(log2(fmax(bl_seconds(job->planned) / 60, 1)));
    return job->arrival - llround(hours * BL_HOUR) +
           llround(weights.fair_share * log2(1 + 1000 * use / bl_view_cores(view)) * BL_HOUR);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    (void)state, (void)completed, (void)error;
    for (size_t i = 0; i < stint_count; i++)
        if (stints[i].job == job) {
            stints[i].job = NULL;
            stints[i].end = bl_view_now(view);
        }
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    const bl_request *jobs[TWIN_JOBS], *reserved[TWIN_JOBS];
    bl_time keys[TWIN_JOBS];
    bl_slot slots[TWIN_JOBS];
    size_t count = 0, reservations = 0;
    for (const bl_request *job = bl_view_waiting(view); job; job = bl_view_next(job)) {
        bl_time key = key_of(view, job);
        size_t at = count++;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1], jobs[at] = jobs[at - 1];
        keys[at] = key, jobs[at] = job;
    }
    for (size_t i = 0; i < count; i++) {
        if (bl_view_holder(view, jobs[i]))
            continue;
        if (bl_view_try_start(view, jobs[i])) {
            CHECK(stint_count < STINTS_MAX);
            stints[stint_count].job = jobs[i];
            stints[stint_count].user = jobs[i]->user;
            stints[stint_count].cores = jobs[i]->shape.cores;
            stints[stint_count].start = bl_view_now(view);
            stints[stint_count++].end = BL_NEVER;
        } else if (reservations < weights.depth) {
            reserved[reservations] = jobs[i];
            bl_plan_reserve(bl_view_plan(view), jobs[i], BL_NEVER, &slots[reservations++]);
        }
    }
    while (reservations-- > 0)
        bl_plan_release(bl_view_plan(view), reserved[reservations], &slots[reservations]);
    return true;
}

static const bl_policy plain = {
    .component.name = "plain", .end = end, .schedule = schedule, .traits = BL_HEEDS_LIMITS};

/* On a cluster a reservation that is kept between passes may be on other nodes than a new one. */
TEST(weighted_does_as_one_that_sorts_every_job)
{
    for (uint64_t seed = 0; seed < 120; seed++) {
        scene test;
        scene_random(&test, seed, TWIN_JOBS);
        for (size_t i = 0; i < TWIN_JOBS; i++) { /* so that they last for many periods */
            bl_job *job = &test.log.jobs.items[i];
            job->submit *= 30, job->eligible *= 30, job->runtime *= 30, job->limit *= 30;
        }
        if (seed % 3 == 0)
            scene_add_limits(&test, seed);
        if (seed % 5 == 0)
            scene_add_cancellations(&test, seed);
        if (seed % 7 < 2)
            scene_add_surprises(&test, seed);
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "weights", 0);
        weights.size = (double)test_draw(rng, -2, 2) / 8;
        weights.length = (double)test_draw(rng, -2, 2) / 8;
        weights.queue = (double)test_draw(rng, 0, 2) / 4;
        weights.fair_share = (double)test_draw(rng, 0, 2) / 8;
        weights.depth = (size_t)1 << test_draw(rng, 0, 3);
        char tuned[200];
        snprintf(tuned, sizeof tuned,
                 "weighted:size=%g,length=%g,queue=%g,fair-share=%g,depth=%zu,half-life=10m",
                 weights.size, weights.length, weights.queue, weights.fair_share, weights.depth);
        stint_count = 0;
        twins_compare(&test, tuned, &plain, seed);
        scene_free(&test);
    }
}
