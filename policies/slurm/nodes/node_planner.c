#include "policies/slurm/nodes/node_planner.h"

#include <string.h>

#include "policies/slurm/nodes/answers.h"
#include "policies/slurm/nodes/calendar.h"
#include "policies/slurm/nodes/fitting.h"
#include "policies/slurm/nodes/timetable.h"
#include "policies/slurm/preemption.h"

static const char RESERVATION_IS_OVER[] = "not having started when its reservation ended";

typedef struct node_planner {
    bl_slurm_planner base;
    bl_slurm *slurm;
    bl_calendar calendar;
    bl_fitting fitting;
    bl_timetable timetable;
    bl_answers answers;
    bl_answer personal; /* for a job that cannot share one */
    bool is_planning, has_begun, is_watched;
    bool was_late; /* some estimate of this pass has come out beyond the window */
    bl_time next_opening;

    /* Sets of nodes, each of `words`. */
    size_t words;
    bl_bits *open;    /* up, and in this pass not blocked */
    bl_bits *wanted;  /* by the job in question, at the time in question */
    bl_bits *allowed; /* those of them that it may be given */
    bl_bits *slow;    /* see note_slow_nodes */
    const bl_request *preemptor;
    bl_time preempted_at;
} node_planner;

static void destroy(bl_slurm_planner *planner)
{
    node_planner *self = (node_planner *)planner;
    bl_calendar_free(&self->calendar);
    bl_fitting_free(&self->fitting);
    bl_timetable_free(&self->timetable);
    free(self->open);
    free(self);
}

static const bl_kind *kind_of(const node_planner *self, const bl_shape *shape)
{
    return bl_view_kind(self->slurm->view, shape->kind);
}

static bl_extra_list licences_of(const bl_kind *kind)
{
    return (bl_extra_list){kind->machine_wide.items, kind->machine_wide.count};
}

static void put_groups(const node_planner *self, const uint32_t *groups, size_t count, bl_bits *set,
                       bool is_in)
{
    for (size_t i = 0; i < count; i++) {
        const bl_node_group *group = &self->slurm->site.machine->groups.items[groups[i]];
        bl_bits_put_range(set, group->first, group->count, is_in);
    }
}

/* Backfill narrows a job's nodes by their memory, but not by their GRES. The job cannot be given
 * the wrong ones, yet the ends of the jobs on them count in its start estimate. */
static void want_as_backfill_does(node_planner *self)
{
    const bl_kind *kind = self->fitting.kind;
    const bl_resources *least = &self->fitting.layout.least;
    put_groups(self, kind->unequipped.items, kind->unequipped.count, self->wanted, true);
    const bl_machine *machine = self->slurm->site.machine;
    for (uint32_t g = 0; machine->groups.count > 1 && g < machine->groups.count; g++) {
        const bl_resources *each = &machine->groups.items[g].each;
        if (each->memory > 0 && each->memory < least->memory)
            put_groups(self, &g, 1, self->wanted, false);
    }
}

/* Sets `wanted` to the nodes that the job in question could use at some time from `from`, and
 * returns the first such time. */
static bl_time want_own_nodes(node_planner *self, bl_time from)
{
    const bl_kind *kind = self->fitting.kind;
    memset(self->wanted, 0, self->words * sizeof(bl_bits));
    put_groups(self, kind->groups.items, kind->groups.count, self->wanted, true);
    if (self->is_planning)
        want_as_backfill_does(self);
    for (size_t i = 0; i < kind->named_nodes.count; i++)
        if (!kind->named_nodes.items[i].is_required)
            bl_bits_put(self->wanted, kind->named_nodes.items[i].node, false);
    if (!self->fitting.entry->has_reservation)
        return from;
    from = bl_calendar_opening(&self->calendar, kind, from, self->allowed);
    bl_bits_intersect(self->wanted, self->wanted, self->allowed, self->words);
    return from;
}

/* Since 26.05 a job is not drawn into a reservation that it would outlast. */
static bool would_outlast_magnet(const node_planner *self, const bl_attempt *attempt)
{
    return attempt->entry->is_drawn && attempt->entry->has_reservation &&
           self->slurm->rules.version >= 2605 &&
           bl_calendar_closing(&self->calendar, self->fitting.kind) <
               self->slurm->now + attempt->duration;
}

static void keep_off_other_users(node_planner *self, const bl_request *job, bl_bits *nodes)
{
    const bl_residents *residents = &self->slurm->residents;
    const bl_kind *kind = self->fitting.kind;
    bool insists = kind->wishes->flags & BL_WISH_OWN_USER || kind->rules->one_user_per_node;
    for (size_t i = 0; (insists || residents->owners > 0) && i < residents->all.count; i++) {
        const bl_resident *other = residents->all.items[i];
        if (other->job && other->job->user != job->user &&
            (insists || other->keeps_out_other_users))
            for (size_t p = 0; p < other->parcel_count; p++)
                bl_bits_put_range(nodes, other->parcels[p].node, other->parcels[p].count, false);
    }
}

static const char *admit(bl_slurm_planner *planner, const bl_request *job, bl_entry *entry)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    const bl_kind *kind = kind_of(self, &entry->shape);
    entry->layout = bl_layout_of(slurm->site.machine, kind, &entry->shape);
    entry->layout.whole_nodes |= slurm->rules.whole_nodes;
    entry->has_reservation = bl_calendar_confines(&self->calendar, kind);
    bl_fitting_turn_to(&self->fitting, entry, job);
    if (!entry->has_reservation && self->fitting.method != BL_BY_TREE)
        return NULL;
    if (want_own_nodes(self, slurm->now) == BL_NEVER)
        return RESERVATION_IS_OVER;
    return bl_would_fit_if_empty(&self->fitting, self->wanted) ? NULL
           : entry->has_reservation                            ? "not fitting its reservation"
                                    : "needing nodes that have no switch in common";
}

static bl_time round_down(const node_planner *self, bl_time time)
{
    return time - time % (self->slurm->config->bf_resolution * BL_SECOND);
}

static bl_time round_up(const node_planner *self, bl_time time)
{
    return round_down(self, time + self->slurm->config->bf_resolution * BL_SECOND - 1);
}

static bl_booking booking_over(const node_planner *self, bl_time start, bl_time end)
{
    start = round_down(self, start);
    end = self->slurm->rules.version <= 2405 ? round_down(self, end) : round_up(self, end);
    return (bl_booking){.start = start, .end = BL_MAX(end, round_up(self, start + 1))};
}

/* Slurm books a running job's licences, and its nodes if it has them whole and for certain. */
static void book_resident(node_planner *self, const bl_resident *resident)
{
    bl_slurm *slurm = self->slurm;
    bl_booking booking = booking_over(self, slurm->now, resident->end);
    booking.parcels = resident->parcels;
    if (resident->has_whole_nodes && resident->preempt_mode == BL_PREEMPT_OFF)
        booking.parcel_count = resident->parcel_count;
    booking.licences = licences_of(kind_of(self, &resident->job->shape));
    if (booking.parcel_count + booking.licences.count > 0 &&
        self->timetable.records < slurm->rules.node_space_size)
        bl_slurm_check(slurm, bl_timetable_book(&self->timetable, &booking, &slurm->error));
}

static void count(bl_slurm_planner *planner, bl_resident *resident, int sign)
{
    node_planner *self = (node_planner *)planner;
    bl_fitting_count(&self->fitting, resident, sign);
    bl_answers_forget(&self->answers);
    if (self->is_planning && sign > 0)
        book_resident(self, resident);
}

/* When a reservation ends, Slurm kills its running jobs and holds its waiting ones for ever. */
static void close_reservations(node_planner *self)
{
    bl_slurm *slurm = self->slurm;
    for (size_t i = 0; i < slurm->residents.all.count; i++) {
        const bl_resident *resident = slurm->residents.all.items[i];
        const bl_kind *kind = resident->job ? kind_of(self, &resident->job->shape) : NULL;
        if (kind && !resident->is_suspended && resident->job->start < slurm->now &&
            bl_calendar_confines(&self->calendar, kind) &&
            bl_calendar_opening(&self->calendar, kind, slurm->now, NULL) > slurm->now)
            bl_view_stop(slurm->view, resident->job, BL_TIMED_OUT, BL_NEVER);
    }
    for (size_t i = 0; i < slurm->queue.entries.count; i++) {
        const bl_entry *entry = slurm->queue.entries.items[i];
        if (entry->has_reservation && !entry->is_drawn &&
            bl_calendar_opening(&self->calendar, kind_of(self, &entry->shape), slurm->now, NULL) ==
                BL_NEVER)
            bl_slurm_refuse(slurm, entry->batch, RESERVATION_IS_OVER);
    }
}

static void advance(bl_slurm_planner *planner)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    if (!self->has_begun || bl_view_capacity_changed(slurm->view) ||
        self->next_opening <= slurm->now) {
        bl_calendar_advance(&self->calendar, slurm->now);
        self->next_opening = bl_calendar_next_opening(&self->calendar);
        self->has_begun = true;
        bl_slurm_expect_change(slurm, slurm->now);
        if (self->calendar.has_names)
            close_reservations(self);
    }
    if (slurm->queue.entries.count + slurm->newcomers.count > 0)
        bl_view_wake(slurm->view, self->next_opening);
}

static void begin_pass(bl_slurm_planner *planner, bool is_backfill)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    const bl_slurm_config *config = slurm->config;
    bl_answers_forget(&self->answers);
    self->fitting.horizon = 0;
    self->was_late = false;
    memcpy(self->open, self->calendar.up, self->words * sizeof(bl_bits));
    self->is_planning =
        is_backfill &&
        bl_slurm_check(
            slurm, bl_timetable_begin(&self->timetable, slurm->site.machine, config->bf_licenses,
                                      self->open, round_down(self, slurm->now),
                                      round_down(self, slurm->now + config->bf_window * BL_MINUTE),
                                      &slurm->error));
    if (!self->is_planning || !(config->bf_running_job_reserve || config->bf_licenses))
        return;
    const bl_resident_list *residents = bl_residents_by_end(&slurm->residents, slurm->view);
    for (size_t i = 0; i < residents->count; i++)
        book_resident(self, residents->items[i]);
}

static void end_pass(bl_slurm_planner *planner)
{
    ((node_planner *)planner)->is_planning = false;
}

/* A killed job gives back its first node last, since its script runs there. Slurm tries the
 * preemptor again as soon as one victim is wholly gone, when the others still have theirs. Which
 * victim that is depends on a race; we take the one on the lowest node. */
static void note_slow_nodes(node_planner *self, const bl_request *preemptor)
{
    const bl_resident_list *victims = &self->slurm->victims;
    memset(self->slow, 0, self->words * sizeof(bl_bits));
    for (size_t i = 0; i < victims->count; i++)
        bl_bits_put(self->slow, victims->items[i]->parcels[0].node, true);
    bl_bits_put(self->slow, bl_bits_find(self->slow, 0, self->slurm->site.machine->nodes, true),
                false);
    self->preemptor = preemptor;
    self->preempted_at = self->slurm->now;
}

static bool fits_before_all_victims_are_gone(node_planner *self, const bl_request *job)
{
    if (job != self->preemptor || self->slurm->now > self->preempted_at)
        return false;
    self->preemptor = NULL;
    for (size_t word = 0; word < self->words; word++)
        self->slow[word] = self->allowed[word] & ~self->slow[word];
    return bl_fits(&self->fitting, self->slow);
}

static bl_verdict start_by_preempting(node_planner *self, const bl_attempt *attempt)
{
    const bl_parcels *chosen = &self->fitting.selector.chosen;
    if (!bl_fits_by_preempting(&self->fitting, self->allowed))
        return BL_PASSED_OVER;
    if (bl_slurm_forbids(self->slurm, attempt, chosen))
        return BL_FORBIDDEN;
    note_slow_nodes(self, attempt->job);
    return bl_slurm_preempt(self->slurm, attempt->entry)
               ? bl_slurm_start(self->slurm, attempt, chosen)
               : BL_MUST_WAIT;
}

static int32_t count_common(const node_planner *self, const bl_bits *a, const bl_bits *b)
{
    int32_t count = 0;
    for (size_t word = 0; word < self->words; word++)
        count += bl_bits_count_word(a[word] & b[word]);
    return count;
}

static int32_t count_open_in(const node_planner *self, const bl_queue *partition)
{
    int32_t count = partition->groups.count ? 0 : count_common(self, self->open, self->open);
    for (size_t i = 0; i < partition->groups.count; i++) {
        const bl_node_group *group =
            &self->slurm->site.machine->groups.items[partition->groups.items[i]];
        count += bl_bits_count_range(self->open, group->first, group->count);
    }
    return count;
}

/* Whether some allowed node is closed to the job just because another job is on it. */
static bool finds_nodes_busy(const node_planner *self)
{
    const bl_resident_list *all = &self->slurm->residents.all;
    for (size_t i = 0; self->slurm->config->preempt_type == BL_PREEMPT_NONE && i < all->count; i++)
        if (all->items[i]->job &&
            (self->fitting.layout.whole_nodes || all->items[i]->has_whole_nodes) &&
            bl_resident_meets(all->items[i], self->allowed))
            return true;
    return false;
}

/* A job that is only waiting for certain nodes closes those, and not its partition. */
static bl_verdict judge_failure(node_planner *self, bool meets_reservation)
{
    const bl_kind *kind = self->fitting.kind;
    if (kind->required_nodes >= (size_t)self->fitting.layout.min_nodes) {
        for (size_t i = 0; i < kind->named_nodes.count; i++)
            if (kind->named_nodes.items[i].is_required)
                bl_bits_put(self->open, kind->named_nodes.items[i].node, false);
        return BL_PASSED_OVER;
    }
    if (meets_reservation && !bl_would_fit_if_empty(&self->fitting, self->wanted))
        return BL_PASSED_OVER;
    return bl_would_fit_if_empty(&self->fitting, self->allowed) || finds_nodes_busy(self)
               ? BL_MUST_WAIT
               : BL_PASSED_OVER;
}

static bl_verdict start(bl_slurm_planner *planner, const bl_attempt *attempt)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    bl_fitting *fitting = &self->fitting;
    bl_fitting_turn_to(fitting, attempt->entry, attempt->job);
    if (want_own_nodes(self, slurm->now) > slurm->now || would_outlast_magnet(self, attempt))
        return BL_PASSED_OVER;
    if (count_open_in(self, fitting->kind->rules) < fitting->layout.min_nodes)
        return BL_MUST_WAIT;
    bl_time next;
    bool meets_reservation =
        bl_calendar_keep_off(&self->calendar, fitting->kind, slurm->now,
                             slurm->now + attempt->duration, self->wanted, &next);
    bl_bits_intersect(self->allowed, self->wanted, self->open, self->words);
    keep_off_other_users(self, attempt->job, self->allowed);
    if (fits_before_all_victims_are_gone(self, attempt->job) || bl_fits(fitting, self->allowed))
        return bl_slurm_start(slurm, attempt, &fitting->selector.chosen);
    bl_verdict verdict = start_by_preempting(self, attempt);
    if (verdict != BL_PASSED_OVER)
        return verdict;
    if (next != BL_NEVER)
        bl_slurm_expect_change(slurm, next - attempt->duration + 1);
    bl_bits_intersect(self->allowed, self->wanted, self->open, self->words);
    return judge_failure(self, meets_reservation);
}

static bool block(bl_slurm_planner *planner, const bl_entry *entry)
{
    node_planner *self = (node_planner *)planner;
    const bl_queue *partition = bl_slurm_partition(self->slurm, entry);
    if (entry->has_reservation) {
        bl_calendar_opening(&self->calendar, kind_of(self, &entry->shape), self->slurm->now,
                            self->allowed);
        for (size_t word = 0; word < self->words; word++)
            self->open[word] &= ~self->allowed[word];
    } else if (partition->groups.count > 0) {
        put_groups(self, partition->groups.items, partition->groups.count, self->open, false);
    } else {
        memset(self->open, 0, self->words * sizeof(bl_bits));
    }
    return count_common(self, self->open, self->open) == 0;
}

/* Sets `allowed` to what the calendar and the timetable leave the job if it starts at `*from`,
 * which may have to move on. `next_slice` is then the first thing that it would not run into. */
static bl_gap find_gap(node_planner *self, const bl_attempt *attempt, bl_time *from)
{
    const bl_kind *kind = self->fitting.kind;
    if ((*from = want_own_nodes(self, *from)) == BL_NEVER || would_outlast_magnet(self, attempt))
        return (bl_gap){true, BL_NEVER, BL_NEVER};
    bl_time end = *from + attempt->duration, next;
    bool meets_reservation =
        bl_calendar_keep_off(&self->calendar, kind, *from, end, self->wanted, &next);
    bl_bits_intersect(self->wanted, self->wanted, self->open, self->words);
    keep_off_other_users(self, attempt->job, self->wanted);
    bl_gap gap = bl_timetable_narrow(&self->timetable, self->wanted, licences_of(kind), *from, end,
                                     self->allowed);
    bl_time reopening = meets_reservation ? bl_calendar_next_end(&self->calendar, *from) : BL_NEVER;
    if (reopening < self->timetable.end)
        gap.better_from = BL_MIN(gap.better_from, round_up(self, reopening) + BL_SECOND);
    gap.next_slice = BL_MIN(gap.next_slice, next);
    return gap;
}

/* Jobs of one shape may still differ in whom they preempt, how long they hold out for switches and
 * whose nodes they share. An observer gets each answer worked out. */
static bl_answer *answer_for(node_planner *self, const bl_attempt *attempt)
{
    const bl_slurm *slurm = self->slurm;
    const bl_entry *entry = attempt->entry;
    const bl_wishes *wishes = entry->batch->submission.wishes;
    if (slurm->config->preempt_type == BL_PREEMPT_NONE && wishes->max_leaves == 0 &&
        slurm->residents.owners == 0 && !(wishes->flags & BL_WISH_OWN_USER) &&
        !bl_slurm_partition(slurm, entry)->one_user_per_node && !self->is_watched)
        return bl_answer_for(&self->answers, &entry->shape, attempt->duration);
    self->personal = (bl_answer){0};
    return &self->personal;
}

static bool might_start(bl_slurm_planner *planner, const bl_attempt *attempt)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    if (slurm->config->preempt_type == BL_PREEMPT_NONE &&
        attempt->entry->shape.cores > bl_plan_free_cores(bl_view_plan(slurm->view)))
        return false;
    bl_answer *known = answer_for(self, attempt);
    if (known->cannot_start || known->might_start == self->answers.version)
        return !known->cannot_start;
    bl_fitting_turn_to(&self->fitting, attempt->entry, attempt->job);
    bl_time from = slurm->now;
    known->might_start = self->answers.version;
    known->cannot_start = find_gap(self, attempt, &from).lacks_licences || from > slurm->now ||
                          !(bl_might_fit(&self->fitting, self->allowed) ||
                            bl_might_fit_by_preempting(&self->fitting, self->allowed));
    return !known->cannot_start;
}

/* When the job could start on the allowed nodes, as Slurm reckons; BL_NEVER if it cannot. If that
 * is now, the job is started, or victims are taken for it, and `verdict` says so. */
static bl_time try_gap(node_planner *self, const bl_attempt *attempt, bl_time from,
                       bl_verdict *verdict)
{
    bl_slurm *slurm = self->slurm;
    bl_fitting *fitting = &self->fitting;
    if (count_common(self, self->allowed, self->allowed) < fitting->layout.min_nodes)
        return BL_NEVER;
    bl_time horizon = slurm->now + slurm->config->bf_window * BL_MINUTE;
    bool is_likely_late =
        attempt->may_wait && self->was_late && slurm->config->preempt_type == BL_PREEMPT_NONE;
    bl_time late = is_likely_late ? bl_crowded_out_until(fitting, self->allowed, horizon) : 0;
    if (late)
        return late;
    bool fits = bl_fits(fitting, self->allowed);
    bl_time start =
        fits ? from
             : bl_predict_start(fitting, self->allowed, attempt->may_wait ? horizon : slurm->now);
    self->was_late |= start > horizon && start != BL_NEVER;
    start = BL_MAX(start, from);
    if (start > slurm->now || !attempt->may_start)
        return start;
    if (fits) {
        *verdict = bl_slurm_start(slurm, attempt, &fitting->selector.chosen);
        return start;
    }
    *verdict = start_by_preempting(self, attempt);
    return *verdict == BL_PASSED_OVER ? BL_NEVER : start;
}

static bl_booking booking_for(const node_planner *self, const bl_attempt *attempt, bl_time start)
{
    bl_booking booking = booking_over(self, start, start + attempt->duration);
    booking.parcels = self->fitting.selector.chosen.items;
    booking.parcel_count = self->fitting.selector.chosen.count;
    booking.licences = licences_of(self->fitting.kind);
    return booking;
}

/* Only the backfill loop's outcome depends on how far the present has moved towards the plan. */
static void plan_again_from(node_planner *self, bl_time time)
{
    self->slurm->backfill_due = BL_MIN(self->slurm->backfill_due, time);
}

static bl_verdict reserve(node_planner *self, const bl_attempt *attempt, bl_time start)
{
    bl_slurm *slurm = self->slurm;
    if (!attempt->may_reserve || bl_slurm_forbids(slurm, attempt, &self->fitting.selector.chosen))
        return BL_PASSED_OVER;
    if (self->timetable.records >= slurm->rules.node_space_size)
        return BL_PLAN_IS_FULL;
    bl_booking booking = booking_for(self, attempt, start);
    if (booking.end >= self->timetable.end)
        plan_again_from(self, booking.end + 1 - slurm->config->bf_window * BL_MINUTE);
    bl_slurm_check(slurm, bl_timetable_book(&self->timetable, &booking, &slurm->error));
    self->answers.version++;
    bl_view_promise(slurm->view, attempt->job, start);
    return BL_RESERVED;
}

/* Each round supposes a start, finds the nodes that are unreserved for the job's duration from
 * then, and predicts when enough of them are free. It goes round again from a later time if the
 * timetable has more to offer before that, or if the nodes turn out to be reserved by then. */
static bl_verdict backfill(bl_slurm_planner *planner, const bl_attempt *attempt)
{
    node_planner *self = (node_planner *)planner;
    bl_slurm *slurm = self->slurm;
    bl_time window = slurm->config->bf_window * BL_MINUTE;
    bl_answer *known = answer_for(self, attempt);
    if (known->gets_nothing == self->answers.version)
        return BL_PASSED_OVER;
    bl_fitting_turn_to(&self->fitting, attempt->entry, attempt->job);
    for (bl_time from = slurm->now; from != BL_NEVER;) {
        bl_gap gap = find_gap(self, attempt, &from);
        if (from == slurm->now && gap.next_slice != BL_NEVER)
            plan_again_from(self, gap.next_slice - attempt->duration);
        bl_verdict verdict = BL_MUST_WAIT;
        bl_time start = gap.lacks_licences ? BL_NEVER : try_gap(self, attempt, from, &verdict);
        if (verdict == BL_STARTED || verdict == BL_FORBIDDEN || !attempt->may_wait)
            return verdict;
        if (start == BL_NEVER || start > gap.better_from) {
            from = gap.better_from;
            continue;
        }
        if (start > slurm->now + window) {
            plan_again_from(self, start - window);
            break;
        }
        bl_booking booking = booking_for(self, attempt, start);
        if (start == from || !bl_timetable_clashes(&self->timetable, &booking))
            return reserve(self, attempt, start);
        from = start;
    }
    known->gets_nothing = self->answers.version;
    return BL_PASSED_OVER;
}

bl_slurm_planner *bl_node_planner(bl_slurm *slurm, bl_error *error)
{
    static const bl_slurm_planner_type type = {
        destroy, admit, count, advance, begin_pass, end_pass, start, block, might_start, backfill,
    };
    node_planner *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    size_t words = bl_bits_words(slurm->site.machine->nodes);
    *self = (node_planner){.base = {&type},
                           .slurm = slurm,
                           .is_watched = bl_view_is_checked(slurm->view),
                           .words = words,
                           .open = bl_alloc(4 * words, sizeof(bl_bits), error)};
    if (!self->open || !bl_calendar_init(&self->calendar, &slurm->site, error) ||
        !bl_fitting_init(&self->fitting, slurm, error)) {
        destroy(&self->base);
        return NULL;
    }
    self->wanted = self->open + words;
    self->allowed = self->wanted + words;
    self->slow = self->allowed + words;
    bl_view_choose_nodes(slurm->view, slurm->config->node_counts == BL_NODE_COUNTS_OUTCOME);
    return &self->base;
}
