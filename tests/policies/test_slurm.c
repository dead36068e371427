/* The check values are those worked out from Slurm's documented formulas. */
#include "base/units.h"
#include "policies/policies.h"
#include "policies/slurm/fair_share.h"
#include "policies/slurm/ledger.h"
#include "policies/slurm/priority.h"
#include "tests/support/scene.h"

TEST(multifactor_priority_matches_the_check_value)
{
    bl_spec spec;
    bl_slurm_rules rules;
    CHECK_OK(bl_spec_parse(
        &spec, &bl_policy_catalog,
        "slurm:PriorityWeightAge=1000,PriorityWeightFairshare=10000,PriorityWeightJobSize=2000,"
        "PriorityWeightPartition=500,PriorityCalcPeriod=10",
        &test_error));
    CHECK_OK(bl_slurm_parse_rules(spec.config, &rules, &test_error));
    CHECK_INT(rules.calc_period, 10 * BL_MINUTE);
    bl_slurm_scale scale = {.cores = 6400, .nodes = 100, .job_factor = 5, .largest_job_factor = 10};
    bl_request job = {.shape = {.cores = 256, .nodes = 4}, .limit = BL_HOUR};
    double fixed = bl_slurm_fixed_priority(spec.config, &rules, &scale, &job);
    CHECK_INT(bl_slurm_priority(spec.config, &rules, fixed, BL_DAY, 0.5), 5472);
    bl_spec_free(&spec);
}

static void check_factors(const double *usage, bool classic, const double *expected)
{
    static const bl_association tree[] = {
        {0},
        {.shares = 60},
        {.shares = 40},
        {.parent = 1, .is_user = true, .shares = 1},
        {.parent = 1, .is_user = true, .shares = 3},
        {.parent = 2, .is_user = true, .shares = 1},
        {.parent = 2, .is_user = true, .shares = 1},
    };
    bl_fair_share shares;
    CHECK_OK(bl_fair_share_init(&shares, tree, BL_COUNT(tree), &test_error));
    for (size_t user = 0; user < 4; user++)
        shares.nodes[3 + user].usage = usage[user];
    if (classic)
        bl_fair_share_classic(&shares, 1);
    else
        bl_fair_share_fair_tree(&shares);
    for (size_t user = 0; user < 4; user++)
        CHECK_NEAR(shares.nodes[3 + user].factor, expected[user], 1e-6);
    bl_fair_share_free(&shares);
}

TEST(both_fair_share_factors_match_the_check_values)
{
    const double usage[] = {300, 400, 300, 0};
    check_factors(usage, true, (double[]){0.157490, 0.381859, 0.353553, 0.594604});
    check_factors(usage, false, (double[]){0.25, 0.5, 0.75, 1});
}

TEST(tied_users_share_a_rank_and_tied_accounts_pool_their_users)
{
    check_factors((double[]){0, 0, 0, 0}, false, (double[]){1, 1, 1, 1});
    check_factors((double[]){1, 1, 5, 5}, false, (double[]){0.75, 1, 0.5, 0.5});
    check_factors((double[]){2, 4, 1, 3}, false, (double[]){0.5, 0.75, 1, 0.25});
}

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

/* Of an association that has some already, and a job that runs throughout. */
static double usage_after(bl_time end, bl_time step, const bl_slurm_rules *rules)
{
    bl_ledger ledger = {.rules = rules, .accounts = &(bl_ledger_account){.steady = 3}};
    CHECK_OK(bl_fair_share_init(&ledger.tree, &(bl_association){0}, 1, &test_error));
    ledger.tree.nodes[0].usage = 1e9;
    for (bl_time now = end % step; now <= end; now += step)
        bl_ledger_advance(&ledger, now);
    CHECK_INT(ledger.updated, end - end % rules->calc_period);
    double usage = ledger.tree.nodes[0].usage;
    bl_fair_share_free(&ledger.tree);
    return usage;
}

TEST(a_long_gap_leaves_the_same_usage_as_short_ones)
{
    const bl_time resets[] = {0, BL_DAY, BL_WEEK, 365 * BL_DAY};
    for (size_t i = 0; i < 4 * BL_COUNT(resets); i++) {
        bl_slurm_rules rules = {.half_life = i % 2 ? 30 * BL_DAY : 0,
                                .calc_period = i / 2 % 2 ? 5 * BL_MINUTE : 7 * BL_MINUTE,
                                .reset_period = resets[i / 4]};
        bl_time end = 100 * BL_DAY + BL_HOUR + 1;
        double expected = usage_after(end, BL_DAY, &rules);
        CHECK_NEAR(usage_after(end, end, &rules), expected, 1e-9 * expected);
    }
}

TEST(a_gap_of_ages_is_crossed_at_once)
{
    bl_slurm_rules rules = {.calc_period = BL_MINUTE};
    CHECK_NEAR(usage_after(60000 * BL_TIME_MAX, 60000 * BL_TIME_MAX, &rules), 1e9 + 3 * 6e14, 1);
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

/* Of a job with 8 cores, 16 GiB and a GPU for 10 minutes, in a queue of factor 5 out of 10. */
static double fixed_priority(const char *policy)
{
    bl_spec spec;
    bl_slurm_rules rules;
    CHECK_OK(bl_spec_parse(&spec, &bl_policy_catalog, policy, &test_error) &&
             bl_slurm_parse_rules(spec.config, &rules, &test_error));
    bl_slurm_scale scale = {
        32, 4, 5, 10, {[BL_CORES] = 32, [BL_MEMORY] = 128 * BL_GIB, [BL_GPUS] = 8}};
    bl_request job = {.shape = {.cores = 8, .nodes = 1, .memory = 16384 * BL_MIB, .gpus = 1},
                      .limit = 10 * BL_MINUTE};
    double priority = bl_slurm_fixed_priority(spec.config, &rules, &scale, &job);
    bl_spec_free(&spec);
    return priority;
}

TEST(resources_count_as_shares_of_the_partition_unless_a_flag_says_otherwise)
{
#define WEIGHTS "slurm:PriorityWeightTRES=\"CPU=1000,Mem=2000,GRES/gpu=4000,License/x=9\""
    CHECK_NEAR(fixed_priority(WEIGHTS), 1000 / 4.0 + 2000 / 8.0 + 4000 / 8.0, 1e-9);
    CHECK_NEAR(fixed_priority(WEIGHTS ",PriorityWeightPartition=10,PriorityFlags=NO_NORMAL_ALL"),
               1000 * 8 + 2000 * 16384 + 4000 + 10 * 5, 1e-9);
#undef WEIGHTS
}

TEST(size_may_count_relative_to_time)
{
    CHECK_NEAR(fixed_priority("slurm:PriorityWeightJobSize=1000"), 250, 1e-9);
    CHECK_NEAR(
        fixed_priority("slurm:PriorityWeightJobSize=1000,PriorityFlags=SMALL_RELATIVE_TO_TIME"), 25,
        1e-9);
}
