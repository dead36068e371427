#include "policies/slurm/nodes/node_planner.h"

#include <string.h>

#include "policies/slurm/nodes/backfill.h"

static const char RESERVATION_IS_OVER[] = "not having started when its reservation ended";

static void destroy(bl_slurm_planner *planner)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_calendar_free(&self->calendar);
    bl_fitting_free(&self->fitting);
    bl_timetable_free(&self->timetable);
    free(self->power_bookings.items);
    free(self->open);
    free(self);
}

static const char *admit(bl_slurm_planner *planner, const bl_request *job, bl_entry *entry)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_slurm *slurm = self->slurm;
    const bl_kind *kind = bl_nodes_kind_of(self, &entry->shape);
    entry->layout = bl_layout_of(slurm->site.machine, kind, &entry->shape);
    entry->layout.whole_nodes |= slurm->rules.whole_nodes;
    entry->has_reservation = bl_calendar_confines(&self->calendar, kind);
    bl_fitting_turn_to(&self->fitting, entry, job);
    if (!entry->has_reservation && self->fitting.method != BL_BY_TREE)
        return NULL;
    if (bl_nodes_want_own_nodes(self, slurm->now) == BL_NEVER)
        return RESERVATION_IS_OVER;
    return bl_would_fit_if_empty(&self->fitting, self->wanted) ? NULL
           : entry->has_reservation                            ? "not fitting its reservation"
                                    : "needing nodes that have no switch in common";
}

static void count(bl_slurm_planner *planner, bl_resident *resident, int sign)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_fitting_count(&self->fitting, resident, sign);
    bl_answers_forget(&self->answers);
    if (self->is_planning && sign > 0)
        bl_nodes_book_resident(self, resident);
}

/* When a reservation ends, Slurm kills its running jobs and holds its waiting ones for ever. */
static void close_reservations(bl_nodes *self)
{
    bl_slurm *slurm = self->slurm;
    for (size_t i = 0; i < slurm->residents.all.count; i++) {
        const bl_resident *resident = slurm->residents.all.items[i];
        const bl_kind *kind = resident->job ? bl_nodes_kind_of(self, &resident->job->shape) : NULL;
        if (kind && !resident->is_suspended && resident->job->start < slurm->now &&
            bl_calendar_confines(&self->calendar, kind) &&
            bl_calendar_opening(&self->calendar, kind, slurm->now, NULL) > slurm->now)
            bl_view_stop(slurm->view, resident->job, BL_TIMED_OUT, BL_NEVER);
    }
    for (size_t i = 0; i < slurm->queue.entries.count; i++) {
        const bl_entry *entry = slurm->queue.entries.items[i];
        if (entry->has_reservation && !entry->is_drawn &&
            bl_calendar_opening(&self->calendar, bl_nodes_kind_of(self, &entry->shape), slurm->now,
                                NULL) == BL_NEVER)
            bl_slurm_refuse(slurm, entry->batch, RESERVATION_IS_OVER);
    }
}

static void advance(bl_slurm_planner *planner)
{
    bl_nodes *self = (bl_nodes *)planner;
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
    bl_nodes *self = (bl_nodes *)planner;
    memcpy(self->open, self->calendar.up, self->words * sizeof(bl_bits));
    self->is_planning = false;
    if (is_backfill)
        bl_nodes_begin_backfill(self);
}

static void end_pass(bl_slurm_planner *planner)
{
    bl_nodes *self = (bl_nodes *)planner;
    self->is_planning = false;
    while (self->power_bookings.count > 0) {
        const bl_power_booking *last = &self->power_bookings.items[--self->power_bookings.count];
        bl_view_book_power(self->slurm->view, &last->shape, last->start, last->end, -1);
    }
}

static int32_t count_open_in(const bl_nodes *self, const bl_queue *partition)
{
    int32_t count = partition->groups.count ? 0 : bl_nodes_count(self, self->open);
    for (size_t i = 0; i < partition->groups.count; i++) {
        const bl_node_group *group =
            &self->slurm->site.machine->groups.items[partition->groups.items[i]];
        count += bl_bits_count_range(self->open, group->first, group->count);
    }
    return count;
}

/* Whether some allowed node is closed to the job just because another job is on it. */
static bool finds_nodes_busy(const bl_nodes *self)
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
static bl_verdict judge_failure(bl_nodes *self, bool meets_reservation)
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

static bl_verdict start(bl_slurm_planner *planner, const bl_slurm_try *attempt)
{
    bl_nodes *self = (bl_nodes *)planner;
    bl_slurm *slurm = self->slurm;
    bl_fitting *fitting = &self->fitting;
    bl_fitting_turn_to(fitting, attempt->entry, attempt->job);
    if (bl_nodes_want_own_nodes(self, slurm->now) > slurm->now ||
        bl_nodes_would_outlast_magnet(self, attempt))
        return BL_PASSED_OVER;
    if (count_open_in(self, fitting->kind->rules) < fitting->layout.min_nodes)
        return BL_MUST_WAIT;
    bl_time next;
    bool meets_reservation =
        bl_calendar_keep_off(&self->calendar, fitting->kind, slurm->now,
                             slurm->now + attempt->duration, self->wanted, &next);
    bl_bits_intersect(self->allowed, self->wanted, self->open, self->words);
    bl_nodes_keep_off_other_users(self, attempt->job, self->allowed);
    if (bl_nodes_fits_before_all_victims_are_gone(self, attempt->job) ||
        bl_fits(fitting, self->allowed)) {
        bl_selector_prefer_awake(&fitting->selector, fitting->method, slurm->site.sleep);
        return bl_slurm_start(slurm, attempt, &fitting->selector.chosen);
    }
    bl_verdict verdict = bl_nodes_start_by_preempting(self, attempt);
    if (verdict != BL_PASSED_OVER)
        return verdict;
    if (next != BL_NEVER)
        bl_slurm_expect_change(slurm, next - attempt->duration + 1);
    bl_bits_intersect(self->allowed, self->wanted, self->open, self->words);
    return judge_failure(self, meets_reservation);
}

static bool block(bl_slurm_planner *planner, const bl_entry *entry)
{
    bl_nodes *self = (bl_nodes *)planner;
    const bl_queue *partition = bl_slurm_partition(self->slurm, entry);
    if (entry->has_reservation) {
        bl_calendar_opening(&self->calendar, bl_nodes_kind_of(self, &entry->shape),
                            self->slurm->now, self->allowed);
        for (size_t word = 0; word < self->words; word++)
            self->open[word] &= ~self->allowed[word];
    } else if (partition->groups.count > 0) {
        bl_nodes_put_groups(self, partition->groups.items, partition->groups.count, self->open,
                            false);
    } else {
        memset(self->open, 0, self->words * sizeof(bl_bits));
    }
    return bl_nodes_count(self, self->open) == 0;
}

bl_slurm_planner *bl_node_planner(bl_slurm *slurm, bl_error *error)
{
    static const bl_slurm_planner_type type = {
        .destroy = destroy,
        .admit = admit,
        .count = count,
        .advance = advance,
        .begin_pass = begin_pass,
        .end_pass = end_pass,
        .start = start,
        .block = block,
        .might_start = bl_nodes_might_start,
        .backfill = bl_nodes_backfill,
    };
    bl_nodes *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    size_t words = bl_bits_words(slurm->site.machine->nodes);
    *self = (bl_nodes){.base = {&type},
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
