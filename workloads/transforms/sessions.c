#include "workloads/transforms/sessions.h"

#include "base/heap.h"

/* A longer time between two submissions ends a session. */
#define SESSION_GAP BL_HOUR

#define NO_JOB UINT32_MAX

typedef struct linker {
    const bl_workload *log;
    const bl_job *jobs;
    bl_time grace;
    bl_dependencies *links;
    uint32_t *next;    /* by job: its user's next one, or NO_JOB */
    bl_heap unawaited; /* the user's batches that none follows yet, by logged end */
} linker;

/* Jobs of one user that overlapped in the log. */
typedef struct batch {
    uint32_t first, last;
    bl_time end;
} batch;

static bl_time logged_end(const linker *self, uint32_t index)
{
    const bl_job *job = &self->jobs[index], *logged = &self->log->jobs.items[job->origin];
    if (logged->flags & BL_JOB_NEVER_RAN)
        return job->submit + job->patience;
    return job->eligible + BL_MAX(logged->wait, 0) + bl_job_runtime(logged, self->grace);
}

/* An entry of `unawaited` packs the batch's first and last job into its tie. */
static bool close_batch(linker *self, batch done, bl_error *error)
{
    bl_heap_entry entry = {done.end, (uint64_t)done.first << 32 | done.last, NULL};
    return bl_heap_push(&self->unawaited, entry, error);
}

static bool follow_batch(linker *self, uint32_t job, batch earlier, bl_error *error)
{
    bl_dependency link = {job, earlier.first, self->jobs[job].eligible - earlier.end, BL_ITS_END};
    for (; link.after <= earlier.last; link.after = self->next[link.after])
        if (!bl_vec_push(self->links, link, error))
            return false;
    return true;
}

/* Only the first session after a batch's end follows it; later ones do so through that session. */
static bool follow_ended_sessions(linker *self, uint32_t job, bl_error *error)
{
    while (self->unawaited.count > 0 && self->unawaited.items[0].key <= self->jobs[job].eligible) {
        bl_heap_entry entry = bl_heap_pop(&self->unawaited);
        batch ended = {(uint32_t)(entry.tie >> 32), (uint32_t)entry.tie, entry.key};
        if (!follow_batch(self, job, ended, error))
            return false;
    }
    return true;
}

/* Links the job that comes after `current`, and makes that the job's own batch. */
static bool link_job(linker *self, uint32_t job, batch *current, bl_error *error)
{
    bl_time now = self->jobs[job].eligible, end = logged_end(self, job);
    bl_dependency order = {job, current->last, now - self->jobs[current->last].eligible,
                           BL_ITS_ARRIVAL};
    bool opens_session = order.think > SESSION_GAP;
    if (!opens_session && now < current->end) {
        *current = (batch){current->first, job, BL_MAX(current->end, end)};
        return bl_vec_push(self->links, order, error);
    }
    size_t before = self->links->count;
    bool ok = opens_session
                  ? close_batch(self, *current, error) && follow_ended_sessions(self, job, error)
                  : follow_batch(self, job, *current, error);
    bool order_is_implied = now >= current->end;
    if (self->links->count > before)
        order.think = 0;
    *current = (batch){job, job, end};
    return ok && (order_is_implied || bl_vec_push(self->links, order, error));
}

static bool link_user(linker *self, uint32_t first, bl_error *error)
{
    batch current = {first, first, logged_end(self, first)};
    self->unawaited.count = 0;
    for (uint32_t job = self->next[first]; job != NO_JOB; job = self->next[job])
        if (!link_job(self, job, &current, error))
            return false;
    return true;
}

/* Fills `next`, and returns the first job of each copy of each user, or NO_JOB. */
static uint32_t *chain_jobs(linker *self, size_t count, size_t *chains, bl_error *error)
{
    const bl_job *jobs = self->jobs;
    size_t users = bl_names_count(&self->log->names.users);
    size_t *places = bl_alloc(users + 1, sizeof *places, error);
    if (!places)
        return NULL;
    for (size_t i = 0; i < count; i++)
        places[jobs[i].user + 1] = BL_MAX(places[jobs[i].user + 1], (size_t)jobs[i].copy + 1);
    for (size_t user = 0; user < users; user++)
        places[user + 1] += places[user];
    *chains = places[users];
    uint32_t *firsts = bl_alloc(*chains, sizeof *firsts, error);
    for (size_t i = 0; firsts && i < *chains; i++)
        firsts[i] = NO_JOB;
    for (size_t i = count; firsts && i-- > 0;) {
        if (!jobs[i].user)
            continue;
        uint32_t *first = &firsts[places[jobs[i].user] + jobs[i].copy];
        self->next[i] = *first;
        *first = (uint32_t)i;
    }
    free(places);
    return firsts;
}

bool bl_link_sessions(const bl_workload *log, const bl_job *jobs, size_t count, bl_time grace,
                      bl_dependencies *links, bl_error *error)
{
    linker self = {log, jobs, grace, links, bl_alloc(count, sizeof(uint32_t), error), {0}};
    size_t chains = 0;
    uint32_t *firsts = self.next ? chain_jobs(&self, count, &chains, error) : NULL;
    bool ok = firsts != NULL;
    for (size_t i = 0; ok && i < chains; i++)
        ok = firsts[i] == NO_JOB || link_user(&self, firsts[i], error);
    free(firsts);
    free(self.next);
    free(self.unawaited.items);
    return ok;
}
