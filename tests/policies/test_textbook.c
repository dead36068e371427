/* The tuned policies against the rules of docs/semantics.md written out second by second. */
#include "tests/support/scene.h"

enum {
    JOBS = 120,
    HORIZON = JOBS * 80,
    NOT_YET = -1
};

typedef struct textbook {
    int cores;
    int submit[JOBS], run[JOBS], limit[JOBS], size[JOBS], priority[JOBS];
    int start[JOBS], reserved[JOBS];
    int used[HORIZON]; /* by the plan, in each second */
} textbook;

static void load(textbook *book, const scene *from)
{
    *book = (textbook){.cores = from->machine.cores};
    for (int j = 0; j < JOBS; j++) {
        const bl_job *job = &from->log.jobs.items[j];
        book->submit[j] = (int)(job->submit / BL_SECOND);
        book->run[j] = (int)(bl_job_runtime(job, 0) / BL_SECOND);
        book->limit[j] = (int)(job->limit / BL_SECOND);
        book->size[j] = job->cores;
        book->priority[j] = (int)job->queue;
        book->start[j] = book->reserved[j] = NOT_YET;
    }
}

static void hold(textbook *book, int j, int from, int sign)
{
    for (int t = from; t < from + book->limit[j]; t++)
        book->used[t] += sign * book->size[j];
}

static bool waits(const textbook *book, int j, int now)
{
    return book->submit[j] <= now && book->start[j] == NOT_YET && book->size[j] <= book->cores;
}

static bool end_jobs(textbook *book, int now)
{
    bool any = false;
    for (int j = 0; j < JOBS; j++)
        if (book->start[j] != NOT_YET && book->start[j] + book->run[j] == now) {
            hold(book, j, book->start[j], -1);
            any = true;
        }
    return any;
}

static void sort_by(int *jobs, int count, const int *keys, int sign)
{
    for (int i = 1; i < count; i++)
        for (int k = i; k > 0 && sign * keys[jobs[k]] < sign * keys[jobs[k - 1]]; k--) {
            int moved = jobs[k];
            jobs[k] = jobs[k - 1];
            jobs[k - 1] = moved;
        }
}

static void backfill_pass(textbook *book, int now, const char *policy)
{
    int queue[JOBS], count = 0, head = 0;
    for (int j = 0; j < JOBS; j++)
        if (waits(book, j, now))
            queue[count++] = j;
    if (strcmp(policy, "prio") == 0)
        sort_by(queue, count, book->priority, -1);
    for (; head < count && book->used[now] + book->size[queue[head]] <= book->cores; head++)
        hold(book, queue[head], book->start[queue[head]] = now, 1);
    if (head == count || strcmp(policy, "fcfs") == 0)
        return;
    int shadow = now, need = book->size[queue[head++]];
    while (book->used[shadow] + need > book->cores)
        shadow++;
    int extra = book->cores - book->used[shadow] - need;
    if (strcmp(policy, "sjbf") == 0)
        sort_by(queue + head, count - head, book->limit, 1);
    for (int i = head; i < count; i++) {
        int j = queue[i];
        bool in_time = now + book->limit[j] <= shadow;
        if (book->used[now] + book->size[j] > book->cores || (!in_time && book->size[j] > extra))
            continue;
        extra -= in_time ? 0 : book->size[j];
        hold(book, j, book->start[j] = now, 1);
    }
}

static void conservative_pass(textbook *book, int now, bool job_ended)
{
    for (int j = 0; j < JOBS; j++) {
        if (!waits(book, j, now) || (book->reserved[j] != NOT_YET && !job_ended))
            continue;
        if (book->reserved[j] != NOT_YET)
            hold(book, j, book->reserved[j], -1);
        int from = now;
        for (int t = now; t < from + book->limit[j]; t++)
            if (book->used[t] + book->size[j] > book->cores)
                from = t + 1;
        hold(book, j, book->reserved[j] = from, 1);
    }
    for (int j = 0; j < JOBS; j++)
        if (book->reserved[j] == now)
            book->start[j] = now;
}

static void play(textbook *book, const char *policy)
{
    for (int now = 0, left = JOBS; left > 0; now++) {
        bool ended = end_jobs(book, now), arrived = false;
        left = 0;
        for (int j = 0; j < JOBS; j++) {
            arrived |= book->submit[j] == now;
            left += waits(book, j, HORIZON);
        }
        if (strcmp(policy, "cons") == 0)
            conservative_pass(book, now, ended);
        else if (ended || arrived)
            backfill_pass(book, now, policy);
    }
}

TEST(every_start_equals_the_textbook_rules)
{
    static textbook book;
    for (uint64_t seed = 0; seed < 100; seed++) {
        scene test;
        scene_random(&test, seed, JOBS);
        test.setup.checked = seed % 2; /* unchecked runs skip idle passes */
        for (const char *const *policy = BL_CHOICES("fcfs", "easy", "sjbf", "prio", "cons");
             *policy; policy++) {
            load(&book, &test);
            play(&book, *policy);
            CHECK_OK(scene_run(&test, *policy));
            for (size_t j = 0; j < JOBS; j++)
                CHECK_THAT(book.start[j] == NOT_YET || book.start[j] == scene_start(&test, j),
                           "%s, seed %d, job %zu", *policy, (int)seed, j);
        }
        scene_free(&test);
    }
}
