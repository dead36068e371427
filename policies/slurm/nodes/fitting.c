#include "policies/slurm/nodes/fitting.h"

#include <glib.h>

#include "policies/slurm/preemption.h"

static const bl_time FIRST_WINDOW = 30 * BL_SECOND;

static bool anything_suspends(const bl_slurm *slurm)
{
    const bl_surroundings *site = &slurm->site;
    bool found = slurm->rules.preempt_mode == BL_PREEMPT_SUSPEND;
    for (size_t i = 0; i < bl_names_count(&site->names->queues); i++)
        found |= site->queues[i].preempt_mode == BL_PREEMPT_SUSPEND;
    for (size_t i = 0; site->accounts && i < site->accounts->qos.count; i++)
        found |= site->accounts->qos.items[i].preempt_mode == BL_PREEMPT_SUSPEND;
    return found && slurm->config->preempt_type != BL_PREEMPT_NONE;
}

bool bl_fitting_init(bl_fitting *self, bl_slurm *slurm, bl_error *error)
{
    *self = (bl_fitting){.slurm = slurm};
    bool ok = bl_occupancy_init(&self->occupancy, &slurm->site, anything_suspends(slurm), error) &&
              bl_selector_init(&self->selector, slurm->site.machine, error);
    self->selector.compares_free_cores = slurm->rules.version <= 2205;
    if (self->occupancy.crowds)
        bl_view_oversubscribe(slurm->view);
    return ok;
}

void bl_fitting_free(bl_fitting *self)
{
    bl_occupancy_free(&self->occupancy);
    bl_selector_free(&self->selector);
    free(self->leavers.items);
}

static bl_selection method_for(const bl_slurm *slurm, const bl_entry *entry)
{
    bool asks_for_switches = entry->batch->submission.wishes->max_leaves > 0;
    if (slurm->rules.least_loaded_first || bl_slurm_partition(slurm, entry)->least_loaded_first)
        return BL_LEAST_LOADED;
    if (slurm->config->pack_serial_at_end && entry->shape.cores == 1)
        return BL_LAST_FIT;
    return slurm->site.machine->switches.count > 0 &&
                   (asks_for_switches || !slurm->rules.topology_is_optional)
               ? BL_BY_TREE
               : BL_BEST_FIT;
}

void bl_fitting_turn_to(bl_fitting *self, const bl_entry *entry, const bl_request *job)
{
    bl_slurm *slurm = self->slurm;
    self->entry = entry;
    self->kind = bl_view_kind(slurm->view, entry->shape.kind);
    self->layout = entry->layout;
    self->method = method_for(slurm, entry);
    const bl_wishes *wishes = entry->batch->submission.wishes;
    if (wishes->max_leaves == 0)
        return;
    bl_time gives_up = bl_slurm_noticed_at(slurm, job) +
                       BL_MIN(wishes->leaves_wait, slurm->config->max_switch_wait * BL_SECOND);
    if (gives_up > slurm->now) {
        self->layout.max_leaves = wishes->max_leaves;
        bl_slurm_expect_change(slurm, gives_up);
    }
}

static bool offer(bl_fitting *self, const bl_bits *allowed, bool if_empty)
{
    bl_selector_begin(&self->selector, self->kind, &self->layout);
    bl_occupancy_offer(&self->occupancy, &self->selector, self->entry->standing.queue, allowed,
                       if_empty);
    return bl_selector_has_enough(&self->selector);
}

static bool offer_shared(bl_fitting *self, const bl_bits *allowed)
{
    if (self->kind->crowding <= 1)
        return false;
    bl_selector_begin(&self->selector, self->kind, &self->layout);
    bl_occupancy_offer_shared(&self->occupancy, &self->selector, self->entry->standing.queue,
                              allowed);
    return bl_selector_has_enough(&self->selector);
}

/* The engine lets in whatever fits the first nodes, so that must do when a heuristic fails. */
static bool choose(bl_fitting *self, bl_selection method)
{
    return bl_select(&self->selector, method) ||
           (method != BL_BY_TREE && bl_select(&self->selector, BL_FIRST_FIT));
}

/* A job shares cores only if it does not fit on idle ones. */
static bool fits_by(bl_fitting *self, const bl_bits *allowed, bl_selection method)
{
    return (offer(self, allowed, false) && choose(self, method)) ||
           (offer_shared(self, allowed) && choose(self, method));
}

bool bl_might_fit(bl_fitting *self, const bl_bits *allowed)
{
    return offer(self, allowed, false) || offer_shared(self, allowed);
}

bool bl_fits(bl_fitting *self, const bl_bits *allowed)
{
    return fits_by(self, allowed, self->method);
}

bool bl_would_fit_if_empty(bl_fitting *self, const bl_bits *allowed)
{
    int32_t max_leaves = self->layout.max_leaves;
    self->layout.max_leaves = 0;
    bool fits = offer(self, allowed, true) && choose(self, self->method);
    self->layout.max_leaves = max_leaves;
    return fits;
}

static void count(bl_fitting *self, const bl_resident *resident, int sign, bool only_cores)
{
    bl_occupancy_count(&self->occupancy, resident,
                       bl_view_kind(self->slurm->view, resident->job->shape.kind), sign,
                       only_cores);
}

/* Takes some of the victims off their nodes (-1), or puts them back (1). */
static void count_victims(bl_fitting *self, size_t first, size_t end, int sign)
{
    for (size_t i = first; i < end; i++) {
        const bl_resident *victim = self->slurm->victims.items[i];
        count(self, victim, sign, victim->preempt_mode == BL_PREEMPT_SUSPEND);
    }
}

static bool find_candidates(bl_fitting *self, const bl_bits *allowed)
{
    bl_resident_list *victims = &self->slurm->victims;
    bl_slurm_find_candidates(self->slurm, self->entry);
    size_t kept = 0;
    for (size_t i = 0; i < victims->count; i++)
        if (bl_resident_meets(victims->items[i], allowed))
            victims->items[kept++] = victims->items[i];
    victims->count = kept;
    return kept > 0;
}

static int32_t chosen_nodes_of(const bl_fitting *self, const bl_resident *resident)
{
    const bl_parcels *chosen = &self->selector.chosen;
    int32_t common = 0;
    for (size_t c = 0, r = 0; c < chosen->count && r < resident->parcel_count;) {
        const bl_parcel *a = &chosen->items[c], *b = &resident->parcels[r];
        int32_t a_end = a->node + a->count, b_end = b->node + b->count;
        common += BL_MAX(BL_MIN(a_end, b_end) - BL_MAX(a->node, b->node), 0);
        c += a_end <= b_end;
        r += b_end <= a_end;
    }
    return common;
}

/* How many of the victims must go, in their order, for the job to fit; 0 if all are too few. */
static size_t count_needed(bl_fitting *self, const bl_bits *allowed)
{
    size_t gone = 0;
    bool fits = false;
    for (; !fits && gone < self->slurm->victims.count; gone++) {
        count_victims(self, gone, gone + 1, -1);
        fits = bl_fits(self, allowed);
    }
    count_victims(self, 0, gone, 1);
    return fits ? gone : 0;
}

static int higher_rank_first(const void *left, const void *right, void *unused)
{
    (void)unused;
    return BL_COMPARE((*(bl_resident *const *)right)->rank, (*(bl_resident *const *)left)->rank);
}

/* The victim that made the job fit goes first. Unless the order is strict, those that were on most
 * of the chosen nodes follow it. The sort is stable. */
static void reorder(bl_fitting *self, size_t needed)
{
    bl_resident_list *victims = &self->slurm->victims;
    for (size_t i = 0; i < victims->count; i++)
        victims->items[i]->rank = i + 1 == needed ? INT32_MAX
                                  : i < needed && !self->slurm->rules.strict_order
                                      ? chosen_nodes_of(self, victims->items[i])
                                      : 0;
    g_qsort_with_data(victims->items, (gint)victims->count, sizeof(bl_resident *),
                      higher_rank_first, NULL);
}

bool bl_might_fit_by_preempting(bl_fitting *self, const bl_bits *allowed)
{
    if (!find_candidates(self, allowed))
        return false;
    count_victims(self, 0, self->slurm->victims.count, -1);
    bool has_hope = bl_might_fit(self, allowed);
    count_victims(self, 0, self->slurm->victims.count, 1);
    return has_hope;
}

bool bl_fits_by_preempting(bl_fitting *self, const bl_bits *allowed)
{
    bl_resident_list *victims = &self->slurm->victims;
    size_t needed = bl_might_fit_by_preempting(self, allowed) ? count_needed(self, allowed) : 0;
    for (int64_t round = 0; needed > 0 && round <= self->slurm->rules.reorder_count &&
                            round + 1 < (int64_t)victims->count;
         round++) {
        reorder(self, needed);
        needed = count_needed(self, allowed);
    }
    victims->count = 0;
    for (size_t i = 0; i < needed; i++)
        if (chosen_nodes_of(self, victims->items[i]) > 0)
            victims->items[victims->count++] = victims->items[i];
    return victims->count > 0;
}

/* Lists the residents on the allowed nodes by their ends, but for victims that would be killed. */
static bool list_leavers(bl_fitting *self, const bl_bits *allowed)
{
    bl_slurm *slurm = self->slurm;
    const bl_resident_list *all = &slurm->residents.all;
    if (!bl_slurm_check(slurm, bl_vec_reserve(&self->leavers, all->count, &slurm->error)))
        return false;
    self->leavers.count = 0;
    bl_leaver *last = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const bl_resident *resident = all->items[i];
        if (resident->is_candidate && resident->preempt_mode != BL_PREEMPT_SUSPEND)
            continue;
        if (last && last->next_end == BL_NEVER)
            last->next_end = resident->end;
        if (bl_resident_meets(resident, allowed))
            *(last = &self->leavers.items[self->leavers.count++]) = (bl_leaver){resident, BL_NEVER};
    }
    if (last)
        last->next_end = BL_NEVER;
    return true;
}

static bl_time widened(const bl_slurm *slurm, bl_time window)
{
    bl_time step = slurm->config->bf_window_linear * BL_SECOND;
    return step > 0 ? window + step : 2 * window;
}

/* A victim that would be suspended has given up its cores already. */
static void count_leaver(bl_fitting *self, const bl_resident *resident, int sign)
{
    count(self, resident, sign, false);
    if (resident->is_candidate)
        count(self, resident, -sign, true);
}

/* Takes leavers off in batches until the job fits, and then puts them back. Before 20.02, each
 * window began with its batch's first job. */
static bl_time fit_after_ends(bl_fitting *self, const bl_bits *allowed)
{
    const bl_slurm *slurm = self->slurm;
    const bl_leaver *leavers = self->leavers.items;
    bl_selection method = slurm->config->bf_busy_nodes ? BL_BUSY_FIRST : self->method;
    bool is_anchored = slurm->rules.version >= 2002;
    bl_time window = FIRST_WINDOW, origin = 0, start = BL_NEVER;
    size_t gone = 0;
    while (start == BL_NEVER && gone < self->leavers.count) {
        bl_time first_end = leavers[gone].resident->end;
        if (gone == 0 || !is_anchored)
            origin = first_end + (is_anchored ? window - first_end % window : 0);
        do
            count_leaver(self, leavers[gone].resident, -1);
        while (leavers[gone++].next_end <= origin + window);
        const bl_leaver *last = &leavers[gone - 1];
        do
            window = widened(slurm, window);
        while (is_anchored && last->next_end != BL_NEVER && last->next_end > origin + window);
        if (fits_by(self, allowed, method))
            start = last->resident->end > slurm->now ? last->resident->end : slurm->now + BL_SECOND;
    }
    while (gone > 0)
        count_leaver(self, leavers[--gone].resident, 1);
    return start;
}

static void mark_victims(const bl_resident_list *victims, bool is_candidate)
{
    for (size_t i = 0; i < victims->count; i++)
        victims->items[i]->is_candidate = is_candidate;
}

bl_time bl_predict_start(bl_fitting *self, const bl_bits *allowed, bool may_wait)
{
    bl_slurm *slurm = self->slurm;
    const bl_resident_list *victims = &slurm->victims;
    bl_residents_by_end(&slurm->residents, slurm->view);
    bool preempts = find_candidates(self, allowed);
    count_victims(self, 0, victims->count, -1);
    mark_victims(victims, true);
    bl_time start = preempts && bl_fits(self, allowed)        ? slurm->now
                    : may_wait && list_leavers(self, allowed) ? fit_after_ends(self, allowed)
                                                              : BL_NEVER;
    mark_victims(victims, false);
    count_victims(self, 0, victims->count, 1);
    return start;
}
