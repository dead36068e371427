#include "policies/slurm/nodes/backfill.h"

static bl_extra_list licences_of(const bl_kind *kind)
{
    return (bl_extra_list){kind->machine_wide.items, kind->machine_wide.count};
}

static bl_time round_down(const bl_nodes *self, bl_time time)
{
    return time - time % (self->slurm->config->bf_resolution * BL_SECOND);
}

static bl_time round_up(const bl_nodes *self, bl_time time)
{
    return round_down(self, time + self->slurm->config->bf_resolution * BL_SECOND - 1);
}

static bl_planned_use booking_over(const bl_nodes *self, bl_time start, bl_time end)
{
    start = round_down(self, start);
    end = self->slurm->rules.version <= 2405 ? round_down(self, end) : round_up(self, end);
    return (bl_planned_use){.start = start, .end = BL_MAX(end, round_up(self, start + 1))};
}

void bl_nodes_book_resident(bl_nodes *self, const bl_resident *resident)
{
    bl_slurm *slurm = self->slurm;
    bl_planned_use booking = booking_over(self, slurm->now, resident->end);
    booking.parcels = resident->parcels;
    if (resident->has_whole_nodes && resident->preempt_mode == BL_PREEMPT_OFF)
        booking.parcel_count = resident->parcel_count;
    booking.licences = licences_of(bl_nodes_kind_of(self, &resident->job->shape));
    if (booking.parcel_count + booking.licences.count > 0 &&
        self->timetable.records < slurm->rules.node_space_size)
        bl_slurm_check(slurm, bl_timetable_book(&self->timetable, &booking, &slurm->error));
}

void bl_nodes_begin_backfill(bl_nodes *self)
{
    bl_slurm *slurm = self->slurm;
    const bl_slurm_config *config = slurm->config;
    bl_answers_forget(&self->answers);
    self->fitting.horizon = 0;
    self->was_late = false;
    self->is_planning = bl_slurm_check(
        slurm, bl_timetable_begin(&self->timetable, slurm->site.machine, config->bf_licenses,
                                  self->open, round_down(self, slurm->now),
                                  round_down(self, slurm->now + config->bf_window * BL_MINUTE),
                                  &slurm->error));
    if (!self->is_planning || !(config->bf_running_job_reserve || config->bf_licenses))
        return;
    const bl_resident_list *residents = bl_residents_by_end(&slurm->residents, slurm->view);
    for (size_t i = 0; i < residents->count; i++)
        bl_nodes_book_resident(self, residents->items[i]);
}

/* Sets `allowed` to what the calendar and the timetable leave the job if it starts at `*from`,
 * which may have to move on. `next_slice` is then the first thing that it would not run into. */
static bl_gap find_gap(bl_nodes *self, const bl_slurm_try *attempt, bl_time *from)
{
    const bl_kind *kind = self->fitting.kind;
    if ((*from = bl_nodes_want_own_nodes(self, *from)) == BL_NEVER ||
        bl_nodes_would_outlast_magnet(self, attempt))
        return (bl_gap){true, BL_NEVER, BL_NEVER};
    bl_time end = *from + attempt->duration, next;
    bool meets_reservation =
        bl_calendar_keep_off(&self->calendar, kind, *from, end, self->wanted, &next);
    bl_bits_intersect(self->wanted, self->wanted, self->open, self->words);
    bl_nodes_keep_off_other_users(self, attempt->job, self->wanted);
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
static bl_answer *answer_for(bl_nodes *self, const bl_slurm_try *attempt)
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

bool bl_nodes_might_start(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_slurm *slurm = self->slurm;
    if (slurm->config->preempt_type == BL_PREEMPT_NONE &&
        (attempt->entry->shape.cores > bl_plan_free_cores(bl_view_plan(slurm->view)) ||
         (slurm->site.power_cap && bl_slurm_power_from(slurm, attempt) > slurm->now)))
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
 * is now, the job is started, or victims are taken for it, and `verdict` says so. A time after
 * `better_from` is of no use to the caller, and so may be too early. */
static bl_time try_gap(bl_nodes *self, const bl_slurm_try *attempt, bl_time from,
                       bl_time better_from, bl_verdict *verdict)
{
    bl_slurm *slurm = self->slurm;
    bl_fitting *fitting = &self->fitting;
    if (bl_nodes_count(self, self->allowed) < fitting->layout.min_nodes)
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
             : bl_predict_start(fitting, self->allowed,
                                attempt->may_wait ? BL_MIN(horizon, better_from) : slurm->now);
    self->was_late |= start > horizon && start != BL_NEVER;
    start = BL_MAX(start, from);
    if (start > slurm->now || !attempt->may_start)
        return start;
    if (fits) {
        *verdict = bl_slurm_start(slurm, attempt, &fitting->selector.chosen);
        return start;
    }
    *verdict = bl_nodes_start_by_preempting(self, attempt);
    return *verdict == BL_PASSED_OVER ? BL_NEVER : start;
}

static bl_planned_use booking_for(const bl_nodes *self, const bl_slurm_try *attempt, bl_time start)
{
    bl_planned_use booking = booking_over(self, start, start + attempt->duration);
    booking.parcels = self->fitting.selector.chosen.items;
    booking.parcel_count = self->fitting.selector.chosen.count;
    booking.licences = licences_of(self->fitting.kind);
    return booking;
}

/* Only the backfill loop's outcome depends on how far the present has moved towards the plan. */
static void plan_again_from(bl_nodes *self, bl_time time)
{
    self->slurm->backfill_due = BL_MIN(self->slurm->backfill_due, time);
}

static bl_verdict reserve(bl_nodes *self, const bl_slurm_try *attempt, bl_time start)
{
    bl_slurm *slurm = self->slurm;
    if (!attempt->may_reserve || bl_slurm_forbids(slurm, attempt, &self->fitting.selector.chosen))
        return BL_PASSED_OVER;
    if (self->timetable.records >= slurm->rules.node_space_size)
        return BL_PLAN_IS_FULL;
    bl_planned_use booking = booking_for(self, attempt, start);
    if (booking.end >= self->timetable.end)
        plan_again_from(self, booking.end + 1 - slurm->config->bf_window * BL_MINUTE);
    bl_slurm_check(slurm, bl_timetable_book(&self->timetable, &booking, &slurm->error));
    bl_power_booking power = {attempt->entry->shape, start, start + attempt->duration};
    if (slurm->site.power_cap &&
        bl_slurm_check(slurm, bl_vec_push(&self->power_bookings, power, &slurm->error)))
        bl_view_book_power(slurm->view, &power.shape, power.start, power.end, 1);
    self->answers.version++;
    bl_view_promise(slurm->view, attempt->job, start);
    return BL_RESERVED;
}

/* A job that may preempt could find power now that is not free yet. */
static bl_time first_worth_trying(const bl_slurm *slurm, const bl_slurm_try *attempt)
{
    return slurm->site.power_cap && slurm->config->preempt_type == BL_PREEMPT_NONE
               ? bl_view_power_from(slurm->view, &attempt->entry->shape, attempt->duration,
                                    slurm->now)
               : slurm->now;
}

/* Each round supposes a start, finds the nodes that are unreserved for the job's duration from
 * then, and predicts when enough of them are free. It goes round again from a later time if the
 * timetable has more to offer before that, if the nodes turn out to be reserved by then, or if
 * the power cap has no room then. */
bl_verdict bl_nodes_backfill(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_slurm *slurm = self->slurm;
    bl_time window = slurm->config->bf_window * BL_MINUTE;
    bl_answer *known = answer_for(self, attempt);
    if (known->gets_nothing == self->answers.version)
        return BL_PASSED_OVER;
    bl_fitting_turn_to(&self->fitting, attempt->entry, attempt->job);
    for (bl_time from = first_worth_trying(slurm, attempt); from != BL_NEVER;) {
        bl_gap gap = find_gap(self, attempt, &from);
        if (from == slurm->now && gap.next_slice != BL_NEVER)
            plan_again_from(self, gap.next_slice - attempt->duration);
        bl_verdict verdict = BL_MUST_WAIT;
        bl_time start =
            gap.lacks_licences ? BL_NEVER : try_gap(self, attempt, from, gap.better_from, &verdict);
        if (verdict == BL_STARTED || verdict == BL_FORBIDDEN || !attempt->may_wait)
            return verdict;
        if (start == BL_NEVER || start > gap.better_from) {
            from = gap.better_from;
            continue;
        }
        bl_time powered =
            bl_view_power_from(slurm->view, &attempt->entry->shape, attempt->duration, start);
        if (powered > slurm->now + window) {
            plan_again_from(self, powered == BL_NEVER ? BL_NEVER : powered - window);
            break;
        }
        if (powered > start) {
            from = powered;
            continue;
        }
        bl_planned_use booking = booking_for(self, attempt, start);
        if (start == from || !bl_timetable_clashes(&self->timetable, &booking))
            return reserve(self, attempt, start);
        from = start;
    }
    known->gets_nothing = self->answers.version;
    return BL_PASSED_OVER;
}
