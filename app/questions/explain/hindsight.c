#include "app/questions/explain/hindsight.h"

#include "app/measure/stints.h"
#include "sim/clearing.h"
#include "sim/power/draw.h"
#include "sim/timeline.h"

static const bl_outcome *own_outcome(const bl_story *self)
{
    return &self->schedule->outcomes[self->subject->job];
}

static bool gather_rivals(bl_story *self, bl_error *error)
{
    const bl_outcome *own = own_outcome(self);
    for (size_t i = 0; i < bl_schedule_stint_count(self->schedule); i++) {
        bl_stint stint = bl_schedule_stint(self->schedule, i);
        if (stint.fate != BL_REJECTED && stint.start <= own->start && stint.end > own->arrival &&
            bl_is_rival(self->subject, stint.job) && !bl_vec_push(&self->rivals, stint, error))
            return false;
    }
    return true;
}

/* When the job got its nodes, which is before its start if they had to boot. */
static bl_time own_grant(const bl_story *self)
{
    return own_outcome(self)->start - bl_first_of_attempt(self->schedule, self->subject->job).boot;
}

static bool add_cause(bl_story *self, bl_time start, bl_cause cause, bl_error *error)
{
    return bl_stretches_add(&self->stretches, &(bl_stretch){start, .cause = cause}, error);
}

/* What came before the first pass that saw the job, at `seen`. */
static bool add_prelude(bl_story *self, bl_time seen, bl_error *error)
{
    const bl_setup *setup = &self->subject->setup;
    const bl_job *job = &setup->jobs[self->subject->job];
    bl_stretch dependency = {BL_MAX(job->eligible, setup->begin), .cause = BL_CAUSE_DEPENDENCY};
    bl_time released = dependency.start;
    for (size_t i = 0; setup->dependencies && i < setup->dependencies->count; i++) {
        const bl_dependency *link = &setup->dependencies->items[i];
        bl_time met = bl_dependency_met(link, self->schedule);
        if (link->job == self->subject->job && met > dependency.start) {
            bl_stretch_blame(&dependency, link->after);
            released = BL_MIN(seen, BL_MAX(released, met));
        }
    }
    return add_cause(self, job->submit, BL_CAUSE_INELIGIBLE, error) &&
           add_cause(self, job->eligible, BL_CAUSE_BEFORE_WINDOW, error) &&
           bl_stretches_add(&self->stretches, &dependency, error) &&
           (!setup->admission || add_cause(self, released, BL_CAUSE_GRANT, error));
}

/* The part of the embargo that came before a warm start is put down to that. */
static bool add_embargo(bl_story *self, bl_error *error)
{
    const bl_setup *setup = &self->subject->setup;
    uint32_t job = self->subject->job;
    bl_time start = BL_MAX(own_outcome(self)->arrival, setup->begin);
    return bl_schedule_queued(self->schedule, job) <= start ||
           bl_stretches_add(
               &self->stretches,
               &(bl_stretch){start, BL_CAUSE_EMBARGO, .limit = setup->embargoes[job].rule}, error);
}

/* What rivals held of each resource in a schedule, as time goes on. */
typedef struct holdings {
    const bl_schedule *schedule;
    bl_timeline timeline;

    struct holding {
        size_t changes; /* how many of the timeline's are counted */
        double amount;
    } * of;
} holdings;

static bool holdings_init(holdings *held, const bl_story *self, const bl_schedule *schedule,
                          bl_error *error)
{
    uint32_t resources = bl_machine_resource_count(self->subject->setup.machine);
    *held = (holdings){schedule, .of = bl_alloc(resources, sizeof *held->of, error)};
    return held->of && bl_timeline_init(&held->timeline, schedule, error);
}

static void holdings_free(holdings *held)
{
    free(held->timeline.items);
    free(held->of);
}

/* Whether what they held would alone have left it enough. Stretches must come in order. */
static bool leaves_enough(holdings *held, const bl_followed *subject, const bl_stretch *stretch)
{
    const bl_timeline *timeline = &held->timeline;
    struct holding *own = &held->of[stretch->lacking];
    for (; own->changes < timeline->count && timeline->items[own->changes].time <= stretch->start;
         own->changes++) {
        bl_change change = timeline->items[own->changes];
        bl_stint stint = bl_schedule_stint(held->schedule, change.stint);
        if (bl_is_rival(subject, stint.job))
            own->amount += (change.starts ? 1 : -1) *
                           bl_amount_held(subject, held->schedule, stint, stretch->lacking);
    }
    return own->amount <= bl_amount_spare(subject, stretch->lacking);
}

/* `taken` counts what jobs had yet to clear as well; it is all zeros if they never have to. */
static bl_stretch settle_doubt(const bl_followed *subject, holdings *running, holdings *taken,
                               bl_stretch stretch)
{
    if (stretch.in_doubt && running->of && leaves_enough(running, subject, &stretch)) {
        if (taken->of && !leaves_enough(taken, subject, &stretch))
            return (bl_stretch){stretch.start, .cause = BL_CAUSE_CLEARING};
        if (stretch.in_outage)
            return (bl_stretch){stretch.start, .cause = BL_CAUSE_OUTAGE};
    }
    stretch.in_doubt = stretch.in_outage = false;
    return stretch;
}

static bool add_seen(bl_story *self, const bl_stretches *seen, bl_error *error)
{
    const bl_setup *setup = &self->subject->setup;
    holdings running = {0}, taken = {0};
    bl_schedule cleared = {0};
    bl_time granted = own_grant(self);
    bool ok = (setup->machine->outages.count == 0 && setup->clearing == 0) ||
              holdings_init(&running, self, self->schedule, error);
    if (ok && setup->clearing > 0)
        ok = bl_schedule_until_cleared(&cleared, self->schedule, setup, error) &&
             holdings_init(&taken, self, &cleared, error);
    for (size_t i = 0; ok && i < seen->count && seen->items[i].start < granted; i++) {
        bl_stretch stretch = settle_doubt(self->subject, &running, &taken, seen->items[i]);
        ok = bl_stretches_add(&self->stretches, &stretch, error);
    }
    holdings_free(&running);
    holdings_free(&taken);
    free(cleared.outcomes);
    return ok;
}

/* A scheduler that works in cycles may start a job some time after the last change that could have
 * let it. If the job had room, that time is put down to the cycle. */
static bool add_last_cycle(bl_story *self, bl_error *error)
{
    const bl_stretch *last = &self->stretches.items[self->stretches.count - 1];
    if (!self->has_cycles || own_outcome(self)->start == own_outcome(self)->end ||
        (last->cause != BL_CAUSE_PRIORITY && last->cause != BL_CAUSE_RESERVATION))
        return true;
    bl_time start = own_grant(self), changed = last->start;
    for (size_t i = 0; i < self->rivals.count; i++) {
        const bl_stint *stint = &self->rivals.items[i];
        if (stint->end <= start)
            changed = BL_MAX(changed, stint->end);
        else if (stint->start < start)
            changed = BL_MAX(changed, stint->start);
    }
    return add_cause(self, changed, BL_CAUSE_CYCLE, error);
}

bool bl_story_init(bl_story *self, const bl_watch *watch, const bl_schedule *schedule,
                   bl_error *error)
{
    *self = (bl_story){.subject = &watch->subject,
                       .schedule = schedule,
                       .has_cycles = watch->decider.traits & BL_WORKS_IN_CYCLES};
    bl_time start = own_outcome(self)->start;
    const bl_stretches *seen = &watch->stretches;
    return gather_rivals(self, error) &&
           add_prelude(self, seen->count ? seen->items[0].start : start, error) &&
           add_embargo(self, error) && add_seen(self, seen, error) && add_last_cycle(self, error) &&
           add_cause(self, own_grant(self), BL_CAUSE_BOOT, error) &&
           add_cause(self, start, BL_CAUSES, error);
}

void bl_story_free(bl_story *self)
{
    free(self->stretches.items);
    free(self->rivals.items);
}

/* Positive if the stint has a part in the stretch, and the larger the greater its part. */
static double part_in(const bl_story *self, const bl_stretch *stretch, bl_time end, bl_stint stint)
{
    if (stretch->cause == BL_CAUSE_PRIORITY) {
        bl_time queued = BL_MAX(stretch->start, bl_schedule_queued(self->schedule, stint.job));
        return (double)(BL_MIN(end, stint.start) - queued);
    }
    bl_time overlap = BL_MIN(end, stint.end) - BL_MAX(stretch->start, stint.start);
    if (overlap > 0 && stretch->cause == BL_CAUSE_POWER)
        return (double)overlap *
               bl_stint_draw(self->subject->setup.machine, self->schedule, stint).added;
    return overlap > 0 && stretch->cause == BL_CAUSE_RESOURCE
               ? (double)overlap *
                     bl_amount_held(self->subject, self->schedule, stint, stretch->lacking)
               : 0;
}

bl_stretch bl_story_stretch(const bl_story *self, size_t index)
{
    bl_stretch stretch = self->stretches.items[index];
    bl_time end = stretch.start + bl_story_length(self, index);
    double parts[BL_CULPRITS_MAX + 1] = {0};
    uint32_t jobs[BL_CULPRITS_MAX + 1] = {0};
    for (size_t i = 0; i < self->rivals.count; i++) {
        double part = part_in(self, &stretch, end, self->rivals.items[i]);
        size_t rank = BL_CULPRITS_MAX;
        for (; rank > 0 && part > parts[rank - 1]; rank--) {
            parts[rank] = parts[rank - 1];
            jobs[rank] = jobs[rank - 1];
        }
        parts[rank] = part;
        jobs[rank] = self->rivals.items[i].job;
    }
    for (size_t rank = 0; rank < BL_CULPRITS_MAX && parts[rank] > 0; rank++)
        bl_stretch_blame(&stretch, jobs[rank]);
    return stretch;
}
