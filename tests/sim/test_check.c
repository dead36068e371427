/* Each of the checker's complaints, drawn by a schedule that was right until one thing was
 * broken. */
#include "base/units.h"
#include "sim/check.h"
#include "tests/support/scene.h"

static scene test;
static bl_outcome *outcomes;

static void run(const char *policy)
{
    CHECK_OK(scene_run(&test, policy));
    outcomes = test.schedule.outcomes;
}

static void move(size_t job, int64_t start, int64_t end)
{
    outcomes[job].start = start * BL_SECOND;
    outcomes[job].end = end * BL_SECOND;
}

static void expect(const char *complaint)
{
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), complaint);
    scene_free(&test);
}

/* On 4 cores the jobs run over [0, 10), [10, 20) and [20, 70). */
static bl_job *crowd(const char *policy)
{
    scene_init(&test, 4);
    scene_add(&test, 0, 10, 3, 10);
    scene_add(&test, 1, 10, 4, 10);
    scene_add(&test, 2, 50, 1, 50);
    run(policy);
    return test.log.jobs.items;
}

TEST(the_checker_accounts_for_every_job)
{
    crowd("easy");
    test.schedule.count--;
    expect("there are 2 outcomes for 3 jobs");
    const bl_fate unfinished[] = {BL_UNDECIDED, BL_PREEMPTED, BL_SUSPENDED};
    for (size_t i = 0; i < BL_COUNT(unfinished); i++) {
        crowd("easy");
        outcomes[2].fate = unfinished[i];
        expect("job 3: it neither ran nor was rejected");
    }
    crowd("easy");
    outcomes[2].fate = BL_REJECTED;
    expect("job 3: it should not have been rejected");
    crowd("easy");
    test.queues[0].max_cores = 3;
    expect("job 2: it breaks a limit all by itself");
}

TEST(the_checker_knows_when_and_for_how_long_a_job_may_run)
{
    crowd("easy");
    move(2, 1, 51);
    expect("job 3: it starts at 1 s, before it is in the queue");
    crowd("easy");
    outcomes[2].arrival = 0;
    expect("job 3: it joins the queue at 0 s, before it is eligible");
    crowd("easy");
    move(2, 20, 60);
    expect("job 3: it runs for 40 s instead of 50 s");
    crowd("easy");
    move(2, 20, 20);
    outcomes[2].fate = BL_FAILED;
    expect("job 3: it runs for 0 s");
    crowd("easy");
    test.setup.dependencies = &(bl_dependencies){&(bl_dependency){.job = 2, .after = 0}, 1, 1};
    expect("job 3: it joined the queue too soon");
}

TEST(the_checker_knows_which_jobs_are_cancelled_and_when)
{
    scene_cancel(&crowd("easy")[2], 20);
    expect("job 3: it should have been cancelled");
    crowd("easy");
    outcomes[2] = (bl_outcome){2000, 5000, 5000, BL_CANCELLED, 0};
    expect("job 3: it should not have been cancelled");
    scene_cancel(&crowd("easy")[2], 30);
    outcomes[2].fate = BL_CANCELLED;
    expect("job 3: it should not have been cancelled");
    scene_cancel(&crowd("easy")[2], 7);
    outcomes[2] = (bl_outcome){2000, 5000, 5000, BL_CANCELLED, 0};
    expect("job 3: it is cancelled at 5 s instead of 7 s");
    bl_job *job = &crowd("easy")[2];
    scene_cancel(job, 30);
    job->flags |= BL_JOB_NEVER_RAN;
    outcomes[2].fate = BL_CANCELLED;
    expect("job 3: it is cancelled at 70 s instead of 30 s");
}

TEST(the_checker_counts_a_pools_cores_and_licences)
{
    crowd("easy");
    move(1, 5, 15);
    expect("job 2: at 5 s it exceeds the machine's cores");
    crowd("prio");
    bl_outage outage = {.start = 12 * BL_SECOND, .end = 13 * BL_SECOND, .count = 1};
    CHECK_OK(bl_vec_push(&test.machine.outages, outage, &test_error));
    expect("job 2: at 10 s it exceeds the machine's cores");
    bl_job *jobs = crowd("prio");
    scene_stock(&test, "a", 1);
    scene_need(&test, &jobs[0], "licenses.a=1");
    scene_need(&test, &jobs[2], "licenses.a=1");
    outcomes[1] = (bl_outcome){1000, 60000, 70000, BL_FINISHED, 0};
    move(2, 2, 52);
    expect("job 3: at 2 s it exceeds the machine's licenses.a");
}

/* It is stopped at 25 s with 24 s saved, and then runs over [30, 57) from a head start of 23 s. */
static void crash_once(void)
{
    scene_init(&test, 4);
    scene_add(&test, 0, 50, 4, 50);
    test.setup.checkpoints = (bl_checkpoints){10 * BL_SECOND, 2 * BL_SECOND, BL_SECOND};
    bl_outage crash = {25 * BL_SECOND, 30 * BL_SECOND, .count = 4, .onset = BL_CRASH};
    CHECK_OK(bl_vec_push(&test.machine.outages, crash, &test_error));
    run("easy");
    CHECK_INT(outcomes[0].end, 57 * BL_SECOND);
}

TEST(the_checker_knows_what_a_checkpoint_held)
{
    const int64_t wrong_head_starts[] = {0, 11, 24, 35};
    for (size_t i = 0; i < BL_COUNT(wrong_head_starts); i++) {
        crash_once();
        test.schedule.setbacks[0].head_start = wrong_head_starts[i] * BL_SECOND;
        move(0, 30, 80 - wrong_head_starts[i]);
        expect("job 1: it goes on at 30 s with other work than it had kept");
    }
    crash_once();
    test.schedule.interrupted.items[0].work += BL_SECOND;
    expect("job 1: it does more work from 0 s than it has time for");
    crash_once();
    move(0, 30, 56);
    expect("job 1: it runs for 26 s instead of 27 s");
}

TEST(the_checker_enforces_each_kind_of_limit)
{
    for (bl_per per = BL_PER_USER; per <= BL_PER_ASSOCIATION; per++) {
        scene_init(&test, 4);
        scene_add(&test, 0, 10, 2, 10)->array = 1;
        scene_add(&test, 1, 10, 2, 10)->array = 1;
        run("easy");
        bl_accounts accounts = {.associations = {(bl_association[2]){{0}}, 2, 2},
                                .association_of = (uint32_t[]){1, 1}};
        test.setup.accounts = &accounts;
        scene_limit(&test, per, BL_ANY_QUEUE, per % 2 ? BL_CORES : BL_JOB_COUNT, per % 2 ? 3 : 1);
        expect("job 2: its start at 1 s breaks the limit the test's");
    }
}

TEST(the_checker_holds_policies_to_their_guarantees)
{
    crowd("cons");
    move(2, 21, 71);
    expect("job 3: it was due to start by 20 s but was delayed until 21 s");
    crowd("cons");
    test.schedule.promises[2] = BL_NEVER;
    expect("job 3: it never got a reservation");
    crowd("fcfs"); /* which promises nothing, so the checker must work the time out itself */
    move(2, 2, 52);
    move(1, 52, 62);
    expect("job 2: it was due to start by 10 s but was delayed until 52 s");
}

/* Three nodes of 4 cores, 2 GPUs, 8 MiB and 1 of scratch. The first two jobs each have 2 cores, a
 * GPU and 3 MiB of node 0 over [0, 10), and the third has 3 cores of nodes 1 and 2. */
static bl_parcel *cluster(void)
{
    scene_init(&test, 0);
    bl_node_group group = {.count = 3, .each = {4, 2, 8 * BL_MIB}};
    CHECK_OK(bl_vec_push(&test.machine.groups, group, &test_error) &&
             bl_machine_stock(&test.machine, test.machine.groups.items, &scene_scratch, "", 1,
                              &test_error) &&
             bl_machine_finish(&test.machine, &test_error));
    for (int i = 0; i < 2; i++) {
        bl_job *job = scene_add(&test, 0, 10, 2, 10);
        job->gpus = job->nodes = 1;
        job->memory = 3 * BL_MIB;
    }
    scene_add(&test, 0, 10, 6, 10)->nodes = 2;
    run("easy");
    return test.schedule.parcels.items;
}

TEST(the_checker_knows_which_nodes_a_job_may_use)
{
    cluster()[2].node = 2;
    expect("job 3: it is on node 2, which it may not use");
    cluster();
    test.schedule.placements[1].count = 2;
    test.schedule.parcels.items[2].node = 0;
    expect("job 2: it is on node 0, which it may not use");
    cluster();
    CHECK_OK(bl_names_intern(&test.log.names.features, "big", 3, &test.log.jobs.items[0].features,
                             &test_error));
    expect("job 1: it is on node 0, which it may not use");
    for (size_t i = 0; i < 3; i++) {
        cluster();
        bl_outage outage = {.start = 5 * BL_SECOND, .end = BL_HOUR, .first = 2, .count = 1};
        *(i == 2 ? &outage.account : &outage.queue) = i ? strdup("another") : NULL;
        CHECK_OK(bl_vec_push(&test.machine.outages, outage, &test_error));
        expect("job 3: it is on node 2 during an outage or another's reservation");
    }
    cluster();
    outcomes[2].fate = BL_REJECTED;
    expect("job 3: it should not have been rejected");
}

TEST(the_checker_finds_an_outage_among_others_that_are_over_or_to_come)
{
    const bl_outage outages[] = {{.start = 90000, .end = 99000, .count = 4},
                                 {.start = 30000, .end = 31000, .count = 2},
                                 {.start = 0, .end = 10000, .count = 1},
                                 {.start = 20000, .end = 80000, .count = 1},
                                 {.start = 69000, .end = 75000, .count = 3}};
    crowd("prio");
    for (size_t i = 0; i < BL_COUNT(outages); i++) {
        CHECK_OK(bl_check(&test.setup, &test.schedule, &test_error));
        CHECK_OK(bl_vec_push(&test.machine.outages, outages[i], &test_error));
    }
    expect("job 3: at 20 s it exceeds the machine's cores");
}

TEST(the_checker_adds_up_a_jobs_nodes)
{
    cluster()[0].amount.cores--;
    expect("job 1: its nodes do not add up");
    cluster()[0].amount.gpus++;
    expect("job 1: its nodes do not add up");
    cluster()[0].amount.memory--;
    expect("job 1: its nodes do not add up");
    cluster();
    test.log.jobs.items[2].nodes = 3;
    expect("job 3: its nodes do not add up");
}

TEST(the_checker_counts_each_resource_of_a_node)
{
    cluster()[2].node = 0;
    expect("job 3: its start at 0 s exceeds the cores of node 0");
    cluster();
    test.machine.groups.items[0].each.gpus = 1;
    expect("job 2: its start at 0 s exceeds the gpus of node 0");
    cluster();
    test.machine.groups.items[0].each.memory = 5 * BL_MIB;
    expect("job 2: its start at 0 s exceeds the memory of node 0");
    cluster();
    scene_need(&test, &test.log.jobs.items[0], "scratch=1");
    scene_need(&test, &test.log.jobs.items[1], "scratch=1");
    expect("job 2: its start at 0 s exceeds the scratch of node 0");
    cluster();
    test.log.jobs.items[0].flags |= BL_JOB_EXCLUSIVE;
    expect("job 2: its start at 0 s puts two jobs on node 0");
}

TEST(the_checker_wants_all_work_done_under_interference)
{
    cluster();
    test.setup.interference = &(bl_interference){.stretches_limits = true};
    test.schedule.work =
        bl_duplicate((double[]){10000, 9000, 10000}, 3, sizeof(double), &test_error);
    expect("job 2: it runs for");
}

/* Makes the first job's [0, 10) into a stint over [0, 4) and its last over [resumed, resumed +
 * 6). */
static bl_stint *suspend_first_job(int64_t resumed)
{
    bl_schedule *schedule = &test.schedule;
    bl_stint stint = bl_schedule_stint(schedule, 0);
    stint.fate = BL_SUSPENDED;
    stint.end = 4 * BL_SECOND;
    stint.work = (double)stint.end;
    CHECK_OK(bl_vec_push(&schedule->interrupted, stint, &test_error) &&
             (schedule->setbacks = bl_alloc(schedule->count, sizeof(bl_setback), &test_error)));
    schedule->setbacks[0] = (bl_setback){.resumed = resumed * BL_SECOND,
                                         .paused = resumed * BL_SECOND - stint.end,
                                         .kept = stint.work,
                                         .previous = schedule->count};
    move(0, 0, resumed + 6);
    return schedule->interrupted.items;
}

TEST(the_checker_follows_a_job_through_its_stints)
{
    cluster();
    suspend_first_job(20);
    CHECK_OK(bl_check(&test.setup, &test.schedule, &test_error));
    outcomes[0].end += 4 * BL_SECOND;
    expect("job 1: it runs for 14 s instead of 10 s");
    cluster();
    suspend_first_job(20)->fate = BL_PREEMPTED;
    expect("job 1: it runs for 6 s instead of 10 s");
    cluster();
    suspend_first_job(3);
    expect("job 1: its stints overlap");
    cluster();
    suspend_first_job(20)->placed.first = 2;
    expect("job 1: it was resumed on other nodes");
}
