#include "tests/support/scene.h"

static void make_nodes(scene *test, int32_t count, int32_t cores)
{
    scene_init(test, 0);
    CHECK_OK(bl_vec_push(&test->machine.groups,
                         ((bl_node_group){.count = count, .each.cores = cores}), &test_error) &&
             bl_machine_finish(&test->machine, &test_error));
}

TEST(a_job_that_would_end_exactly_at_a_reservation_does_not_backfill)
{
    for (int64_t limit = 99; limit <= 100; limit++) {
        scene test;
        make_nodes(&test, 2, 1);
        scene_add(&test, 0, 100, 1, 100);
        scene_add(&test, 0, 10, 2, 10);
        scene_add(&test, 0, 50, 1, limit);
        CHECK_OK(scene_run(&test, "slurm:bf_resolution=1"));
        CHECK_INT(scene_start(&test, 2), limit == 99 ? 0 : 110);
        scene_free(&test);
    }
}

TEST(backfill_waits_for_its_timer_and_reserves_whole_nodes)
{
    scene test;
    make_nodes(&test, 1, 4);
    scene_add(&test, 0, 600, 2, 600);
    scene_add(&test, 10, 60, 3, 60);
    scene_add(&test, 20, 60, 1, 60);
    scene_add(&test, 20, 900, 1, 900); /* EASY would start it on the spare core */
    CHECK_OK(scene_run(&test, "slurm:bf_offset=7"));
    CHECK_INT(scene_start(&test, 2), 37);
    CHECK_INT(scene_start(&test, 3), 600);
    CHECK_OK(scene_run(&test, "slurm:bf_window=5"));
    CHECK_INT(scene_start(&test, 3), 30);
    CHECK_OK(scene_run(&test, "slurm:bf_max_job_user=1"));
    CHECK_INT(scene_start(&test, 2), 600);
    scene_free(&test);
}

TEST(lag_delays_each_hand_over_whatever_the_timers_do)
{
    scene test;
    make_nodes(&test, 1, 4);
    for (int job = 0; job < 3; job++)
        scene_add(&test, 0, 10, 4, 60);
    CHECK_OK(scene_run(&test, "slurm:lag=2,sched_interval=1,bf_interval=1"));
    CHECK_INT(scene_start(&test, 2), 24);
    scene_free(&test);
}

TEST(a_limit_holds_one_user_and_blocks_nobody)
{
    scene test;
    scene_init(&test, 8);
    scene_add(&test, 0, 100, 2, 100)->user = 1;
    scene_add(&test, 0, 100, 2, 100)->user = 1;
    scene_add(&test, 0, 100, 2, 100)->user = 2;
    CHECK_OK(scene_run(&test, "slurm:MaxCPUsPerUser=3,SchedulerType=sched/builtin"));
    CHECK_INT(scene_start(&test, 1), 100);
    CHECK_INT(scene_start(&test, 2), 0);
    scene_free(&test);
}

TEST(a_higher_tier_requeues_no_more_jobs_than_it_must)
{
    scene test;
    make_nodes(&test, 3, 2);
    test.queues[0].preemptible = true;
    for (int64_t submit = 0; submit < 30; submit += 10)
        scene_add(&test, submit, 1000, 2, 1000);
    scene_add(&test, 100, 50, 2, 50)->queue = 2;
    CHECK_OK(scene_run(&test, "slurm:PreemptType=preempt/partition_prio"));
    CHECK_INT(scene_start(&test, 3), 100);
    CHECK_INT(test.schedule.interrupted.count, 1);
    CHECK_INT(scene_start(&test, 0), 221);
    CHECK_INT(test.schedule.setbacks[0].lost, 100 * BL_SECOND);
    scene_free(&test);
}

TEST(past_usage_puts_a_user_behind)
{
    bl_association tree[] = {{0}, {.is_user = true, .shares = 1}, {.is_user = true, .shares = 1}};
    bl_accounts accounts = {.associations = {tree, 3, 3},
                            .association_of = (uint32_t[]){1, 1, 2},
                            .billing = (float[]){1, 1, 1}};
    scene test;
    scene_init(&test, 1);
    test.setup.accounts = &accounts;
    for (int64_t submit = 0; submit < 3; submit++)
        scene_add(&test, submit, 1000, 1, 1000);
    CHECK_OK(scene_run(&test, "slurm:PriorityWeightFairshare=1000"));
    CHECK_INT(scene_start(&test, 2), 1000);
    accounts.history.items = &(bl_past_use){2, 1, -BL_DAY, 0};
    accounts.history.count = 1;
    CHECK_OK(scene_run(&test, "slurm:PriorityWeightFairshare=1000"));
    CHECK_INT(scene_start(&test, 2), 2000);
    scene_free(&test);
}

TEST(random_settings_with_preemption_pass_the_checker)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        scene test;
        scene_random(&test, seed, 150);
        if (seed % 3)
            scene_make_cluster(&test, seed);
        test.queues[0].preemptible = test.queues[1].preemptible = true;
        CHECK_OK(scene_run(
            &test,
            BL_CHOICES(
                "slurm:PreemptType=preempt/"
                "partition_prio,bf_interval=3,PriorityWeightAge=10,PriorityCalcPeriod=1",
                "slurm:defer=yes,lag=2,MaxJobsPerUser=2,bf_resolution=7,bf_max_job_start=1")[seed %
                                                                                             2]));
        scene_free(&test);
    }
}
