#include "workloads/formats/pbs/course.h"

#include "workloads/formats/accounting.h"
#include "workloads/formats/pbs/job.h"

/* A walk through the steps that lead to one closing record. Times are Unix times. */
typedef struct walk {
    bl_attempts *attempts;
    bl_held_attempt last; /* the attempt that the record closes */
    bl_time lead;         /* how far stamps, on the server's clocks, are ahead of Unix times */
    bl_time started;      /* when the attempt in progress did; 0 if there is none */
    bl_pbs_step *checkpoint;
    bl_time suspended_since, suspended_for;
    unsigned parts;
} walk;

/* The closing record counts the use of all the job's parts, and of its time before a checkpoint. */
static bl_held_attempt offshoot(const walk *self, bl_pbs_step *step, bl_time start, bl_time end)
{
    bl_held_attempt copy = self->last;
    bl_logged_attempt *attempt = &copy.attempt;
    step->is_job = true;
    copy.line = step->line;
    attempt->start = start;
    attempt->end = end;
    attempt->record.runtime = end - start;
    attempt->remarks &= BL_HAS_UNREAD_RESOURCES;
    attempt->record.used = BL_USAGE_UNKNOWN;
    if (step->type != 'R' && self->last.attempt.record.used.cpu_seconds >= 0)
        attempt->record.used.cpu_seconds = 0;
    return copy;
}

/* Ends the attempt in progress at an R or a C. */
static bool stop(walk *self, bl_pbs_step *step, bl_error *error)
{
    bl_logged_attempt *last = &self->last.attempt;
    bl_time start = self->started, end = step->stamp - self->lead;
    self->started = 0;
    self->checkpoint = NULL;
    /* Torque keeps `start` when it requeues a job, which may then end without running again. */
    if (start == last->start && step->type == 'R' && end < last->end) {
        last->end = end;
        last->record.runtime = BL_MIN(last->record.runtime, end - start);
    }
    if (start <= 0 || start < last->record.submit || start >= last->start)
        return true;
    bl_held_attempt earlier = offshoot(self, step, start, BL_MIN(end, last->start));
    bl_record *record = &earlier.attempt.record;
    /* A hold in between has renewed the etime. */
    if (record->eligible > start)
        record->eligible = record->submit;
    if (step->type == 'R')
        bl_pbs_mark_requeued(record);
    else
        earlier.attempt.remarks |= BL_WAS_CHECKPOINTED;
    return bl_attempts_hold_copy(self->attempts, earlier, error);
}

static bool start(walk *self, const bl_pbs_step *step, bl_error *error)
{
    if (self->checkpoint && !stop(self, self->checkpoint, error))
        return false;
    if (step->type == 'S' && step->start > 0)
        self->lead = step->stamp - step->start;
    bl_time now = step->stamp - self->lead;
    /* Torque writes nothing when it requeues the jobs of a node that failed. */
    if (self->started > 0 && self->started != now)
        self->last.attempt.remarks |= BL_HAS_UNSEEN_ATTEMPT;
    self->started = now;
    return true;
}

static void resume(walk *self, bl_time now)
{
    if (self->suspended_since > 0)
        self->suspended_for += BL_MAX(now - self->suspended_since, 0);
    self->suspended_since = 0;
}

/* What a c record gives back becomes a job of its own. What an s record prunes goes before the
 * job's script starts, and is forgotten. */
static bool shrink(walk *self, bl_pbs_step *step, bl_time now, bl_error *error)
{
    bl_record *job = &self->last.attempt.record;
    if (step->holding.cores <= 0 || step->holding.cores >= job->cores)
        return true;
    bl_pbs_holding before = {job->cores, job->gpus, job->nodes, job->memory};
    job->cores = step->holding.cores;
    job->gpus = BL_MIN(job->gpus, step->holding.gpus);
    job->nodes = BL_MIN(job->nodes, step->holding.nodes);
    job->memory = BL_MIN(job->memory, step->holding.memory);
    if (step->type == 's')
        return true;
    job->used.peak_memory = -1; /* which may date from before */
    bl_held_attempt part = offshoot(self, step, self->last.attempt.start, now);
    bl_record *released = &part.attempt.record;
    part.attempt.part = ++self->parts;
    part.attempt.remarks |= BL_IS_RELEASED_PART;
    released->runtime -= self->suspended_for;
    released->cores = before.cores - job->cores;
    released->gpus = before.gpus - job->gpus;
    released->nodes = BL_MIN(before.nodes - job->nodes, released->cores);
    released->memory = before.memory - job->memory;
    return bl_attempts_hold_copy(self->attempts, part, error);
}

static bool take_step(walk *self, bl_pbs_step *step, bl_error *error)
{
    if (step->type == 'S' || step->type == 'T')
        return start(self, step, error);
    if (step->type == 'R')
        return stop(self, step, error);
    bl_time now = BL_MIN(step->stamp - self->lead, self->last.attempt.end);
    if (step->type == 'C')
        self->checkpoint = step;
    else if (now < self->last.attempt.start)
        return true;
    else if (step->type == 'r')
        resume(self, now);
    else if (step->type != 'z')
        return shrink(self, step, now, error);
    else if (self->suspended_since == 0)
        self->suspended_since = now;
    return true;
}

static bool amend_attempt(bl_pbs_step *first, const bl_pbs_step *closing, bl_attempts *attempts,
                          bl_error *error)
{
    walk self = {.attempts = attempts, .last = attempts->held.items[closing->attempt]};
    bl_logged_attempt *last = &self.last.attempt;
    self.lead = closing->stamp - last->end;
    for (bl_pbs_step *step = first; step < closing; step++)
        if (!take_step(&self, step, error))
            return false;
    resume(&self, last->end);
    if (self.suspended_for > 0) {
        /* The walltime is right even if some of the records are in files that were not given. */
        bl_time span = last->end - last->start;
        last->record.runtime =
            closing->used_time > 0 ? BL_MIN(closing->used_time, span) : span - self.suspended_for;
        last->remarks |= BL_WAS_SUSPENDED;
    }
    attempts->held.items[closing->attempt] = self.last;
    return true;
}

static int in_order_of_each_job(const void *left, const void *right)
{
    const bl_pbs_step *a = left, *b = right;
    if (a->id != b->id)
        return BL_COMPARE(a->id, b->id);
    return a->stamp != b->stamp ? BL_COMPARE(a->stamp, b->stamp) : BL_COMPARE(a->place, b->place);
}

bool bl_pbs_is_counted_later(char type)
{
    return type == 'R' || type == 'C' || type == 'c';
}

bool bl_pbs_amend(bl_pbs_steps *steps, bl_attempts *attempts, bl_builder *builder, bl_error *error)
{
    bl_sort(steps->items, steps->count, sizeof(bl_pbs_step), in_order_of_each_job);
    bool ok = true;
    for (size_t i = 0, first = 0; ok && i < steps->count; i++) {
        if (steps->items[i].id != steps->items[first].id)
            first = i;
        if (steps->items[i].type == 'E') {
            ok = amend_attempt(&steps->items[first], &steps->items[i], attempts, error);
            first = i + 1;
        }
    }
    for (size_t i = 0; ok && i < steps->count; i++) {
        const bl_pbs_step *step = &steps->items[i];
        builder->line = step->line;
        if (bl_pbs_is_counted_later(step->type) && !step->is_job)
            ok = step->type == 'R' ? bl_builder_drop(builder, BL_PBS_REQUEUED, error)
                                   : bl_builder_drop(builder, BL_OTHER_EVENT, error);
    }
    return ok;
}
