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
        [ALL_STARTED] = "at time 1 s: job 2 was started but does not fit (in bl_view_start)",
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

/* Gives each job turns of 7 s, by suspending all that run and resuming the others first. */
static bool take_turns(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    bl_time now = bl_view_now(view), turn = 7 * BL_SECOND;
    for (const bl_request *job = bl_view_running(view), *next; job; job = next) {
        next = bl_view_next(job);
        if (now - job->start >= turn && job->order % 5 == 4 && job->arrival == job->submit)
            bl_view_preempt(view, job);
        else if (now - job->start >= turn)
            bl_view_suspend(view, job);
    }
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_view_try_start(view, job);
    }
    for (const bl_request *job = bl_view_suspended(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_view_try_resume(view, job);
    }
    if (bl_view_running(view))
        bl_view_wake(view, bl_view_running(view)->start + turn);
    return true;
}

static const bl_policy turns = {.component.name = "turns", .schedule = take_turns};

TEST(a_suspended_job_keeps_its_work)
{
    scene test;
    scene_init(&test, 1);
    scene_add(&test, 0, 10, 1, 100);
    scene_add(&test, 1, 5, 1, 100);
    CHECK_OK(scene_run_custom(&test, &turns));
    const bl_schedule *schedule = &test.schedule;
    bl_stint last = bl_schedule_stint(schedule, 0),
             first = bl_schedule_stint(schedule, last.previous);
    CHECK(first.fate == BL_SUSPENDED && first.start == 0 && first.end == 7000 &&
          first.work == 7000);
    CHECK(last.fate == BL_FINISHED && last.start == 12000 && last.end == 15000 &&
          last.work == 3000);
    CHECK_INT(scene_start(&test, 0), 0);
    CHECK_INT(bl_schedule_elapsed(schedule, 0), 10000);
    scene_free(&test);
}

static void slow_by_half(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                         size_t count, bl_harm *harms)
{
    (void)model, (void)node, (void)tenants;
    for (size_t i = 0; i < count; i++)
        harms[i] = (bl_harm){{0.5}};
}

TEST(suspending_passes_the_checker_with_everything_else)
{
    static const uint32_t apps[100];
    for (uint64_t seed = 0; seed < 96; seed++) {
        scene test;
        scene_random(&test, seed, BL_COUNT(apps));
        bl_interference neighbours = {
            .assess = slow_by_half, .apps = apps, .stretches_limits = seed & 8};
        if (seed & 1) {
            scene_make_cluster(&test, seed);
            test.setup.interference = seed & 4 ? &neighbours : NULL;
            test.setup.failures = (bl_failures){seed & 16 ? 300 * BL_SECOND : 0, BL_SECOND, 1};
        }
        if (seed & 2) {
            scene_add_extras(&test, seed);
            scene_add_cancellations(&test, seed);
            scene_add_limits(&test, seed);
        }
        if (seed & 32)
            scene_add_power_saving(&test, seed);
        test.setup.grace = seed % 3 ? 0 : BL_NEVER;
        CHECK_OK(scene_run_custom(&test, &turns));
        for (size_t j = 0; j < BL_COUNT(apps); j++) {
            bl_stint stint = bl_schedule_stint(&test.schedule, j);
            double work = stint.work;
            while (stint.previous &&
                   (stint = bl_schedule_stint(&test.schedule, stint.previous)).fate == BL_SUSPENDED)
                work += stint.work;
            if (test.schedule.outcomes[j].fate == BL_FINISHED)
                CHECK_NEAR(work, (double)test.setup.jobs[j].runtime, 1e-6);
        }
        scene_free(&test);
    }
}

static int known_jobs;

static bool learn_of_job(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)state, (void)view, (void)job, (void)error;
    known_jobs++;
    return true;
}

static bool forget_job(void *state, bl_view *view, const bl_request *job, bool completed,
                       bl_error *error)
{
    (void)state, (void)view, (void)job, (void)completed;
    return --known_jobs >= 0 || bl_fail(error, "a job ended that never came");
}

TEST(a_policy_can_learn_of_the_jobs_that_a_warm_start_begins_with)
{
    bl_policy counting = {.component.name = "counting",
                          .arrive = learn_of_job,
                          .end = forget_job,
                          .schedule = schedule_wrongly};
    scene test;
    scene_init(&test, 4);
    scene_add(&test, 0, 10, 2, 10)->flags |= BL_JOB_UNDER_WAY;
    scene_add(&test, 5, 10, 2, 10);
    test.setup.begin = 5 * BL_SECOND;
    mistake = FIRST_FIT;
    known_jobs = 0;
    CHECK_FAILS(scene_run_custom(&test, &counting), "a job ended that never came");
    counting.inherit = learn_of_job;
    known_jobs = 0;
    CHECK_OK(scene_run_custom(&test, &counting));
    CHECK_INT(known_jobs, 0);
    scene_free(&test);
}

TEST(a_policy_that_remembers_jobs_must_know_of_limits_and_cancellations)
{
    bl_policy policy = {
        .component.name = "old", .arrive = learn_of_job, .schedule = schedule_wrongly};
    scene test;
    crowd(&test);
    mistake = FIRST_FIT;
    scene_cancel(&test.log.jobs.items[1], 5);
    CHECK_FAILS(scene_run_custom(&test, &policy), "cannot be told that one is cancelled");
    policy.cancel = learn_of_job;
    CHECK_OK(scene_run_custom(&test, &policy));
    scene_limit(&test, BL_PER_USER, BL_ANY_QUEUE, BL_JOB_COUNT, 1);
    CHECK_FAILS(scene_run_custom(&test, &policy), "does not know of limits");
    policy.traits = BL_HEEDS_LIMITS;
    CHECK_OK(scene_run_custom(&test, &policy));
    scene_free(&test);
}

TEST(a_job_that_is_over_a_limit_by_itself_is_rejected)
{
    scene test;
    crowd(&test);
    scene_limit(&test, BL_PER_QUEUE, BL_ANY_QUEUE, BL_CORES, 3);
    CHECK_OK(scene_run(&test, "easy"));
    CHECK_INT(test.schedule.outcomes[1].fate, BL_REJECTED);
    CHECK_INT(test.schedule.outcomes[1].obstacle, BL_OVER_LIMIT);
    CHECK_INT(scene_start(&test, 2), 10);
    scene_free(&test);
}

TEST(under_feedback_a_job_that_is_freed_at_time_zero_arrives_then)
{
    scene test;
    scene_init(&test, 1);
    scene_add(&test, 0, 10, 2, 10);
    scene_add(&test, 50, 10, 1, 10);
    test.setup.dependencies = &(bl_dependencies){&(bl_dependency){.job = 1, .after = 0}, 1, 0};
    test.setup.feedback = true;
    CHECK_OK(scene_run(&test, "fcfs"));
    CHECK_INT(test.schedule.outcomes[1].arrival, 0);
    scene_free(&test);
}
