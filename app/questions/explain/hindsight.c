#include "app/questions/explain/hindsight.h"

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

/* What rivals held of one resource, as time goes on. */
typedef struct holding {
    size_t changes; /* how many of the timeline's are counted */
    double amount;
} holding;

/* Whether running jobs alone would have left it enough. Stretches must come in order. */
static bool outage_is_to_blame(const bl_story *self, const bl_timeline *timeline, holding *held,
                               const bl_stretch *stretch)
{
    for (; held->changes < timeline->count && timeline->items[held->changes].time <= stretch->start;
         held->changes++) {
        bl_change change = timeline->items[held->changes];
        bl_stint stint = bl_schedule_stint(self->schedule, change.stint);
        if (bl_is_rival(self->subject, stint.job))
            held->amount += (change.starts ? 1 : -1) *
                            bl_amount_held(self->subject, self->schedule, stint, stretch->lacking);
    }
    return held->amount <= bl_amount_spare(self->subject, stretch->lacking);
}

static bool add_seen(bl_story *self, const bl_stretches *seen, bl_error *error)
{
    const bl_machine *machine = self->subject->setup.machine;
    bl_timeline timeline = {0};
    holding *held = bl_alloc(bl_machine_resource_count(machine), sizeof *held, error);
    bool ok =
        held && (machine->outages.count == 0 || bl_timeline_init(&timeline, self->schedule, error));
    for (size_t i = 0; ok && i < seen->count && seen->items[i].start < own_outcome(self)->start;
         i++) {
        bl_stretch stretch = seen->items[i];
        if (stretch.in_outage &&
            outage_is_to_blame(self, &timeline, &held[stretch.lacking], &stretch))
            stretch = (bl_stretch){stretch.start, .cause = BL_CAUSE_OUTAGE};
        stretch.in_outage = false;
        ok = bl_stretches_add(&self->stretches, &stretch, error);
    }
    free(timeline.items);
    free(held);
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
    bl_time start = own_outcome(self)->start, changed = last->start;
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
           add_seen(self, seen, error) && add_last_cycle(self, error) &&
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
        bl_time queued = BL_MAX(stretch->start, self->schedule->outcomes[stint.job].arrival);
        return (double)(BL_MIN(end, stint.start) - queued);
    }
    bl_time overlap = BL_MIN(end, stint.end) - BL_MAX(stretch->start, stint.start);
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
