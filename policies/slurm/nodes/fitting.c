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
              bl_occupancy_init(&self->beyond, &slurm->site, anything_suspends(slurm), error) &&
              bl_vacancies_init(&self->vacancies, slurm->site.machine, error) &&
              bl_selector_init(&self->selector, slurm->site.machine, error);
    self->selector.compares_free_cores = slurm->rules.version <= 2205;
    if (self->occupancy.crowds)
        bl_view_oversubscribe(slurm->view);
    return ok;
}

void bl_fitting_free(bl_fitting *self)
{
    bl_occupancy_free(&self->occupancy);
    bl_occupancy_free(&self->beyond);
    bl_selector_free(&self->selector);
    bl_vacancies_free(&self->vacancies);
    free(self->survivors.items);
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

/* A job shares cores only if it does not fit on idle ones. */
static bool fits_by(bl_fitting *self, const bl_bits *allowed, bl_selection method)
{
    return (offer(self, allowed, false) && bl_select_surely(&self->selector, method)) ||
           (offer_shared(self, allowed) && bl_select_surely(&self->selector, method));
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
    bool fits = offer(self, allowed, true) && bl_select_surely(&self->selector, self->method);
    self->layout.max_leaves = max_leaves;
    return fits;
}

static void count(bl_fitting *self, const bl_resident *resident, int sign, bool only_cores)
{
    bl_occupancy_count(&self->occupancy, resident,
                       bl_view_kind(self->slurm->view, resident->job->shape.kind), sign,
                       only_cores);
}

static void count_beyond(bl_fitting *self, bl_resident *resident, bool outlasts_window)
{
    if (resident->outlasts_window != outlasts_window)
        bl_occupancy_count(&self->beyond, resident,
                           bl_view_kind(self->slurm->view, resident->job->shape.kind),
                           outlasts_window ? 1 : -1, false);
    resident->outlasts_window = outlasts_window;
}

void bl_fitting_count(bl_fitting *self, bl_resident *resident, int sign)
{
    count(self, resident, sign, false);
    count_beyond(self, resident, false);
    self->horizon = 0;
}

bl_time bl_crowded_out_until(bl_fitting *self, const bl_bits *allowed, bl_time horizon)
{
    if (self->horizon != horizon) {
        const bl_resident_list *all =
            bl_residents_by_end(&self->slurm->residents, self->slurm->view);
        self->horizon = horizon;
        self->first_end_beyond = BL_NEVER;
        for (size_t i = all->count; i-- > 0;) {
            count_beyond(self, all->items[i], all->items[i]->end > horizon);
            self->first_end_beyond =
                all->items[i]->end > horizon ? all->items[i]->end : self->first_end_beyond;
        }
    }
    bl_selector_begin(&self->selector, self->kind, &self->layout);
    bl_occupancy_offer(&self->beyond, &self->selector, self->entry->standing.queue, allowed, false);
    return self->kind->crowding > 1 || bl_selector_has_enough(&self->selector)
               ? 0
               : self->first_end_beyond;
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

/* A walk through residents by their ends. */
typedef struct walk {
    const bl_bits *allowed;
    const bl_resident_list *leavers;
    size_t next;        /* those before it have been taken off */
    bool is_quick;      /* it goes by the vacancies; if not, each leaver is taken off in full */
    bl_resources least; /* a node with less free is of no use to the job */
    bl_supply supply;   /* the allowed nodes offer it no more than this */
} walk;

/* The end of the leaver at a place, on whatever node, which is what Slurm looks at; or BL_NEVER. */
static bl_time end_at(const walk *at, size_t place)
{
    return place < at->leavers->count ? at->leavers->items[place]->end : BL_NEVER;
}

/* The first place from `from` on whose leaver is on an allowed node, or their number. */
static size_t next_allowed(const walk *at, size_t from)
{
    while (from < at->leavers->count && !bl_resident_meets(at->leavers->items[from], at->allowed))
        from++;
    return from;
}

/* The last of the batch that begins at `first`. It has the allowed leavers that end by `limit`. If
 * the last to do so is on other nodes, Slurm goes on to one more that is allowed. */
static size_t last_of_batch(const walk *at, size_t first, bl_time limit)
{
    size_t last = first;
    for (size_t beyond = at->leavers->count; last + 1 < beyond;) {
        size_t middle = (last + beyond) / 2;
        if (end_at(at, middle) <= limit)
            last = middle;
        else
            beyond = middle;
    }
    size_t allowed = next_allowed(at, last);
    if (allowed < at->leavers->count)
        return allowed;
    while (!bl_resident_meets(at->leavers->items[last], at->allowed))
        last--;
    return last;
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

static void take_off_until(bl_fitting *self, walk *at, size_t end)
{
    if (at->is_quick) {
        bl_supply gained = bl_vacancies_lend(&self->vacancies, &self->slurm->residents, at->next,
                                             end, at->allowed, at->least, &self->occupancy);
        at->supply.nodes += gained.nodes;
        at->supply.cores += gained.cores;
    } else {
        for (size_t i = at->next; i < end; i++)
            count_leaver(self, at->leavers->items[i], -1);
        at->supply = (bl_supply){INT64_MAX, INT64_MAX};
    }
    at->next = end;
}

static void put_back(bl_fitting *self, const walk *at)
{
    bl_vacancies_take_back(&self->vacancies, &self->occupancy);
    for (size_t i = at->next; !at->is_quick && i-- > 0;)
        count_leaver(self, at->leavers->items[i], 1);
}

static bl_supply supply_offered(const bl_fitting *self)
{
    return (bl_supply){self->selector.offered.nodes, self->selector.offered.cores};
}

static bool fits_by_now(bl_fitting *self, walk *at)
{
    if (at->supply.nodes < self->layout.min_nodes || at->supply.cores < self->layout.cores)
        return false;
    bool fits = fits_by(self, at->allowed,
                        self->slurm->config->bf_busy_nodes ? BL_BUSY_FIRST : self->method);
    at->supply = supply_offered(self);
    return fits;
}

/* Takes leavers off in batches until the job fits. Before 20.02, each window began with its batch's
 * first job. */
static bl_time fit_after_ends(bl_fitting *self, walk *at, bl_time horizon)
{
    const bl_slurm *slurm = self->slurm;
    bool is_anchored = slurm->rules.version >= 2002;
    bl_time window = FIRST_WINDOW, origin = 0;
    for (size_t first; (first = next_allowed(at, at->next)) < at->leavers->count;) {
        if (at->next == 0 || !is_anchored)
            origin = end_at(at, first) + (is_anchored ? window - end_at(at, first) % window : 0);
        size_t last = last_of_batch(at, first, origin + window);
        bl_time last_end = end_at(at, last), next_end = end_at(at, last + 1);
        if (last_end > horizon)
            return last_end;
        take_off_until(self, at, last + 1);
        do
            window = widened(slurm, window);
        while (is_anchored && next_end != BL_NEVER && next_end > origin + window);
        if (fits_by_now(self, at))
            return last_end > slurm->now ? last_end : slurm->now + BL_SECOND;
    }
    return BL_NEVER;
}

static bool list_survivors(bl_fitting *self)
{
    bl_slurm *slurm = self->slurm;
    const bl_resident_list *all = &slurm->residents.all;
    if (!bl_vec_reserve(&self->survivors, all->count, &slurm->error))
        return false;
    self->survivors.count = 0;
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i]->is_candidate || all->items[i]->preempt_mode == BL_PREEMPT_SUSPEND)
            self->survivors.items[self->survivors.count++] = all->items[i];
    return true;
}

/* An observer gets each estimate worked out the plain way. */
static bool vacancies_will_do(const bl_fitting *self)
{
    return self->slurm->victims.count == 0 && !self->occupancy.has_overlaps &&
           self->kind->on_nodes.count == 0 &&
           !self->occupancy.queue_cores[self->entry->standing.queue] &&
           !bl_view_is_checked(self->slurm->view);
}

static bl_resources least_on_any_node(const bl_fitting *self)
{
    bl_resources least = {INT32_MAX, self->layout.least.gpus, INT64_MAX};
    for (size_t i = 0; i < self->kind->groups.count; i++) {
        const bl_node_group *group =
            &self->slurm->site.machine->groups.items[self->kind->groups.items[i]];
        bl_resources here = bl_layout_least_on(&self->layout, &group->each);
        least.cores = BL_MIN(least.cores, here.cores);
        least.memory = BL_MIN(least.memory, here.memory);
    }
    return least;
}

/* The selector must hold the offers of the allowed nodes. */
static bl_time estimate(bl_fitting *self, const bl_bits *allowed, bl_time horizon)
{
    bl_slurm *slurm = self->slurm;
    walk at = {.allowed = allowed,
               .is_quick = vacancies_will_do(self),
               .least = least_on_any_node(self),
               .supply = supply_offered(self)};
    at.leavers = at.is_quick ? &slurm->residents.all : &self->survivors;
    if (!bl_slurm_check(slurm, at.is_quick ? bl_vacancies_follow(&self->vacancies,
                                                                 &slurm->residents, &slurm->error)
                                           : list_survivors(self)))
        return BL_NEVER;
    bl_time start = fit_after_ends(self, &at, horizon);
    put_back(self, &at);
    return start;
}

static void mark_victims(const bl_resident_list *victims, bool is_candidate)
{
    for (size_t i = 0; i < victims->count; i++)
        victims->items[i]->is_candidate = is_candidate;
}

bl_time bl_predict_start(bl_fitting *self, const bl_bits *allowed, bl_time horizon)
{
    bl_slurm *slurm = self->slurm;
    const bl_resident_list *victims = &slurm->victims;
    bl_residents_by_end(&slurm->residents, slurm->view);
    bool preempts = find_candidates(self, allowed);
    count_victims(self, 0, victims->count, -1);
    mark_victims(victims, true);
    bl_time start = BL_NEVER;
    if (preempts && bl_fits(self, allowed))
        start = slurm->now;
    else if (horizon > slurm->now)
        start = estimate(self, allowed, horizon);
    mark_victims(victims, false);
    count_victims(self, 0, victims->count, 1);
    return start;
}
