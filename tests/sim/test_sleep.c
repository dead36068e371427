/* Nodes that sleep and boot. Every policy meets them in the scenes that have some of everything. */
#include "sim/check.h"
#include "sim/power/sleep.h"
#include "tests/support/scene.h"

enum {
    NODES = 70
};

static void make_nodes(scene *test, int32_t count, int32_t cores, int64_t idle)
{
    scene_init(test, 1);
    bl_node_group group = {.count = count,
                           .each.cores = cores,
                           .power = {.boot_time = 90 * BL_SECOND, .shutdown_time = 30 * BL_SECOND}};
    CHECK_OK(bl_vec_push(&test->machine.groups, group, &test_error) &&
             bl_machine_finish(&test->machine, &test_error));
    test->machine.power_saving = (bl_power_saving){.is_on = true, .usual.idle = idle * BL_SECOND};
}

/* The plain twin: one node at a time, and one second at a time. */
typedef struct plain_node {
    int jobs;
    bl_time left_at, off_at, up_at;
} plain_node;

static bool is_idle(const plain_node *node)
{
    return node->jobs == 0 && node->up_at != BL_NEVER;
}

static size_t switch_off_plainly(plain_node *nodes, const bl_machine *machine, bl_time now)
{
    const bl_power_saving *rules = &machine->power_saving;
    int32_t idle = 0;
    size_t switched = 0;
    for (int n = 0; n < NODES; n++)
        idle += is_idle(&nodes[n]);
    for (int n = NODES; n-- > 0 && idle > rules->spares;)
        if (is_idle(&nodes[n]) &&
            now >= BL_MAX(nodes[n].left_at, nodes[n].up_at) + rules->usual.idle) {
            nodes[n].up_at = BL_NEVER;
            nodes[n].off_at = now + machine->groups.items[0].power.shutdown_time;
            idle--;
            switched++;
        }
    return switched;
}

static bl_time take_plainly(plain_node *nodes, bl_parcel parcel, bl_time now, size_t *switched)
{
    bl_time ready = now;
    for (plain_node *node = &nodes[parcel.node]; node < &nodes[parcel.node + parcel.count];
         node++) {
        *switched += node->up_at == BL_NEVER;
        if (node->up_at == BL_NEVER)
            node->up_at = BL_MAX(now, node->off_at) + 90 * BL_SECOND;
        node->jobs++;
        ready = BL_MAX(ready, node->up_at);
    }
    return ready;
}

static void compare_states(const bl_sleep *sleep, const plain_node *nodes, bl_time now)
{
    for (int32_t n = 0; n < NODES; n++) {
        bl_node_state expected = nodes[n].up_at <= now       ? BL_NODE_UP
                                 : nodes[n].up_at < BL_NEVER ? BL_NODE_BOOTING
                                 : nodes[n].off_at > now     ? BL_NODE_LEAVING
                                                             : BL_NODE_OFF;
        CHECK_INT(bl_sleep_state(sleep, n, &(int32_t){1}), expected);
    }
}

static void take_or_leave(bl_sleep *sleep, plain_node *nodes, bl_parcel *held, gsl_rng *rng,
                          bl_time now, size_t *switched)
{
    bl_parcels one = {held, 1, 0};
    if (held->count > 0) {
        CHECK_OK(bl_sleep_leave(sleep, &one, &test_error));
        for (; held->count > 0; held->count--) {
            nodes[held->node + held->count - 1].jobs--;
            nodes[held->node + held->count - 1].left_at = now;
        }
        return;
    }
    held->node = (int32_t)test_draw(rng, 0, NODES - 1);
    held->count = (int32_t)test_draw(rng, 1, NODES - held->node);
    bl_time ready;
    CHECK_OK(bl_sleep_take(sleep, &one, &ready, &test_error));
    CHECK_INT(ready, take_plainly(nodes, *held, now, switched));
}

TEST(rows_of_sleeping_nodes_answer_as_single_nodes_do)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        scene test;
        make_nodes(&test, NODES, 1, (int64_t)seed % 5 * 20);
        test.machine.power_saving.spares = (int32_t)seed % 3 * 7;
        bl_switchings record = {0};
        bl_sleep *sleep = bl_sleep_create(&test.machine, 0, &record, &test_error);
        bl_random random;
        gsl_rng *rng = bl_random_open(&random, seed, "sleep", 0);
        plain_node nodes[NODES] = {{0}};
        bl_parcel held[4] = {{0}};
        size_t switched = 0;
        bl_time now = 0;
        for (; now < 4000 * BL_SECOND; now += BL_SECOND) {
            if (test_draw(rng, 0, 25) == 0) {
                CHECK_OK(bl_sleep_advance(sleep, now, &test_error));
                compare_states(sleep, nodes, now);
                for (int64_t left = test_draw(rng, 1, 3); left > 0; left--)
                    take_or_leave(sleep, nodes, &held[test_draw(rng, 0, 3)], rng, now, &switched);
            }
            switched += switch_off_plainly(nodes, &test.machine, now);
        }
        CHECK_OK(bl_sleep_advance(sleep, now, &test_error));
        CHECK(switched > 100);
        for (size_t i = 0; i < record.count; i++)
            switched -= (size_t)record.items[i].count;
        CHECK_INT((int64_t)switched, 0);
        bl_sleep_destroy(sleep);
        free(record.items);
        scene_free(&test);
    }
}

/* Node 0 has gone to sleep when job 2 comes, and node 1 is in use but has room. */
TEST(a_job_takes_a_node_that_is_up_before_a_lower_one_that_sleeps)
{
    for (bl_selection way = BL_FIRST_FIT; way < BL_AS_CHOSEN; way++)
        for (int i = 0; i < 3; i++) {
            scene test;
            make_nodes(&test, 2, 4, 10);
            test.setup.selection = way;
            scene_add(&test, 0, 5, 4, 5)->nodes = 1;
            scene_add(&test, 0, 1000, 1, 1000);
            scene_add(&test, 100, 5, 1, 5);
            CHECK_OK(scene_run(&test, BL_CHOICES("easy", "cons", "slurm:batch_sched_delay=0")[i]));
            CHECK_INT(scene_start(&test, 2), 100);
            scene_free(&test);
        }
}

TEST(a_job_that_fails_while_it_boots_loses_nothing_and_is_queued_again)
{
    scene test;
    make_nodes(&test, 1, 1, 10);
    bl_outage crash = {150 * BL_SECOND, 160 * BL_SECOND, .count = 1, .onset = BL_CRASH};
    CHECK_OK(bl_vec_push(&test.machine.outages, crash, &test_error));
    scene_add(&test, 0, 5, 1, 5);
    scene_add(&test, 100, 5, 1, 5);
    CHECK_OK(scene_run(&test, "easy"));
    CHECK_INT(scene_start(&test, 1), 190);
    CHECK_INT(test.schedule.setbacks[1].lost, 0);
    CHECK_INT(bl_schedule_stint(&test.schedule, 1).boot, 30 * BL_SECOND);
    scene_free(&test);
}

TEST(a_job_is_still_waiting_while_it_boots_and_so_can_be_cancelled)
{
    for (int64_t when = 189; when <= 191; when++) {
        scene test;
        make_nodes(&test, 1, 1, 10);
        scene_add(&test, 0, 5, 1, 5);
        scene_cancel(scene_add(&test, 100, 5, 1, 5), when);
        CHECK_OK(scene_run(&test, "easy"));
        CHECK_INT(test.schedule.outcomes[1].fate, when <= 190 ? BL_CANCELLED : BL_FINISHED);
        scene_free(&test);
    }
}

TEST(the_checker_finds_faults_in_sleep)
{
    scene test;
    make_nodes(&test, 1, 1, 10);
    scene_add(&test, 0, 5, 1, 5);
    scene_add(&test, 100, 5, 1, 5);
    CHECK_OK(scene_run(&test, "easy"));
    bl_switching *off = &test.schedule.switchings.items[0], *on = off + 1;
    CHECK(off->time == 15 * BL_SECOND && on->time == 100 * BL_SECOND);
    off->time--;
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), "node 0 is switched off at");
    off->time = 80 * BL_SECOND;
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), "node 0 boots at 100 s");
    off->time = 15 * BL_SECOND;
    for (bl_time shift = -1; shift <= 1; shift += 2) {
        on->time = 100 * BL_SECOND + shift;
        CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error),
                    "not when its nodes are up");
    }
    scene_free(&test);
}
