/* The time from the first arrival to the last is cut into equal spans, and the mean length of the
 * queue is taken in each. Queues swell and shrink all the time, so one counts as growing only if it
 * rose over the last three spans to its highest yet, has not emptied since the middle of the last,
 * and is not already falling. One that grows steadily from nothing ends at twice its earlier mean.
 */
#include "app/questions/backlog.h"

#include "app/measure/period.h"
#include "base/units.h"

enum {
    SPANS = 8,
    FEWEST_JOBS = 10 /* a shorter queue may be mere chance */
};

static const double OVER_EARLIER_MEAN = 1.5, NOT_FALLING = 0.9;

typedef struct backlog {
    double lengths[SPANS];
    double earlier; /* the mean of all but the last */
    double at_end;
    bool empties_late;
} backlog;

static bl_period span_of(bl_period whole, int span)
{
    double length = (double)(whole.until - whole.from) / SPANS;
    return (bl_period){whole.from + (bl_time)(span * length),
                       whole.from + (bl_time)((span + 1) * length)};
}

static bool waits_at(const bl_schedule *schedule, size_t job, bl_time time)
{
    const bl_outcome *outcome = &schedule->outcomes[job];
    return outcome->fate != BL_REJECTED && bl_schedule_queued(schedule, job) <= time &&
           outcome->start > time;
}

static backlog measure(const bl_schedule *schedule, bl_period whole)
{
    backlog self = {0};
    bl_period spans[SPANS];
    for (int s = 0; s < SPANS; s++)
        spans[s] = span_of(whole, s);
    bl_time latest_start = 0, late = (spans[SPANS - 1].from + whole.until) / 2;
    int first = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const bl_outcome *outcome = &schedule->outcomes[i];
        bl_time queued = bl_schedule_queued(schedule, i);
        if (outcome->fate == BL_REJECTED || queued > whole.until)
            continue;
        self.empties_late |= queued > BL_MAX(latest_start, late);
        latest_start = BL_MAX(latest_start, outcome->start);
        self.at_end += waits_at(schedule, i, whole.until);
        /* Most jobs arrive in the same span as the one before. */
        if (queued < spans[first].from)
            first = 0;
        while (first < SPANS - 1 && spans[first].until <= queued)
            first++;
        for (int s = first; s < SPANS && spans[s].from < outcome->start; s++)
            self.lengths[s] += bl_overlap(spans[s], queued, outcome->start);
    }
    for (int s = 0; s < SPANS; s++) {
        self.lengths[s] /= (double)(spans[s].until - spans[s].from);
        self.earlier += s < SPANS - 1 ? self.lengths[s] / (SPANS - 1) : 0;
    }
    return self;
}

static bool is_growing(const backlog *self)
{
    double last = self->lengths[SPANS - 1];
    for (int s = 0; s < SPANS - 1; s++)
        if (self->lengths[s] >= last)
            return false;
    return self->lengths[SPANS - 3] <= self->lengths[SPANS - 2] && !self->empties_late &&
           last >= OVER_EARLIER_MEAN * self->earlier &&
           self->at_end >= BL_MAX(NOT_FALLING * last, FEWEST_JOBS);
}

/* Gives ", mostly in queue NAME" if the log has several and one has over half of those waiting. */
static bool find_fullest(const bl_experiment *experiment, const bl_schedule *schedule, bl_time end,
                         double waiting, bl_title *clause, bl_error *error)
{
    const bl_names *queues = &experiment->log->names.queues;
    double *counts = bl_alloc(bl_names_count(queues), sizeof *counts, error);
    if (!counts)
        return false;
    for (size_t i = 0; i < schedule->count; i++)
        counts[schedule->jobs[i].queue] += waits_at(schedule, i, end);
    *clause = (bl_title){""};
    for (bl_name queue = 1; bl_names_count(queues) > 2 && queue < bl_names_count(queues); queue++)
        if (counts[queue] > waiting / 2)
            *clause = bl_titlef(", mostly in queue %s", bl_names_text(queues, queue));
    free(counts);
    return true;
}

bool bl_note_backlog(const bl_experiment *experiment, const bl_run *runs, size_t count,
                     bl_notes *notes, bl_error *error)
{
    const bl_job_set *jobs = &experiment->jobs;
    /* Under feedback users wait for their jobs, which bounds the queue. */
    if (jobs->count < jobs->inherited + FEWEST_JOBS || experiment->options.feedback)
        return true;
    bl_period whole = {jobs->items[jobs->inherited].eligible,
                       jobs->items[jobs->count - 1].eligible};
    const bl_run *worst = NULL;
    backlog longest = {0};
    size_t growing = 0;
    for (size_t i = 0; whole.until - whole.from >= SPANS && i < count; i++) {
        backlog next = measure(&runs[i].schedule, whole);
        if (bl_run_is_recorded(&runs[i]) || !is_growing(&next))
            continue;
        growing++;
        if (next.at_end > longest.at_end) {
            worst = &runs[i];
            longest = next;
        }
    }
    bl_title where;
    return !worst || (find_fullest(experiment, &worst->schedule, whole.until, longest.at_end,
                                   &where, error) &&
                      bl_note(notes, error,
                              "Under %s%s the queue is still growing as the log ends: %s wait "
                              "then%s, against a mean "
                              "of %s earlier. So the mean wait depends on the length of the log.",
                              bl_spec_name(&worst->policy),
                              growing > 1 ? bl_labelf(" and %zu more", growing - 1).text : "",
                              bl_human_tally(longest.at_end, "job").text, where.text,
                              bl_human_amount(longest.earlier).text));
}
