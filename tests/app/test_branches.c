/* A branch foretells the run until something comes that nobody knew of, and knows nothing of it. */
#include "batchlab.h"
#include "policies/policies.h"
#include "tests/support/scene.h"

enum {
    JOBS = 40,
    SEEDS = 44
};

/* The first few, and some that give rare cases: a cap with short notice, one that leaves a
 * preempted job no time, and a pass that a limit repeats. */
static uint64_t seed_of(size_t turn)
{
    static const uint64_t rare[] = {60, 176, 190, 516};
    return turn < BL_COUNT(rare) ? rare[turn] : turn - BL_COUNT(rare);
}

/* A run may repeat a pass needlessly after a start, where its branch does not. */
static bool has_just_started_one(const bl_view *view)
{
    for (const bl_request *job = bl_view_running(view); job; job = bl_view_next(job))
        if (job->start == bl_view_now(view))
            return true;
    return false;
}

/* Starts what fits. Every so often it first suspends or preempts the job that has run longest. */
static bool meddle(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    const bl_request *oldest = has_just_started_one(view) ? NULL : bl_view_running(view);
    bl_time now = bl_view_now(view);
    if (oldest && now / BL_SECOND % 5 == 0)
        bl_view_suspend(view, oldest);
    else if (oldest && oldest->arrival == oldest->submit && now / BL_SECOND % 5 == 1)
        bl_view_preempt(view, oldest);
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_view_try_start(view, job);
    }
    for (const bl_request *job = bl_view_suspended(view), *next; job; job = next) {
        next = bl_view_next(job);
        bl_view_try_resume(view, job);
    }
    return true;
}

static const bl_policy meddler = {
    .component.name = "meddler", .traits = BL_HEEDS_LIMITS, .schedule = meddle};

/* The times of each of the scene's jobs in a branch; 0 for one that it lacks. */
typedef struct forecast {
    bl_time made, arrival[JOBS], start[JOBS], end[JOBS];
} forecast;

static forecast read_and_free(batchlab_branch *branch, bl_time made)
{
    forecast seen = {.made = made};
    const batchlab_forecast *row;
    for (size_t i = 0; (row = batchlab_branch_job(branch, i)); i++) {
        seen.start[row->index] = row->start;
        seen.end[row->index] = row->end;
        seen.arrival[row->index] = row->arrival;
    }
    batchlab_branch_free(branch);
    return seen;
}

static batchlab_branch *open_branch(const bl_view *view)
{
    batchlab_branch *branch = batchlab_branch_open(view, BATCHLAB_AS_REQUESTED, &test_error);
    CHECK_OK(branch);
    return branch;
}

static bool step(batchlab_branch *branch)
{
    const batchlab_step *next = batchlab_branch_step(branch, &test_error);
    CHECK_OK(next);
    return !next->is_over;
}

/* With no policy named, the meddler steps through the branch. */
static forecast foretell(const bl_view *view, const char *policy, bool has_decided)
{
    batchlab_branch *branch = open_branch(view);
    if (policy)
        CHECK_OK(batchlab_branch_play(branch, policy, &test_error));
    else
        for (bool more = !has_decided || step(branch); more; more = step(branch))
            meddle(NULL, batchlab_branch_view(branch), NULL);
    return read_and_free(branch, bl_view_now(view));
}

/* Passes a policy's calls on, and makes a forecast in each pass. */
static struct {
    const char *name;
    bl_spec spec;
    bl_policy policy;
    BL_VEC(forecast) forecasts;
    BL_VEC(bl_time) disturbed;
} watch;

static bool foretell_and_schedule(void *state, bl_view *view, bl_error *error)
{
    while (watch.disturbed.count < bl_view_disturbances(view))
        CHECK_OK(bl_vec_push(&watch.disturbed, bl_view_now(view), &test_error));
    CHECK_OK(bl_vec_push(&watch.forecasts, foretell(view, watch.name, false), &test_error));
    bool ok = ((const bl_policy *)watch.spec.component)->schedule(state, view, error);
    if (!watch.name)
        CHECK_OK(bl_vec_push(&watch.forecasts, foretell(view, NULL, true), &test_error));
    return ok;
}

static void stop_watching(void)
{
    if (watch.name)
        bl_spec_free(&watch.spec);
    free(watch.forecasts.items);
    free(watch.disturbed.items);
    memset(&watch, 0, sizeof watch);
}

static void run_watched(scene *test, const char *policy)
{
    stop_watching();
    watch.name = policy;
    watch.spec = (bl_spec){.component = &meddler.component, .config = &watch, .text = "meddler"};
    if (policy)
        CHECK_OK(bl_spec_parse(&watch.spec, &bl_policy_catalog, policy, &test_error));
    watch.policy = *(const bl_policy *)watch.spec.component;
    watch.policy.schedule = foretell_and_schedule;
    bl_spec watched = watch.spec;
    watched.component = &watch.policy.component;
    bl_setup setup = test->setup;
    setup.policy = &watched;
    bl_schedule_free(&test->schedule);
    CHECK_OK(bl_simulate(&setup, &test->schedule, &test_error));
}

static void harm_unlike(const void *model, const bl_node_group *node, const bl_tenant *tenants,
                        size_t count, bl_harm *harms)
{
    (void)model, (void)node;
    for (size_t i = 0; i < count; i++)
        harms[i] = (bl_harm){{tenants[i].app != tenants[(i + 1) % count].app}};
}

/* Some have nodes, licences, cancellations, limits, outages, failures, clearing or pairing. */
static void make_scene(scene *test, uint64_t seed)
{
    static const uint32_t apps[JOBS] = {[3] = 1, [4] = 1, [9] = 1, [17] = 1, [18] = 1, [30] = 1};
    static const bl_interference model = {
        .assess = harm_unlike, .apps = apps, .slowdown_limit = 1.1};
    scene_random(test, seed, JOBS);
    scene_add_some_of_each(test, seed);
    test->setup.checkpoints = (bl_checkpoints){0}; /* they would make estimates too long */
    if (!bl_machine_is_pool(&test->machine) && seed % 4 == 0 && seed % 7 != 3)
        scene_add_power_cap(test, seed);
    if (seed % 7 == 3)
        test->setup.clearing = 0.25;
    if (seed % 10 == 2) {
        test->machine.sharing = BL_PAIRED;
        test->setup.interference = &model;
    }
}

static void keep_if_next(bl_time *next, bl_time time, bl_time now)
{
    *next = time > now ? BL_MIN(*next, time) : *next;
}

static bl_time next_surprise(const scene *test, bl_time now)
{
    bl_time next = BL_NEVER;
    for (size_t i = 0; i < JOBS; i++) {
        const bl_job *job = &test->log.jobs.items[i];
        keep_if_next(&next, job->eligible, now);
        if (job->flags & BL_JOB_IMPATIENT)
            keep_if_next(&next, job->submit + job->patience, now);
    }
    /* With exact estimates, only outages, failures and clearing disturb a run. */
    for (size_t i = 0; i < watch.disturbed.count; i++)
        if (test->setup.clearing == 0 || test->setup.failures.mtbf > 0)
            keep_if_next(&next, watch.disturbed.items[i], now);
    for (size_t i = 0; i < test->machine.outages.count; i++)
        if (test->machine.outages.items[i].onset != BL_ANNOUNCED)
            keep_if_next(&next, test->machine.outages.items[i].start, now);
    return next;
}

/* A branch drops a job for which the known part of a cap has no time, while its run may know
 * better. */
static bool depends_on_unknown_cap(const scene *test, const forecast *seen)
{
    for (size_t i = 0; test->setup.power_cap && test->power_cap.notice != BL_NEVER && i < JOBS; i++)
        if (seen->end[i] == BL_NEVER)
            return true;
    return false;
}

/* Returns how many jobs were foretold to their end. */
static size_t check_forecast(const scene *test, const forecast *seen, uint64_t seed)
{
    if (depends_on_unknown_cap(test, seen))
        return 0;
    bl_time surprise = next_surprise(test, seen->made);
    size_t foretold = 0;
    for (size_t i = 0; i < JOBS; i++) {
        const bl_outcome *real = &test->schedule.outcomes[i];
        bool is_abandoned = real->fate == BL_PREEMPTED; /* by the cap; it is foretold no end */
        bool is_due =
            bl_outcome_ran(real) && !is_abandoned && real->end > seen->made && real->end < surprise;
        if (!is_due && (seen->end[i] == 0 || seen->end[i] >= surprise))
            continue;
        CHECK_THAT(seen->start[i] == real->start && seen->end[i] == real->end &&
                       seen->arrival[i] == real->arrival,
                   "seed %d, %s, at %lld: job %zu ran from %lld to %lld, not %lld to %lld",
                   (int)seed, watch.spec.text, (long long)seen->made, i, (long long)real->start,
                   (long long)real->end, (long long)seen->start[i], (long long)seen->end[i]);
        foretold++;
    }
    return foretold;
}

static const char *policy_for(uint64_t seed)
{
    static const char *const policies[] = {NULL,   "easy", "f1",   NULL,   "fcfs", "saf",
                                           "sjbf", NULL,   "wfp3", "easy", NULL};
    return policies[seed % BL_COUNT(policies)];
}

TEST(with_exact_estimates_a_branch_foretells_the_run_until_the_next_surprise)
{
    size_t foretold = 0;
    for (size_t turn = 0; turn < SEEDS; turn++) {
        uint64_t seed = seed_of(turn);
        scene test;
        make_scene(&test, seed);
        for (size_t i = 0; i < JOBS; i++)
            test.log.jobs.items[i].runtime = test.log.jobs.items[i].limit;
        run_watched(&test, policy_for(seed));
        for (size_t i = 0; i < watch.forecasts.count; i++)
            foretold += check_forecast(&test, &watch.forecasts.items[i], seed);
        stop_watching();
        scene_free(&test);
    }
    CHECK(foretold > 100 * (size_t)SEEDS);
}

/* Changes all that nobody could know at `now`, given the schedule that the scene has. */
static void change_the_future(scene *test, bl_time now)
{
    for (size_t i = 0; i < JOBS; i++) {
        bl_job *job = &test->log.jobs.items[i];
        if (test->schedule.outcomes[i].end > now)
            job->runtime += 7 * BL_SECOND;
        if (job->submit > now) {
            job->submit = job->eligible = job->submit + 3 * BL_SECOND;
            job->cores = 1;
        } else if (!(job->flags & BL_JOB_IMPATIENT) || job->submit + job->patience > now) {
            job->flags |= BL_JOB_IMPATIENT;
            job->patience = now + BL_SECOND - job->submit;
        }
    }
    for (size_t i = 0; i < test->machine.outages.count; i++) {
        bl_outage *outage = &test->machine.outages.items[i];
        if (outage->onset != BL_ANNOUNCED && outage->start > now)
            outage->start = now + 1;
    }
    if (watch.disturbed.count == 0 || watch.disturbed.items[0] > now)
        test->setup.failures.mtbf = 0;
}

TEST(a_branch_knows_nothing_of_the_future_and_leaves_its_run_alone)
{
    size_t changed = 0;
    for (size_t turn = 0; turn < SEEDS; turn++) {
        uint64_t seed = seed_of(turn);
        const char *policy = seed % 4 == 3 ? "cons" : policy_for(seed);
        scene test;
        make_scene(&test, seed);
        test.setup.grace = seed % 3 ? BL_NEVER : 2 * BL_SECOND;
        CHECK_OK(policy ? scene_run(&test, policy) : scene_run_custom(&test, &meddler));
        bl_outcome plain[JOBS];
        memcpy(plain, test.schedule.outcomes, sizeof plain);
        run_watched(&test, policy);
        CHECK(memcmp(plain, test.schedule.outcomes, sizeof plain) == 0);

        size_t pass = watch.forecasts.count / 3;
        forecast before = watch.forecasts.items[pass];
        change_the_future(&test, before.made);
        run_watched(&test, policy);
        const forecast *after = &watch.forecasts.items[pass];
        CHECK_THAT(memcmp(before.start, after->start, sizeof before.start) == 0 &&
                       memcmp(before.end, after->end, sizeof before.end) == 0,
                   "seed %d", (int)seed);
        changed += memcmp(plain, test.schedule.outcomes, sizeof plain) != 0;
        stop_watching();
        scene_free(&test);
    }
    CHECK_INT(changed, SEEDS);
}

/* Starts the first job, and opens the next decision. */
static bl_view *start_first_by_hand(scene *test)
{
    static const bl_spec spec = {.component = &meddler.component, .config = &watch, .text = "mine"};
    test->setup.jobs = test->log.jobs.items;
    test->setup.job_count = test->log.jobs.count;
    test->setup.policy = &spec;
    bl_view *view = bl_engine_create(&test->setup, &test_error);
    CHECK_FAILS(batchlab_branch_open(view, BATCHLAB_AS_PLANNED, &test_error), "decision is open");
    bool more;
    CHECK_OK(bl_engine_advance(view, &more, &test_error));
    bl_view_start(view, bl_view_waiting(view));
    CHECK_OK(bl_engine_advance(view, &more, &test_error));
    return view;
}

/* On 4 processors, jobs 1 to 3 wait at 10 s for job 0, which runs until 20 s and asks for 100. */
static bl_view *begin_by_hand(scene *test)
{
    scene_init(test, 4);
    scene_add(test, 0, 20, 3, 100);
    scene_add(test, 10, 5, 4, 50);
    scene_add(test, 10, 5, 2, 30);
    scene_add(test, 10, 5, 1, 200);
    return start_first_by_hand(test);
}

TEST(a_choice_is_tried_in_a_branch_and_in_a_branch_of_that)
{
    scene test;
    bl_view *view = begin_by_hand(&test);
    const bl_request *narrow = bl_view_next(bl_view_next(bl_view_waiting(view)));
    CHECK_INT(foretell(view, "easy", false).start[1], 100 * BL_SECOND);

    batchlab_branch *branch = open_branch(view);
    bl_view *own = batchlab_branch_view(branch);
    CHECK_INT(batchlab_branch_job(branch, 3)->start, BL_NEVER);
    bl_view_start(own, batchlab_branch_request(branch, narrow));
    CHECK_INT(batchlab_branch_job(branch, 3)->start, 10 * BL_SECOND);
    CHECK_INT(batchlab_branch_job(branch, 3)->end, BL_NEVER);
    CHECK(step(branch));
    CHECK_INT(bl_view_now(own), 100 * BL_SECOND);
    CHECK(!batchlab_branch_request(branch, bl_view_running(view)));

    batchlab_branch *twig = open_branch(own);
    CHECK_OK(batchlab_branch_play(branch, "fcfs", &test_error));
    forecast in_order = read_and_free(branch, 0);
    CHECK_INT(in_order.end[0], 100 * BL_SECOND);
    CHECK_INT(in_order.start[2], 260 * BL_SECOND);
    CHECK_OK(batchlab_branch_play(twig, "easy", &test_error));
    forecast backfilled = read_and_free(twig, 0);
    CHECK_INT(backfilled.start[1], 210 * BL_SECOND);
    CHECK_INT(backfilled.start[2], 100 * BL_SECOND);
    CHECK_INT(narrow->start, BL_NEVER);
    bl_engine_destroy(view);
    scene_free(&test);
}

TEST(every_policy_that_needs_no_accounts_plays_a_branch_out)
{
    scene test;
    bl_view *view = begin_by_hand(&test);
    for (const bl_component *const *each = bl_policy_catalog.components; *each; each++) {
        bl_spec spec;
        if (((const bl_policy *)*each)->traits & BL_USES_ACCOUNTS ||
            !bl_spec_parse(&spec, &bl_policy_catalog, (*each)->name, &test_error))
            continue; /* a name alone does not parse if a parameter is required */
        bl_spec_free(&spec);
        forecast seen = foretell(view, (*each)->name, false);
        CHECK_INT(seen.end[0], 100 * BL_SECOND);
        for (size_t i = 1; i < test.log.jobs.count; i++)
            CHECK_THAT(seen.start[i] >= seen.made &&
                           seen.end[i] == seen.start[i] + test.log.jobs.items[i].limit,
                       "%s", (*each)->name);
    }
    bl_engine_destroy(view);
    scene_free(&test);
}

/* The job takes 100 s, so the cap has no time for it once it is preempted at 10 s. */
TEST(a_branch_gives_up_a_job_that_its_run_preempted_too_late_for_the_power_cap)
{
    scene test;
    scene_init(&test, 0);
    bl_node_group group = {.count = 2, .each.cores = 1, .power = {.idle = 10, .per_core = 5}};
    CHECK_OK(bl_vec_push(&test.machine.groups, group, &test_error) &&
             bl_machine_finish(&test.machine, &test_error));
    scene_cap(&test, 0, 30);
    scene_cap(&test, 105, 20);
    scene_add(&test, 0, 100, 1, 100);
    scene_add(&test, 10, 5, 1, 5);
    bl_view *view = start_first_by_hand(&test);
    bl_view_preempt(view, bl_view_running(view));
    forecast seen = foretell(view, "easy", false);
    CHECK_INT(seen.end[0], BL_NEVER);
    CHECK_INT(seen.end[1], 15 * BL_SECOND);
    bl_engine_destroy(view);
    scene_free(&test);
}

TEST(misuse_of_a_branch_is_named_and_spares_the_run)
{
    scene test;
    bl_view *view = begin_by_hand(&test);
    CHECK_FAILS(batchlab_branch_open(view, (batchlab_run_times)7, &test_error), "run times");
    batchlab_branch *branch = open_branch(view);
    CHECK_FAILS(batchlab_branch_play(branch, "eazy", &test_error), "easy");
    CHECK_FAILS(batchlab_branch_play(branch, "slurm", &test_error), "what each account has used");
    CHECK_OK(batchlab_branch_play(branch, "easy", &test_error));
    CHECK_FAILS(batchlab_branch_play(branch, "easy", &test_error), "is over");
    CHECK(!step(branch));
    batchlab_branch_free(branch);

    branch = open_branch(view);
    bl_view *own = batchlab_branch_view(branch);
    bl_view_suspend(own, bl_view_running(own));
    CHECK_FAILS(batchlab_branch_play(branch, "easy", &test_error), "suspended job");
    batchlab_branch_free(branch);

    branch = open_branch(view);
    bl_view_start(batchlab_branch_view(branch), bl_view_waiting(view));
    CHECK_FAILS(batchlab_branch_play(branch, "easy", &test_error),
                "policy of a branch, at time 10 s");
    CHECK_FAILS(batchlab_branch_step(branch, &test_error), "of another run");
    batchlab_branch_free(branch);
    bool more;
    CHECK_OK(bl_engine_advance(view, &more, &test_error));
    bl_engine_destroy(view);
    scene_free(&test);
}
