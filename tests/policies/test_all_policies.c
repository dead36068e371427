#include "base/units.h"
#include <string.h>

#include "policies/policies.h"
#include "sim/profiles.h"
#include "tests/support/scene.h"

/* NULL for a policy that needs a file. */
static const char *usable_spec(const bl_component *policy)
{
    if (strcmp(policy->name, "score") == 0)
        return "score:formula=wait*size/request+value+priority";
    return bl_is_one_of(policy->name, BL_CHOICES("plugin", "python")) ? NULL : policy->name;
}

static void check_repeats(const char *policy, uint64_t seed)
{
    static const bl_time graces[] = {0, 2 * BL_SECOND, BL_NEVER};
    scene test;
    scene_random(&test, seed, 150);
    scene_add_some_of_each(&test, seed);
    test.setup.selection = seed % 7 < 6 ? (bl_selection)(seed % 7) : BL_FIRST_FIT;
    test.setup.grace = graces[seed % 3];
    CHECK_OK(scene_run(&test, policy));
    int64_t starts[150];
    for (size_t j = 0; j < BL_COUNT(starts); j++)
        starts[j] = scene_start(&test, j);
    test.setup.checked = test.setup.guarded = false;
    CHECK_OK(scene_run(&test, policy));
    for (size_t j = 0; j < BL_COUNT(starts); j++)
        CHECK_INT(scene_start(&test, j), starts[j]);
    scene_free(&test);
}

TEST(every_policy_passes_the_checker_and_repeats_itself)
{
    for (const bl_component *const *policy = bl_policy_catalog.components; *policy; policy++)
        for (uint64_t seed = 0; seed < 45 && usable_spec(*policy); seed++)
            check_repeats(usable_spec(*policy), seed);
}

static void for_every_policy(void (*check)(const char *policy))
{
    for (const bl_component *const *policy = bl_policy_catalog.components; *policy; policy++)
        if (usable_spec(*policy))
            check(strcmp((*policy)->name, "slurm") == 0
                      ? "slurm:batch_sched_delay=0,bf_interval=1,bf_licenses=yes"
                      : usable_spec(*policy));
}

static void *create_fickle(const void *model, bl_error *error)
{
    (void)model;
    return bl_alloc(1, 1, error);
}

static bool switch_sides(void *state, const bl_job *job, const bl_ending *ending, bool is_out)
{
    (void)state, (void)job, (void)ending;
    return !is_out;
}

/* Choices that were made during a run give the schedule that they would have in the log. */
static void check_choices(const char *policy)
{
    static const bl_opting fickle = {.create = create_fickle, .reconsider = switch_sides};
    size_t opted_out = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene test;
        scene_random(&test, seed, 60);
        scene_make_cluster(&test, seed);
        test.setup.opting = &fickle;
        CHECK_OK(scene_run(&test, policy));
        int64_t starts[60];
        for (size_t j = 0; j < BL_COUNT(starts); j++) {
            starts[j] = scene_start(&test, j);
            opted_out += test.schedule.opted_out[j];
            if (test.schedule.opted_out[j])
                test.log.jobs.items[j].flags |= BL_JOB_EXCLUSIVE;
        }
        test.setup.opting = NULL;
        CHECK_OK(scene_run(&test, policy));
        for (size_t j = 0; j < BL_COUNT(starts); j++)
            CHECK_INT(scene_start(&test, j), starts[j]);
        scene_free(&test);
    }
    CHECK(opted_out > 0);
}

TEST(every_policy_gives_whole_nodes_to_users_who_opt_out)
{
    for_every_policy(check_choices);
}

static void harm_by_mood(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                         size_t count, bl_harm *harms)
{
    (void)node, (void)tenants;
    for (size_t i = 0; i < count; i++)
        harms[i] = (bl_harm){{*(const bool *)model}};
}

static void change_mood(void *model, const bl_sighting *sighting)
{
    (void)sighting;
    *(bool *)model = !*(bool *)model;
}

/* With each end, every pair goes from welcome to barred or back, under any reservation. */
static void check_learning(const char *policy)
{
    static const bool calm = false, harsh = true;
    static const uint32_t apps[60];
    static const bl_profiles moody = {&calm, harm_by_mood, change_mood, sizeof calm};
    static const bl_interference model = {.model = &harsh,
                                          .assess = harm_by_mood,
                                          .apps = apps,
                                          .slowdown_limit = 1.5,
                                          .profiles = &moody};
    for (uint64_t seed = 0; seed < 4; seed++) {
        scene test;
        scene_random(&test, seed, BL_COUNT(apps));
        scene_make_cluster(&test, seed);
        test.machine.sharing = BL_PAIRED;
        test.setup.interference = &model;
        CHECK_OK(scene_run(&test, policy));
        scene_free(&test);
    }
}

TEST(every_policy_bears_profiles_that_change_during_the_run)
{
    for_every_policy(check_learning);
}

/* Job 1 is held by its user's limit, and would fill the machine if it had a reservation. */
static void check_held_job(const char *policy)
{
    scene test;
    scene_init(&test, 4);
    scene_add(&test, 0, 100, 1, 100)->user = 1;
    scene_add(&test, 1, 100, 4, 100)->user = 1;
    scene_add(&test, 2, 500, 3, 500)->user = 2;
    scene_limit(&test, BL_PER_USER, BL_ANY_QUEUE, BL_JOB_COUNT, 1);
    CHECK_OK(scene_run(&test, policy));
    CHECK_THAT(scene_start(&test, 2) == 2 && scene_start(&test, 1) == 502, "%s", policy);
    CHECK_INT(test.schedule.outcomes[1].obstacle, BL_LIMITED);
    scene_free(&test);
}

TEST(under_every_policy_a_held_job_blocks_nobody)
{
    for_every_policy(check_held_job);
}

/* The next two need a policy under which the older of two jobs may go first. */
static bool puts_newest_first(const char *policy)
{
    return strcmp(policy, "lifo") == 0;
}

/* Job 1 is the only one that waits when job 2 comes, and would have been the first to go. */
static void check_cancelled_job(const char *policy)
{
    scene test;
    scene_init(&test, 4);
    scene_add(&test, 0, 100, 1, 100);
    scene_cancel(scene_add(&test, 1, 1, 4, 1), 30);
    scene_add(&test, 20, 5000, 3, 5000);
    CHECK_OK(scene_run(&test, policy));
    CHECK_INT(test.schedule.outcomes[1].fate, BL_CANCELLED);
    CHECK_THAT(scene_start(&test, 2) == (puts_newest_first(policy) ? 20 : 30), "%s", policy);
    scene_free(&test);
}

TEST(under_every_policy_a_cancelled_job_holds_its_place_until_it_goes)
{
    for_every_policy(check_cancelled_job);
}

/* There are cores for all. Job 1 waits for both licences, which job 2 would keep it from. */
static void check_licences(const char *policy)
{
    if (puts_newest_first(policy))
        return;
    scene test;
    scene_init(&test, 8);
    scene_stock(&test, "a", 2);
    scene_need(&test, scene_add(&test, 0, 120, 1, 120), "licenses.a=1");
    scene_need(&test, scene_add(&test, 1, 1, 1, 1), "licenses.a=2");
    scene_need(&test, scene_add(&test, 20, 5000, 1, 5000), "licenses.a=1");
    CHECK_OK(scene_run(&test, policy));
    CHECK_THAT(scene_start(&test, 1) == 120 && scene_start(&test, 2) == 121, "%s", policy);
    CHECK_INT(test.schedule.outcomes[1].obstacle, BL_LACKS + BL_FIRST_EXTRA);
    scene_free(&test);
}

TEST(under_every_policy_licences_are_planned_over_time)
{
    for_every_policy(check_licences);
}

static void check_idle_limit(const char *policy)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        scene plain, limited;
        scene_random(&plain, seed, 150);
        scene_random(&limited, seed, 150);
        scene_limit(&limited, BL_PER_USER, BL_ANY_QUEUE, BL_CORES, 1000);
        CHECK_OK(scene_run(&plain, policy) && scene_run(&limited, policy));
        for (size_t j = 0; j < 150; j++)
            CHECK_THAT(scene_start(&plain, j) == scene_start(&limited, j), "%s", policy);
        scene_free(&plain);
        scene_free(&limited);
    }
}

TEST(a_limit_that_is_never_reached_changes_nothing)
{
    for_every_policy(check_idle_limit);
}

/* A selector may miss nodes that are there, which once made CONS late and a shortcut wrong. */
TEST(a_selector_that_misses_changes_no_promise_and_no_unchecked_run)
{
    check_repeats("cons", 360);
    check_repeats("easy", 2151);
}
