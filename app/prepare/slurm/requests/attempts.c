/* Slurm writes a row for each attempt of a job, and gives each the time of its requeue as Submit.
 * Whether a job is preempted or loses a node is for the replay to find, so those rows are joined.
 */
#include <string.h>

#include "app/prepare/slurm/requests/steps.h"
#include "base/units.h"

/* A job whose last attempt was preempted had more to do, but the log does not say how much. If it
 * were given none, it would finish just as a faithful replay came to preempt it. This is one
 * interval of Slurm's backfill, by which a replay may well be late. */
#define UNSEEN_RUN_TIME (30 * BL_SECOND)

typedef struct tallies {
    size_t joined, unfinished;
    double lost_work, work;
} tallies;

/* Slurm's own order, since that of the rows may depend on when the jobs ran. */
static int by_submission(const void *left, const void *right, void *ids)
{
    const bl_job *a = left, *b = right;
    if (a->submit != b->submit)
        return BL_COMPARE(a->submit, b->submit);
    int order = strverscmp(bl_names_text(ids, a->id), bl_names_text(ids, b->id));
    return order ? order : BL_COMPARE(a->origin, b->origin);
}

static double work_of(const bl_job *job)
{
    return bl_job_never_ran(job) ? 0 : job->cores * bl_seconds(job->runtime);
}

/* The job takes its recorded start from the later attempt, and its run time too, unless it had
 * already run for that long without finishing. If the later attempt was cancelled as it waited,
 * the job takes only the time of that. */
static void absorb(bl_job *job, const bl_job *later)
{
    if (bl_job_never_ran(later)) {
        job->flags |= BL_JOB_IMPATIENT;
        job->patience = later->submit + later->patience - job->submit;
        return;
    }
    job->runtime = BL_MAX(later->runtime, BL_MIN(job->runtime + BL_SECOND, job->limit));
    job->used = later->used;
    job->wait = later->wait < 0 ? -1 : BL_MAX(later->eligible + later->wait - job->eligible, 0);
    job->flags &= (uint16_t)~BL_JOB_BACKFILLED;
    job->flags |= later->flags & BL_JOB_BACKFILLED;
}

/* A job whose latest attempt so far was cut short. */
typedef struct open_job {
    size_t place;
    double work;     /* of that attempt */
    uint32_t ending; /* the flags of that attempt's ask */
    bool is_open, is_joined;
} open_job;

typedef struct joining {
    bl_workload *log;
    size_t kept;
    bl_names ids;
    BL_VEC(open_job) open; /* of id n at n - 1 */
    tallies counted;
} joining;

static void close_job(joining *self, open_job *open)
{
    bl_job *job = &self->log->jobs.items[open->place];
    if (open->is_open && open->ending & BL_ASK_PREEMPTED) {
        job->runtime = BL_MAX(job->runtime, BL_MIN(job->runtime + UNSEEN_RUN_TIME, job->limit));
        self->counted.unfinished++;
    }
    open->is_open = false;
}

/* Ids come round again, so the rows of one job must have one user and one name too. */
static bool take_row(joining *self, bl_job row, bl_error *error)
{
    bl_job *jobs = self->log->jobs.items;
    const char *id = bl_names_text(&self->log->names.ids, row.id);
    uint32_t ending =
        bl_asks_get(&self->log->asks, row.id).flags & (BL_ASK_PREEMPTED | BL_ASK_NODE_FAILED);
    bl_name known = bl_names_find(&self->ids, id);
    open_job *open = known && known <= self->open.count ? &self->open.items[known - 1] : NULL;
    self->counted.work += work_of(&row);
    if (open && open->is_open && jobs[open->place].user == row.user &&
        jobs[open->place].app == row.app) {
        absorb(&jobs[open->place], &row);
        self->counted.lost_work += bl_job_never_ran(&row) ? 0 : open->work;
        open->work = work_of(&row);
        self->counted.joined += !open->is_joined;
        open->is_joined = true;
        if (bl_job_never_ran(&row))
            close_job(self, open);
        open->is_open &= ending != 0;
        open->ending = ending;
        return true;
    }
    if (open)
        close_job(self, open);
    jobs[self->kept++] = row;
    if (!ending)
        return true;
    open_job opened = {self->kept - 1, work_of(&row), ending, .is_open = true};
    if (!open)
        return bl_names_intern(&self->ids, id, strlen(id), &known, error) &&
               bl_vec_push(&self->open, opened, error);
    *open = opened;
    return true;
}

static bool note_tallies(const tallies *counted, bl_notes *notes, bl_error *error)
{
    return (!counted->joined ||
            bl_note(notes, error,
                    "The log shows %s requeued after preemption or a node's failure. Each is "
                    "replayed once, from its first submission, with its longest run time. Their "
                    "earlier attempts, %s of the log's work, recur only if the replay interrupts "
                    "them too.",
                    bl_human_tally((double)counted->joined, "job").text,
                    bl_human_percent(counted->lost_work / BL_MAX(counted->work, 1)).text)) &&
           (!counted->unfinished ||
            bl_note(notes, error,
                    "The log does not show the full run time of %s whose last attempt was "
                    "preempted. Each is taken to need %s more than it ran.",
                    bl_human_tally((double)counted->unfinished, "job").text,
                    bl_human_duration(bl_seconds(UNSEEN_RUN_TIME)).text));
}

bool bl_join_attempts(bl_workload *log, bl_notes *notes, bl_error *error)
{
    qsort_r(log->jobs.items, log->jobs.count, sizeof(bl_job), by_submission, &log->names.ids);
    joining self = {.log = log};
    bool ok = true;
    for (size_t i = 0; ok && i < log->jobs.count; i++)
        ok = take_row(&self, log->jobs.items[i], error);
    for (size_t i = 0; i < self.open.count; i++)
        close_job(&self, &self.open.items[i]);
    log->jobs.count = self.kept;
    bl_names_free(&self.ids);
    free(self.open.items);
    return ok && note_tallies(&self.counted, notes, error);
}
