/* Interference, pairing and failures, with a made-up model that is easy to replay. */
#include "tests/support/scene.h"

enum {
    JOBS = 80
};

/* Each neighbour costs app x 10% on the resource that its own application uses. */
static void assess(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms)
{
    (void)model, (void)node;
    for (size_t i = 0; i < count; i++) {
        harms[i] = (bl_harm){{0}};
        for (size_t other = 0; other < count; other++)
            harms[i].of[tenants[other].app] += other == i ? 0 : 0.1 * tenants[i].app;
    }
}

static void make(scene *test, uint64_t seed, bl_interference *model, uint32_t *apps)
{
    scene_random(test, seed, JOBS);
    scene_make_cluster(test, seed);
    for (uint32_t j = 0; j < JOBS; j++)
        apps[j] = (j * j + j / 3) % BL_CONTENDED;
    *model = (bl_interference){
        .assess = assess, .apps = apps, .stretches_limits = seed % 3, .slowdown_limit = 1.25};
    test->setup.interference = model;
}

static bool is_on(const bl_schedule *schedule, bl_stint stint, int32_t node, bl_time time)
{
    bl_parcels parcels = bl_schedule_parcels(schedule, stint.placed);
    return stint.start <= time && time < stint.end && bl_parcels_meet(&parcels, node, 1);
}

static double slowdown_at(const scene *test, size_t job, bl_time time, double *worst_node)
{
    const bl_schedule *schedule = &test->schedule;
    const uint32_t *apps = test->setup.interference->apps;
    bl_harm worst = {{0}};
    for (int32_t node = 0; node < test->machine.nodes; node++) {
        bl_harm here = {{0}};
        for (size_t i = 0; is_on(schedule, bl_schedule_stint(schedule, job), node, time) &&
                           i < bl_schedule_stint_count(schedule);
             i++)
            if (i != job && is_on(schedule, bl_schedule_stint(schedule, i), node, time))
                here.of[apps[bl_schedule_stint(schedule, i).job]] += 0.1 * apps[job];
        for (size_t r = 0; r < BL_CONTENDED; r++)
            worst.of[r] = fmax(worst.of[r], here.of[r]);
        *worst_node = fmax(*worst_node, bl_slowdown(&here));
    }
    return bl_slowdown(&worst);
}

/* Integrates the job's rate between the starts and ends of all stints. */
static double replay_work(const scene *test, size_t job, double *worst_node)
{
    const bl_schedule *schedule = &test->schedule;
    double work = 0;
    for (bl_time time = schedule->outcomes[job].start, next; time < schedule->outcomes[job].end;
         time = next) {
        next = BL_NEVER;
        for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
            bl_stint stint = bl_schedule_stint(schedule, i);
            if (stint.end > time)
                next = BL_MIN(next, stint.start > time ? stint.start : stint.end);
        }
        work += (double)(next - time) / slowdown_at(test, job, time, worst_node);
    }
    return work;
}

TEST(each_finished_jobs_work_adds_up_to_its_solo_run_time)
{
    double worst_shared = 0, worst_paired = 0;
    size_t interrupted = 0;
    for (uint64_t seed = 0; seed < 48; seed++) {
        scene test;
        bl_interference model;
        uint32_t apps[JOBS];
        make(&test, seed, &model, apps);
        test.machine.sharing = seed % 4 == 0 ? BL_PAIRED : BL_SHARED;
        if (seed % 4 == 1)
            test.setup.failures =
                (bl_failures){.mtbf = 200 * BL_SECOND, .repair = 10 * BL_SECOND, .retries = 2};
        CHECK_OK(scene_run(&test, BL_CHOICES("easy", "cons", "ga", "prio", "value")[seed % 5]));
        for (size_t j = 0; j < JOBS; j++) {
            double work = replay_work(&test, j,
                                      test.machine.sharing == BL_PAIRED && !model.stretches_limits
                                          ? &worst_paired
                                          : &worst_shared);
            CHECK_NEAR(work, bl_schedule_work(&test.schedule, j), 1);
            if (test.schedule.outcomes[j].fate == BL_FINISHED)
                CHECK_NEAR(work, (double)test.log.jobs.items[j].runtime, 1);
        }
        interrupted += test.schedule.interrupted.count;
        scene_free(&test);
    }
    CHECK(worst_shared > 1.25 && worst_paired > 1 && worst_paired <= 1.25 && interrupted > 0);
}

TEST(without_sensitivity_or_neighbours_nothing_changes)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        scene test;
        bl_interference model;
        uint32_t apps[JOBS];
        make(&test, seed, &model, apps);
        if (seed % 2)
            memset(apps, 0, sizeof apps);
        else
            test.machine.sharing = BL_EXCLUSIVE;
        CHECK_OK(scene_run(&test, "easy"));
        bl_schedule with = test.schedule;
        test.schedule = (bl_schedule){0};
        test.setup.interference = NULL;
        CHECK_OK(scene_run(&test, "easy"));
        CHECK(memcmp(with.outcomes, test.schedule.outcomes, JOBS * sizeof(bl_outcome)) == 0);
        bl_schedule_free(&with);
        scene_free(&test);
    }
}

TEST(a_failure_takes_down_every_job_on_its_node_until_retries_run_out)
{
    scene test;
    scene_init(&test, 0);
    CHECK_OK(bl_vec_push(&test.machine.groups, ((bl_node_group){.count = 1, .each.cores = 2}),
                         &test_error) &&
             bl_machine_finish(&test.machine, &test_error));
    scene_add(&test, 0, 100000, 1, 100000);
    scene_add(&test, 0, 100000, 1, 100000);
    test.setup.failures =
        (bl_failures){.mtbf = 100 * BL_SECOND, .repair = 10 * BL_SECOND, .retries = 3};
    CHECK_OK(scene_run(&test, "cons"));
    CHECK_INT(test.schedule.crashes.count, 4);
    CHECK_INT(test.schedule.interrupted.count, 6);
    CHECK_INT(test.schedule.interrupted.items[2].start,
              test.schedule.interrupted.items[0].end + 10 * BL_SECOND);
    CHECK_INT(test.schedule.outcomes[1].fate, BL_FAILED);
    scene_free(&test);
}
