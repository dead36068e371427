#include "sim/check.h"
#include "tests/support/scene.h"

TEST(all_ends_of_an_instant_come_before_its_pass)
{
    scene test;
    scene_init(&test, 2);
    scene_add(&test, 0, 10, 1, 50);
    scene_add(&test, 0, 10, 1, 50);
    scene_add(&test, 1, 10, 2, 10);
    scene_add(&test, 2, 10, 1, 10);
    CHECK_OK(scene_run(&test, "easy"));
    CHECK_INT(scene_start(&test, 2), 10);
    CHECK_INT(scene_start(&test, 3), 20);
    scene_free(&test);
}

TEST(a_job_that_can_never_fit_is_rejected_and_blocks_nobody)
{
    scene test;
    scene_init(&test, 4);
    scene_add(&test, 0, 10, 5, 10);
    scene_add(&test, 0, 10, 4, 10);
    CHECK_OK(scene_run(&test, "fcfs"));
    CHECK_INT(test.schedule.outcomes[0].fate, BL_REJECTED);
    CHECK_INT(scene_start(&test, 1), 0);
    scene_free(&test);
}

TEST(the_overrun_rule_decides_when_a_job_is_stopped)
{
    scene test;
    scene_init(&test, 1);
    scene_add(&test, 0, 1000, 1, 100);
    scene_add(&test, 0, 10, 1, 10);
    const bl_time graces[] = {0, 50 * BL_SECOND, BL_NEVER}, starts[] = {100, 150, 1000};
    for (size_t i = 0; i < BL_COUNT(graces); i++) {
        test.setup.grace = graces[i];
        CHECK_OK(scene_run(&test, "cons"));
        CHECK_INT(scene_start(&test, 1), starts[i]);
    }
    scene_free(&test);
}

/* How schedule_wrongly goes wrong. */
static enum {
    NONE_STARTED,
    ALL_STARTED,
    STARTED_TWICE,
    ONLY_WAKES,
    FIRST_FIT
} mistake;

static bool schedule_wrongly(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    if (mistake == ONLY_WAKES)
        bl_view_wake(view, bl_view_now(view) + 1);
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        if (mistake == ALL_STARTED)
            bl_view_start(view, job);
        if ((mistake == STARTED_TWICE || mistake == FIRST_FIT) && bl_view_try_start(view, job) &&
            mistake == STARTED_TWICE)
            bl_view_start(view, job);
    }
    return true;
}

static void crowd(scene *test)
{
    scene_init(test, 4);
    scene_add(test, 0, 10, 3, 10);
    scene_add(test, 1, 10, 4, 10);
    scene_add(test, 2, 50, 1, 50);
}

TEST(a_wrong_decision_names_the_policy_the_time_and_the_job)
{
    static const bl_policy wrong = {
        .component.name = "wrong", .guarantee = BL_GUARANTEES_OLDEST, .schedule = schedule_wrongly};
    static const char *const messages[] = {
        [NONE_STARTED] = "policy wrong, at time 2 s: job 1 is left waiting for ever",
        [ALL_STARTED] = "at time 1 s: job 2 was started but does not fit",
        [STARTED_TWICE] = "at time 0 s: job 1 was started twice",
        [ONLY_WAKES] = "job 1 is left waiting for ever",
        [FIRST_FIT] = "job 2: it was due to start by 10 s but was delayed until 52 s",
    };
    scene test;
    crowd(&test);
    for (mistake = NONE_STARTED; mistake <= FIRST_FIT; mistake++)
        CHECK_FAILS(scene_run_custom(&test, &wrong), messages[mistake]);
    scene_free(&test);
}

static void check_tampered(const char *policy, size_t job, int64_t start, int64_t end,
                           const char *complaint)
{
    scene test;
    crowd(&test);
    CHECK_OK(scene_run(&test, policy));
    test.schedule.outcomes[job].start = start * BL_SECOND;
    test.schedule.outcomes[job].end = end * BL_SECOND;
    if (end == 0)
        test.schedule.outcomes[job].fate = BL_UNDECIDED;
    CHECK_FAILS(bl_check(&test.setup, &test.schedule, &test_error), complaint);
    scene_free(&test);
}

TEST(the_checker_finds_each_broken_rule)
{
    check_tampered("easy", 1, 5, 15, "exceeds the machine's cores");
    check_tampered("easy", 2, 1, 51, "before it is in the queue");
    check_tampered("easy", 2, 20, 60, "runs for 40 s instead of 50 s");
    check_tampered("easy", 2, 0, 0, "neither ran nor was rejected");
    check_tampered("cons", 2, 21, 71, "due to start by 20 s");
}
