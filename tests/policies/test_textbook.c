/* The tuned policies against docs/reference/semantics.md, written out second by second. */
#include "tests/support/scene.h"

enum {
    JOBS = 120,
    HORIZON = JOBS * 80,
    NOT_YET = -1,
    STOCKS = 3 /* cores, and two licences */
};

typedef struct book_job {
    const bl_job *logged;
    int submit, run, limit, priority, cancel;
    int need[STOCKS];
    int start, end, reserved;
    bool gone;
} book_job;

typedef struct textbook {
    const scene *from;
    int stock[STOCKS];
    book_job jobs[JOBS];
    int used[STOCKS][HORIZON]; /* by the plan, in each second */
} textbook;

static uint32_t resource_of(int stock)
{
    return stock == 0 ? BL_CORES : BL_FIRST_EXTRA + (uint32_t)stock - 1;
}

static int64_t weight(const textbook *book, const bl_limit *limit, const bl_job *job)
{
    bool applies = (limit->queue == BL_ANY_QUEUE || limit->queue == job->queue) &&
                   (limit->per != BL_PER_ARRAY || job->array);
    return !applies ? 0
           : limit->resource == BL_JOB_COUNT
               ? 1
               : bl_job_amount(&book->from->demands, job, limit->resource);
}

static bool is_held(const textbook *book, const book_job *job)
{
    for (size_t l = 0; l < book->from->limits.count; l++) {
        const bl_limit *limit = &book->from->limits.items[l];
        const bl_job *a = job->logged;
        int64_t own = weight(book, limit, a), total = own;
        for (const book_job *other = book->jobs; own && other < book->jobs + JOBS; other++) {
            if (other->start == NOT_YET || other->gone)
                continue;
            const bl_job *b = other->logged;
            const bool together[] = {a->user == b->user, a->account == b->account,
                                     a->queue == b->queue, a->array == b->array};
            if (together[limit->per])
                total += weight(book, limit, b);
        }
        if (total > limit->most)
            return true;
    }
    return false;
}

static void load(textbook *book, const scene *from)
{
    memset(book, 0, sizeof *book);
    book->from = from;
    int stocks = 1 + (int)from->machine.extras.count;
    for (int s = 0; s < stocks; s++)
        book->stock[s] = (int)bl_machine_resource(&from->machine, resource_of(s)).total;
    for (int j = 0; j < JOBS; j++) {
        const bl_job *job = &from->log.jobs.items[j];
        book->jobs[j] = (book_job){
            .logged = job,
            .submit = (int)(job->submit / BL_SECOND),
            .run = (int)(bl_job_runtime(job, 0) / BL_SECOND),
            .limit = (int)(job->limit / BL_SECOND),
            .priority = (int)job->queue,
            .cancel = job->flags & BL_JOB_IMPATIENT
                          ? (int)((job->submit + job->patience) / BL_SECOND)
                          : HORIZON,
            .start = NOT_YET,
            .reserved = NOT_YET,
        };
    }
    for (book_job *job = book->jobs; job < book->jobs + JOBS; job++) {
        job->gone = is_held(book, job); /* on the empty machine, so it is rejected */
        for (int s = 0; s < stocks; s++) {
            job->need[s] = (int)bl_job_amount(&from->demands, job->logged, resource_of(s));
            job->gone |= job->need[s] > book->stock[s];
        }
    }
}

static void hold(textbook *book, const book_job *job, int from, int sign)
{
    for (int s = 0; s < STOCKS; s++)
        for (int t = from; t < from + job->limit; t++)
            book->used[s][t] += sign * job->need[s];
}

static int earliest(const textbook *book, const book_job *job, int now)
{
    int from = now;
    for (int t = now; t < from + job->limit; t++)
        for (int s = 0; s < STOCKS; s++)
            if (book->used[s][t] + job->need[s] > book->stock[s])
                from = t + 1;
    return from;
}

static bool waits(const book_job *job, int now)
{
    return job->submit <= now && job->start == NOT_YET && !job->gone;
}

static bool release(textbook *book, book_job *job)
{
    if (job->reserved == NOT_YET)
        return false;
    hold(book, job, job->reserved, -1);
    job->reserved = NOT_YET;
    return true;
}

/* Ends and cancels jobs, and returns whether anything was given back. */
static bool let_go(textbook *book, int now)
{
    bool any = false;
    for (book_job *job = book->jobs; job < book->jobs + JOBS; job++) {
        bool runs = job->start != NOT_YET;
        bool cancelled = job->cancel == now && (!runs || job->logged->flags & BL_JOB_NEVER_RAN);
        if (job->gone || !(cancelled || (runs && job->start + job->run == now)))
            continue;
        any |= release(book, job);
        job->gone = true;
        job->end = now;
    }
    return any;
}

static void reserve(textbook *book, book_job *job, int now)
{
    hold(book, job, job->reserved = earliest(book, job, now), 1);
}

static bool try_start(textbook *book, book_job *job, int now)
{
    if (is_held(book, job) || earliest(book, job, now) > now)
        return false;
    hold(book, job, job->reserved = job->start = now, 1);
    return true;
}

/* By rising key; ties stay as they are, or else go in arrival order. */
static void sort_by(book_job **jobs, int count, bool by_limit)
{
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && (by_limit ? jobs[k]->limit < jobs[k - 1]->limit
                                           : jobs[k]->priority > jobs[k - 1]->priority);
             k--) {
            book_job *moved = jobs[k];
            jobs[k] = jobs[k - 1];
            jobs[k - 1] = moved;
        }
}

/* Both passes return whether they started a job. */
static bool backfill_pass(textbook *book, int now, const char *policy)
{
    book_job *queue[JOBS];
    int count = 0, head = 0, started = 0;
    for (int j = 0; j < JOBS; j++)
        if (waits(&book->jobs[j], now))
            queue[count++] = &book->jobs[j];
    if (strcmp(policy, "prio") == 0)
        sort_by(queue, count, false);
    for (; head < count; head++) {
        if (try_start(book, queue[head], now))
            started++;
        else if (!is_held(book, queue[head]))
            break;
    }
    if (head == count || strcmp(policy, "fcfs") == 0)
        return started;
    reserve(book, queue[head], now);
    if (strcmp(policy, "sjbf") == 0)
        sort_by(queue + head + 1, count - head - 1, true);
    for (int i = head + 1; i < count; i++)
        started += try_start(book, queue[i], now);
    release(book, queue[head]);
    return started;
}

static bool conservative_pass(textbook *book, int now, bool has_gained)
{
    book_job *const end = book->jobs + JOBS;
    bool is_behind_freed = false;
    for (book_job *job = book->jobs; job < end; job++) {
        if (!waits(job, now))
            continue;
        is_behind_freed |= job->reserved == NOT_YET && !is_held(book, job);
        if (is_behind_freed || is_held(book, job))
            has_gained |= release(book, job);
    }
    for (book_job *job = book->jobs; has_gained && job < end; job++)
        if (waits(job, now) && release(book, job))
            reserve(book, job, now);
    bool started = false;
    for (book_job *job = book->jobs; job < end; job++) {
        if (!waits(job, now) || is_held(book, job))
            continue;
        if (job->reserved == NOT_YET)
            reserve(book, job, now);
        if (job->reserved == now) {
            job->start = now;
            started = true;
        }
    }
    return started;
}

static void play(textbook *book, const char *policy)
{
    bool is_cons = strcmp(policy, "cons") == 0;
    for (int now = 0, left = JOBS; left > 0; now++) {
        bool has_gained = let_go(book, now), has_news = has_gained;
        left = 0;
        for (const book_job *job = book->jobs; job < book->jobs + JOBS; job++) {
            has_news |= job->submit == now || job->cancel == now || job->reserved == now;
            left += !job->gone;
        }
        for (; has_news; has_gained = false)
            has_news = is_cons ? conservative_pass(book, now, has_gained)
                               : backfill_pass(book, now, policy);
    }
}

static void compare(scene *test, const char *policy, uint64_t seed)
{
    static textbook book;
    load(&book, test);
    play(&book, policy);
    for (size_t j = 0; j < JOBS; j++) {
        const book_job *job = &book.jobs[j];
        const bl_outcome *outcome = &test->schedule.outcomes[j];
        int start = job->start == NOT_YET ? job->end : job->start;
        CHECK_THAT(outcome->start == start * BL_SECOND && outcome->end == job->end * BL_SECOND,
                   "%s, seed %d, job %zu", policy, (int)seed, j);
    }
}

/* The low bits of the seed choose among licences, cancellations and limits. */
static void set_scene(scene *test, uint64_t seed)
{
    scene_random(test, seed, JOBS);
    if (seed & 1)
        scene_add_extras(test, seed);
    if (seed & 2)
        scene_add_cancellations(test, seed);
    if (seed & 4)
        scene_add_limits(test, seed);
    /* Unchecked runs skip idle passes, and unguarded ones reach the plan directly. */
    test->setup.checked = test->setup.guarded = seed & 8;
}

TEST(every_start_equals_the_textbook_rules)
{
    for (uint64_t seed = 0; seed < 240; seed++) {
        scene test;
        set_scene(&test, seed);
        for (const char *const *policy = BL_CHOICES("fcfs", "easy", "sjbf", "prio", "cons");
             *policy; policy++) {
            CHECK_OK(scene_run(&test, *policy));
            compare(&test, *policy, seed);
        }
        CHECK_OK(scene_run(&test, "score:formula=priority"));
        compare(&test, "prio", seed);
        scene_free(&test);
    }
}

/* Long rows of equal jobs are what CONS folds into blocks, or leaves unbooked. */
static void make_arrays(scene *test, uint64_t seed)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "arrays", 0);
    test->machine.cores = (int32_t)test_draw(rng, 2, 9);
    bl_job *jobs = test->log.jobs.items;
    for (int64_t j = 0, left = 0, haste = test_draw(rng, 10, 200); j < JOBS; j++, left--) {
        bl_job *job = &jobs[j];
        job->submit = job->eligible = job->submit / BL_SECOND / haste * BL_SECOND;
        if (left > 0) {
            job->cores = job[-1].cores;
            job->limit = job[-1].limit;
            job->needs = job[-1].needs;
            continue;
        }
        bool is_array = test_draw(rng, 0, 2) == 0;
        left = is_array ? test_draw(rng, 30, 100) : 1;
        job->cores = (int32_t)test_draw(rng, 1, is_array ? 2 : test->machine.cores);
    }
}

TEST(cons_follows_the_textbook_on_arrays)
{
    for (uint64_t seed = 0; seed < 70; seed++) {
        scene test;
        scene_random(&test, seed, JOBS);
        if (seed % 7 == 0)
            scene_add_extras(&test, seed);
        make_arrays(&test, seed);
        if (seed & 1)
            scene_add_cancellations(&test, seed);
        if (seed % 5 == 0)
            scene_limit(&test, BL_PER_QUEUE, 1, BL_JOB_COUNT, 2);
        for (size_t j = 0; j < JOBS; j++)
            test.log.jobs.items[j].queue = j >= JOBS / 2;
        test.setup.checked = test.setup.guarded = seed & 2;
        CHECK_OK(scene_run(&test, "cons"));
        compare(&test, "cons", seed);
        scene_free(&test);
    }
}

/* EASY as the first release's guide has it, knowing nothing of limits or cancellations. */
static bool schedule_naively(void *state, bl_view *view, bl_error *error)
{
    (void)state, (void)error;
    const bl_request *head = NULL;
    bl_slot slot;
    for (const bl_request *job = bl_view_waiting(view), *next; job; job = next) {
        next = bl_view_next(job);
        if (!bl_view_try_start(view, job) && !head &&
            bl_plan_reserve(bl_view_plan(view), job, BL_NEVER, &slot))
            head = job;
    }
    if (head)
        bl_plan_release(bl_view_plan(view), head, &slot);
    return true;
}

TEST(a_policy_that_remembers_nothing_follows_the_rules_without_knowing_them)
{
    static const bl_policy naive = {.component.name = "naive", .schedule = schedule_naively};
    for (uint64_t seed = 0; seed < 80; seed++) {
        scene test;
        set_scene(&test, seed);
        test.setup.guarded = true;
        CHECK_OK(scene_run_custom(&test, &naive));
        compare(&test, "easy", seed);
        scene_free(&test);
    }
}
