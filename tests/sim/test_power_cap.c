/* Power caps: cases worked by hand, random ones under every policy, and the checker's own. */
#include <string.h>

#include "base/units.h"
#include "policies/policies.h"
#include "sim/check.h"
#include "tests/support/scene.h"

static void add_nodes(scene *test, int32_t count, double per_core)
{
    bl_node_group group = {
        .count = count, .each.cores = 1, .power = {.idle = 100, .per_core = per_core}};
    CHECK_OK(bl_vec_push(&test->machine.groups, group, &test_error) &&
             bl_machine_finish(&test->machine, &test_error));
}

/* Ten nodes of one core, which draw 1,000 W when idle and 50 W more for each that is busy. */
static void begin(scene *test, double cap)
{
    scene_init(test, 0);
    add_nodes(test, 10, 50);
    scene_cap(test, 0, cap);
}

static void check_starts(scene *test, const char *policy, const int64_t *starts)
{
    CHECK_OK(scene_run(test, policy));
    for (size_t j = 0; j < test->setup.job_count; j++) {
        int64_t start = test->schedule.outcomes[j].fate == BL_REJECTED ? -1 : scene_start(test, j);
        CHECK_THAT(start == starts[j], "under %s job %zu starts at %d", policy, j, (int)start);
    }
}

#define SLURM "slurm:batch_sched_delay=0,bf_interval=1,bf_resolution=1"

static void check_backfillers(scene *test, const int64_t *starts)
{
    for (const char *const *policy = BL_CHOICES("easy", "cons", SLURM); *policy; policy++)
        check_starts(test, *policy, starts);
    scene_free(test);
}

/* The cap has room for six nodes. Job 2 would take what job 1 is waiting for, and job 3 ends in
 * time. */
TEST(power_is_reserved_and_backfilled)
{
    scene test;
    begin(&test, 1300);
    scene_add(&test, 0, 100, 4, 100);
    scene_add(&test, 1, 10, 6, 10);
    scene_add(&test, 2, 500, 2, 500);
    scene_add(&test, 3, 50, 2, 50);
    scene_add(&test, 4, 1, 7, 1);
    check_starts(&test, "fcfs", (int64_t[]){0, 100, 110, 110, -1});
    CHECK_INT(test.schedule.outcomes[1].obstacle, BL_LACKS_POWER);
    CHECK_INT(test.schedule.outcomes[4].obstacle, BL_OVER_POWER_CAP);
    check_backfillers(&test, (int64_t[]){0, 100, 110, 3, -1});
}

TEST(jobs_that_fit_a_power_cap_exactly_fit_and_no_others)
{
    static const double rates[] = {0.1, 1.0 / 3, 120.0 / 64, 3.3, 1234567.7};
    for (size_t i = 0; i < 2 * BL_COUNT(rates); i++) {
        scene test;
        scene_init(&test, 0);
        add_nodes(&test, 10, rates[i / 2]);
        scene_cap(&test, 0, 1000 + 3 * rates[i / 2] - (double)(i % 2) * 1e-4);
        for (int job = 0; job < 3; job++)
            scene_add(&test, 0, 10, 1, 10);
        check_backfillers(&test, (int64_t[]){0, 0, i % 2 ? 10 : 0});
    }
}

/* From 100 s to 200 s there is room for two nodes only. */
static void begin_with_dip(scene *test, bl_time notice)
{
    begin(test, 1500);
    test->power_cap.notice = notice;
    scene_cap(test, 100, 1100);
    scene_cap(test, 200, 1500);
    scene_add(test, 0, 100, 3, 100);
    scene_add(test, 50, 60, 3, 60);
    scene_add(test, 90, 60, 3, 60);
}

TEST(a_fall_in_the_power_cap_is_planned_for_once_it_is_known)
{
    scene test;
    begin_with_dip(&test, BL_NEVER);
    check_backfillers(&test, (int64_t[]){0, 200, 200});
    begin_with_dip(&test, 10 * BL_SECOND);
    check_backfillers(&test, (int64_t[]){0, 50, 200});
    begin_with_dip(&test, 0);
    check_backfillers(&test, (int64_t[]){0, 50, 90});
}

/* Job 1 could run until the cap falls, but job 0 is in its way. Job 2 is too long from the start.
 */
TEST(a_job_is_rejected_once_the_power_cap_has_no_time_left_for_it)
{
    scene test;
    begin(&test, 1300);
    scene_cap(&test, 100, 1100);
    scene_add(&test, 0, 80, 4, 80);
    scene_add(&test, 1, 30, 4, 30);
    scene_add(&test, 2, 99, 3, 99);
    scene_add(&test, 3, 10, 2, 10);
    CHECK_OK(scene_run(&test, "fcfs"));
    CHECK_INT(test.schedule.outcomes[3].start, 70 * BL_SECOND + 1);
    CHECK_INT(test.schedule.outcomes[1].obstacle, BL_MISSES_POWER);
    CHECK_INT(test.schedule.outcomes[2].obstacle, BL_MISSES_POWER);
    check_backfillers(&test, (int64_t[]){0, -1, -1, 3});
}

TEST(a_job_with_no_slot_under_the_power_cap_starts_if_another_ends_early)
{
    scene test;
    begin(&test, 1300);
    scene_cap(&test, 100, 1100);
    scene_add(&test, 0, 20, 4, 80);
    scene_add(&test, 1, 30, 4, 30);
    check_backfillers(&test, (int64_t[]){0, 20});
}

/* In each 100 s, the first 40 have room for six nodes. */
TEST(a_power_cap_may_repeat)
{
    scene test;
    begin(&test, 1300);
    test.power_cap.watts.period = 100 * BL_SECOND;
    scene_cap(&test, 40, 1100);
    for (int job = 0; job < 6; job++)
        scene_add(&test, 1020, 40, 6, job == 2 ? 41 : 40);
    check_backfillers(&test, (int64_t[]){1100, 1200, -1, 1300, 1400, 1500});
}

/* The first four nodes draw 200 W more when busy, and the other four 10 W. Six of them draw at the
 * least 440 W more, and seven 640 W. */
TEST(a_job_gets_its_most_frugal_nodes_if_the_power_cap_demands_it)
{
    scene test;
    scene_init(&test, 0);
    add_nodes(&test, 4, 200);
    add_nodes(&test, 4, 10);
    scene_cap(&test, 0, 800 + 440);
    scene_add(&test, 0, 10, 4, 10);
    scene_add(&test, 0, 10, 2, 10);
    scene_add(&test, 20, 10, 6, 10);
    scene_add(&test, 40, 10, 6, 10)->nodes = 6;
    scene_add(&test, 60, 10, 7, 10);
    check_backfillers(&test, (int64_t[]){0, 0, 20, 40, -1});
}

/* With their idle power, the jobs' nodes were measured at 250 W, 51 W and 301 W above idle. */
TEST(a_power_cap_is_planned_with_what_jobs_were_measured_to_draw)
{
    scene test;
    begin(&test, 1300);
    scene_add(&test, 0, 10, 1, 10)->used.watts = 350;
    scene_add(&test, 0, 10, 4, 10)->used.watts = 451;
    scene_add(&test, 0, 10, 1, 10);
    scene_add(&test, 0, 10, 1, 10)->used.watts = 401;
    check_backfillers(&test, (int64_t[]){0, 10, 0, -1});
}

TEST(jobs_under_way_go_on_whatever_the_power_cap)
{
    scene test;
    begin(&test, 1100);
    scene_add(&test, 0, 30, 5, 30)->flags = BL_JOB_UNDER_WAY;
    scene_add(&test, 1, 10, 1, 10);
    check_backfillers(&test, (int64_t[]){0, 30});
}

static bool is_refused_for(scene *test, const char *complaint)
{
    return !bl_check(&test->setup, &test->schedule, &test_error) &&
           strstr(test_error.message, complaint);
}

TEST(the_checker_finds_starts_that_were_planned_over_the_power_cap)
{
    scene test;
    begin(&test, 1300);
    scene_add(&test, 0, 50, 4, 100);
    scene_add(&test, 10, 10, 2, 100);
    CHECK_OK(scene_run(&test, "easy"));
    scene_cap(&test, 80, 1299); /* Both have ended by then, but were planned to run on. */
    CHECK(
        is_refused_for(&test, "job 2: its start at 10 s plans the machine to draw 1300 W at 80 s"));
    test.power_cap.notice = 70 * BL_SECOND - 1;
    CHECK_OK(bl_check(&test.setup, &test.schedule, &test_error));
    test.power_cap.watts.steps.items[0].value = 1299.99;
    CHECK(is_refused_for(&test, "draw 1300 W at 10 s, over the power cap of 1299.99 W"));
    scene_free(&test);
}

TEST(the_checker_finds_a_job_that_was_wrongly_rejected_for_power)
{
    scene test;
    begin(&test, 1100);
    scene_add(&test, 0, 10, 4, 10)->nodes = 4;
    check_starts(&test, "easy", (int64_t[]){-1});
    scene_cap(&test, 50, 1201);
    CHECK(is_refused_for(&test, "should not have been rejected"));
    scene_free(&test);
}

enum {
    JOBS = 80,
    SEEDS = 12
};

static void make_random(scene *test, uint64_t seed)
{
    static const bl_time graces[] = {0, 0, 2 * BL_SECOND, BL_NEVER};
    scene_random(test, seed, JOBS);
    scene_add_some_of_each(test, seed);
    if (bl_machine_is_pool(&test->machine)) {
        test->machine.outages.count = 0;
        scene_make_cluster(test, seed);
    }
    scene_add_power_cap(test, seed);
    test->setup.selection = seed % 11 < 6 ? (bl_selection)(seed % 11) : BL_FIRST_FIT;
    test->setup.grace = graces[seed / 3 % 4];
}

TEST(under_a_power_cap_every_policy_passes_the_checker_and_repeats_itself)
{
    size_t waited = 0, missed = 0;
    for (const bl_component *const *each = bl_policy_catalog.components; *each; each++) {
        const char *policy =
            strcmp((*each)->name, "score") == 0 ? "score:formula=wait*size" : (*each)->name;
        for (uint64_t seed = 0;
             seed < SEEDS && !bl_is_one_of(policy, BL_CHOICES("plugin", "python")); seed++) {
            scene test;
            make_random(&test, seed);
            CHECK_THAT(scene_run(&test, policy), "seed %d: %s", (int)seed, test_error.message);
            bl_outcome checked[JOBS];
            memcpy(checked, test.schedule.outcomes, sizeof checked);
            test.setup.checked = test.setup.guarded = false;
            CHECK_OK(scene_run(&test, policy));
            for (size_t j = 0; j < JOBS; j++) {
                CHECK_THAT(test.schedule.outcomes[j].start == checked[j].start, "%s, seed %d",
                           policy, (int)seed);
                waited += checked[j].obstacle == BL_LACKS_POWER;
                missed += checked[j].obstacle == BL_MISSES_POWER;
            }
            scene_free(&test);
        }
    }
    CHECK(waited > 200 && missed > 20);
}

TEST(a_power_cap_that_is_never_reached_changes_nothing)
{
    for (const char *const *policy = BL_CHOICES("fcfs", "easy", "cons", "slurm"); *policy; policy++)
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            scene test;
            make_random(&test, seed);
            bl_series_free(&test.power_cap.watts);
            test.power_cap.notice = BL_NEVER;
            scene_cap(&test, 0, 1e6);
            CHECK_OK(scene_run(&test, *policy));
            bl_outcome capped[JOBS];
            memcpy(capped, test.schedule.outcomes, sizeof capped);
            test.setup.power_cap = NULL;
            CHECK_OK(scene_run(&test, *policy));
            for (size_t j = 0; j < JOBS; j++)
                CHECK_THAT(test.schedule.outcomes[j].start == capped[j].start, "%s, seed %d",
                           *policy, (int)seed);
            scene_free(&test);
        }
}
