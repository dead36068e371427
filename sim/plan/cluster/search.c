/* A search first tries the present, by walking each group's tree from left to right. If the job
 * does not fit now, it sweeps forward in time.
 *
 * The sweep keeps a heap of the times at which some branch of a tree might begin to offer
 * something, and a running total of the pieces that nodes offer. At each such time it opens those
 * branches, down to single nodes, and adds what they offer. Only when the total reaches the job's
 * pieces does it try to place the job. Branches that stay busy are never opened, so the cost
 * follows the nodes that come free before the job's start, and not the size of the machine.
 *
 * A wide job among other reservations needs so many of the banks that keeping the trees up to date
 * would cost more than they spare. Its search is "broad", and does the same bank by bank. */
#include "sim/plan/cluster/search.h"

#include "sim/plan/cluster/banks.h"
#include "sim/plan/cluster/draft.h"
#include "sim/plan/cluster/pairing.h"
#include "sim/plan/cluster/unheld.h"
#include "sim/select/chooser.h"

typedef struct search {
    bl_cluster *cluster;
    const bl_request *job;
    const bl_kind *kind;
    bl_layout layout; /* only if the kind selects */
    bl_time from;     /* the first start to try after the present */
    bl_time latest;
    bool may_be_barred;
    bool is_broad;
    size_t in_draft; /* see bl_draft_narrow */
    bl_split split;
    const bl_node_state *only_in; /* if not NULL, nodes in other states are passed over */
    int64_t offered; /* the sum of the nodes' offers; too high if some have since fallen */
} search;

static void aim_at(const search *self, bl_cluster_group *group)
{
    bl_resources need = bl_cluster_need(group, self->kind, &self->split.least);
    bl_node_tree_aim(&group->tree, &need, self->job->planned, &group->probe);
}

/* If the node is barred to the job at `start`, a time before which it stays so; else 0. */
static bl_time barred_until(const search *self, int32_t node, bl_time start)
{
    const bl_cluster_node *state = &self->cluster->nodes[node];
    bl_time end = start + self->job->planned;
    for (size_t i = 0; i < state->reserved_for_others.count; i++) {
        const bl_outage *reservation = state->reserved_for_others.items[i];
        if (reservation->start < end && start < reservation->end &&
            !bl_outage_admits(reservation, &self->kind->claimant))
            return reservation->end;
    }
    for (size_t i = 0; i + self->cluster->ignored_extras < self->kind->on_nodes.count; i++) {
        bl_extra need = self->kind->on_nodes.items[i];
        bl_time free_at = bl_steps_earliest(
            bl_cluster_extra_steps(self->cluster, need.resource, node),
            &(bl_resources){.cores = need.amount}, start, BL_NEVER, self->job->planned);
        if (free_at > start)
            return free_at;
    }
    return state->neighbours.count > 0
               ? bl_pairing_barred_until(self->cluster, self->job, node, start)
               : 0;
}

static bool is_of_use(const search *self, int32_t node, const bl_resources *available)
{
    const bl_cluster *cluster = self->cluster;
    return bl_resources_cover(available, &self->split.least) &&
           !(self->kind->exclusive &&
             available->cores < cluster->groups[cluster->nodes[node].group].capacity.cores);
}

static bl_resources available_on(const search *self, int32_t node, bl_time start)
{
    bl_resources available =
        bl_steps_least(&self->cluster->steps[node], start, start + self->job->planned);
    return is_of_use(self, node, &available) &&
                   !(self->may_be_barred && barred_until(self, node, start))
               ? available
               : (bl_resources){0};
}

/* Without a selector the job takes what it can at once, so that the walk can stop early. */
static void take_offer(search *self, size_t place, bl_parcel offer)
{
    if (self->kind->selects) {
        bl_selector_offer(&self->cluster->selector, place, offer.node, offer.count, &offer.amount);
        if (self->cluster->kinds->chooser)
            bl_chooser_note(self->cluster->kinds->chooser, &offer);
        return;
    }
    while (offer.count > 0 && self->split.placed < self->split.pieces) {
        bl_parcel taken = bl_split_take(&self->split, &offer);
        if (taken.count == 0)
            break;
        bl_cluster_add_found(self->cluster, taken);
        offer.node += taken.count;
        offer.count -= taken.count;
    }
}

/* Hears of a bank that may have room, and returns true once the job is whole. */
static bool consider_bank(search *self, size_t place, int32_t leader, bl_time start)
{
    bl_cluster *cluster = self->cluster;
    bl_resources available = available_on(self, leader, start);
    bl_time end = start + self->job->planned;
    for (int32_t node = leader, after = leader + cluster->nodes[leader].led;
         available.cores > 0 && node < after;) {
        bl_parcel offer = {node, after - node, available};
        bool is_wanted = !self->only_in || bl_sleep_state(cluster->kinds->sleep, node,
                                                          &offer.count) == *self->only_in;
        if (bl_draft_is_before(cluster, end))
            bl_draft_narrow(cluster, &self->in_draft, leader, end, &offer);
        if (is_wanted && is_of_use(self, leader, &offer.amount))
            take_offer(self, place, offer);
        node += offer.count;
    }
    return self->split.placed == self->split.pieces;
}

static bool take_selected(bl_cluster *cluster, const bl_request *job, bl_time start)
{
    const bl_kinds *kinds = cluster->kinds;
    if (!(kinds->chooser ? bl_chooser_select(kinds->chooser, &cluster->selector, job, start)
                         : bl_select_surely(&cluster->selector, kinds->setup->selection)))
        return false;
    if (!kinds->chooser && start == cluster->plan.now)
        bl_selector_prefer_awake(&cluster->selector, kinds->setup->selection, kinds->sleep);
    BL_EACH_PARCEL (parcel, cluster->selector.chosen)
        bl_cluster_add_found(cluster, *parcel);
    return true;
}

/* Walks one group's nodes in order, and returns true once the job is whole. */
static bool place_in_group(search *self, size_t place, bl_time start)
{
    bl_cluster *cluster = self->cluster;
    const bl_cluster_group *group = &cluster->groups[self->kind->groups.items[place]];
    const bl_node_tree *tree = &group->tree;
    const bl_probe *probe = &group->probe;
    bool is_now = start == cluster->plan.now;
    size_t branch = 1;
    if (bl_draft_is_before(cluster, start + self->job->planned)) {
        int32_t first = bl_draft_first_spared(cluster, self->kind->groups.items[place]);
        if (first >= group->first + (int32_t)tree->count)
            return false;
        if (first > group->first)
            branch = tree->leaves + (size_t)(bl_bank_leader(cluster, first) - group->first);
    }
    for (;;) {
        bool promising =
            is_now ? bl_node_tree_may_fit_now(tree, branch, probe, start + self->job->planned)
                   : bl_node_tree_not_before(tree, branch, probe) <= start;
        if (promising && branch < tree->leaves) {
            branch *= 2;
            continue;
        }
        if (promising &&
            consider_bank(self, place, group->first + (int32_t)(branch - tree->leaves), start))
            return true;
        /* On to the next branch to the right, at the highest level that has one. */
        branch = (branch + 1) >> __builtin_ctzll(branch + 1);
        if (branch == 1)
            return false;
    }
}

/* The same without the tree, for a job that will need many of the banks. */
static bool place_bank_by_bank(search *self, size_t place, bl_time start)
{
    const bl_cluster_group *group = &self->cluster->groups[self->kind->groups.items[place]];
    BL_EACH_BANK (leader, self->cluster, group->first, (int32_t)group->tree.count)
        if (consider_bank(self, place, leader, start))
            return true;
    return false;
}

typedef bool group_walk(search *self, size_t place, bl_time start);

static group_walk *walk_for(const search *self)
{
    return self->is_broad ? place_bank_by_bank : place_in_group;
}

static bool walk_groups(search *self, bl_time start, group_walk *walk)
{
    bl_cluster *cluster = self->cluster;
    self->in_draft = 0;
    for (size_t i = 0; i < self->kind->groups.count; i++) {
        bl_cluster_group *group = &cluster->groups[self->kind->groups.items[i]];
        if (group->excluded || !bl_resources_cover(&group->capacity, &self->split.least))
            continue;
        if (start == cluster->plan.now && walk == place_in_group) {
            bl_node_tree_update_present(&group->tree, start);
            aim_at(self, group);
        }
        if (walk(self, i, start))
            return true;
    }
    return false;
}

static bool place(search *self, bl_time start, group_walk *walk)
{
    bl_cluster *cluster = self->cluster;
    cluster->found.count = 0;
    if (self->kind->selects)
        bl_selector_begin(&cluster->selector, self->kind, &self->layout);
    else if (self->split.placed > 0)
        bl_split_init(&self->split, &self->job->shape);
    return walk_groups(self, start, walk) ||
           (self->kind->selects && take_selected(cluster, self->job, start));
}

/* For a job that has just been placed now, without a selector. Where its pieces are unequal,
 * another order of nodes may not do, and then it keeps the first. */
static void place_on_wakeful_nodes(search *self)
{
    bl_cluster *cluster = self->cluster;
    cluster->found.count = 0;
    bl_split_init(&self->split, &self->job->shape);
    bool is_whole = false;
    for (bl_node_state state = BL_NODE_UP; !is_whole && state < BL_NODE_STATES; state++) {
        self->only_in = &state;
        is_whole = walk_groups(self, cluster->plan.now, walk_for(self));
    }
    self->only_in = NULL;
    if (is_whole)
        bl_sort(cluster->found.items, cluster->found.count, sizeof(bl_parcel), bl_parcels_by_node);
    else
        place(self, cluster->plan.now, walk_for(self));
}

/* Notes for the sweep that the branch might begin to offer something at `time`. */
static void expect(search *self, bl_time time, bl_cluster_group *group, size_t branch)
{
    bl_error unused;
    if (time < BL_NEVER &&
        !bl_heap_push(&self->cluster->events, (bl_heap_entry){time, branch, group}, &unused))
        self->cluster->plan.out_of_memory = true;
}

/* Brings a node's offer up to date, and expects the next time at which it might be higher. */
static void visit_node(search *self, int32_t node, bl_time time, bool only_if_changed)
{
    bl_cluster *cluster = self->cluster;
    bl_cluster_node *state = &cluster->nodes[node];
    bl_cluster_group *group = &cluster->groups[state->group];
    bl_resources available = available_on(self, node, time);
    int32_t offer = bl_split_offer(&self->split, &available), before = BL_MAX(state->offer, 0);
    if (only_if_changed && offer == before)
        return;
    if (state->offer == 0 && offer > 0)
        cluster->offering.items[cluster->offering.count++] = node;
    self->offered += (int64_t)(offer - before) * state->led;
    /* -1 marks a node that is on the list but offers nothing any more. */
    state->offer = offer > 0 ? offer : -(state->offer != 0);

    bl_time next;
    if (offer == 0) {
        bl_time barred = barred_until(self, node, time);
        next = bl_steps_earliest(&cluster->steps[node], &group->probe.need,
                                 BL_MAX(barred, time + 1), self->latest, self->job->planned);
    } else {
        bool at_most = self->split.size_count == 1 || available.cores == group->capacity.cores;
        next = at_most ? BL_NEVER : bl_steps_next_rise(&cluster->steps[node], time);
    }
    expect(self, next, group, group->tree.leaves + (size_t)(node - group->first));
}

/* Visits the branch's nodes that might offer something by `time`, and expects the others later. */
static void visit_branch(search *self, bl_cluster_group *group, size_t branch, bl_time time)
{
    bl_time not_before =
        self->is_broad ? time : bl_node_tree_not_before(&group->tree, branch, &group->probe);
    if (not_before > time) {
        expect(self, not_before, group, branch);
    } else if (branch >= group->tree.leaves) {
        visit_node(self, group->first + (int32_t)(branch - group->tree.leaves), time, false);
    } else {
        visit_branch(self, group, 2 * branch, time);
        visit_branch(self, group, 2 * branch + 1, time);
    }
}

/* A job of one piece needs no sweep: its start is the best that any one node can do. */
typedef struct best_node {
    bl_time start;
    int32_t node;
} best_node;

static void consider_node(search *self, const bl_cluster_group *group, int32_t node,
                          best_node *best)
{
    bl_time start = 0;
    for (bl_time from = self->from; from != 0; from = barred_until(self, node, start)) {
        start = bl_steps_earliest(&self->cluster->steps[node], &group->probe.need, from,
                                  best->start, self->job->planned);
        if (start == BL_NEVER || (start == best->start && node > best->node))
            return;
    }
    *best = (best_node){start, node};
}

static void find_best_node(search *self, const bl_cluster_group *group, size_t branch,
                           best_node *best)
{
    const bl_node_tree *tree = &group->tree;
    if (branch >= tree->leaves) {
        consider_node(self, group, group->first + (int32_t)(branch - tree->leaves), best);
        return;
    }
    const bl_time not_before[] = {bl_node_tree_not_before(tree, 2 * branch, &group->probe),
                                  bl_node_tree_not_before(tree, 2 * branch + 1, &group->probe)};
    size_t first = not_before[1] < not_before[0];
    if (not_before[first] <= best->start)
        find_best_node(self, group, 2 * branch + first, best);
    if (not_before[!first] <= best->start)
        find_best_node(self, group, 2 * branch + !first, best);
}

/* Whether the group is of any use; if so, it is made ready for questions about the future. */
static bool look_ahead(const search *self, bl_cluster_group *group)
{
    if (!bl_resources_cover(&group->capacity, &self->split.least))
        return false;
    bl_node_tree_update_future(&group->tree, self->cluster->plan.now);
    aim_at(self, group);
    return true;
}

static bl_time search_one_node(search *self)
{
    bl_cluster *cluster = self->cluster;
    best_node best = {BL_MIN(self->latest, BL_NEVER - 1), INT32_MAX};
    for (size_t i = 0; i < self->kind->groups.count; i++)
        if (look_ahead(self, &cluster->groups[self->kind->groups.items[i]]))
            find_best_node(self, &cluster->groups[self->kind->groups.items[i]], 1, &best);
    cluster->found.items[0] = (bl_parcel){best.node, 1, self->split.total};
    cluster->found.count = 1;
    return best.node == INT32_MAX ? BL_NEVER : best.start;
}

static void visit_banks(search *self, bl_cluster_group *group)
{
    if (!bl_resources_cover(&group->capacity, &self->split.least))
        return;
    aim_at(self, group);
    BL_EACH_BANK (leader, self->cluster, group->first, (int32_t)group->tree.count)
        visit_node(self, leader, self->from, false);
}

static bl_time sweep(search *self)
{
    bl_cluster *cluster = self->cluster;
    for (size_t i = 0; i < self->kind->groups.count; i++) {
        bl_cluster_group *group = &cluster->groups[self->kind->groups.items[i]];
        if (self->is_broad)
            visit_banks(self, group);
        else if (look_ahead(self, group))
            expect(self, self->from, group, 1);
    }
    while (cluster->events.count > 0 && cluster->events.items[0].key <= self->latest) {
        bl_time time = cluster->events.items[0].key;
        while (cluster->events.count > 0 && cluster->events.items[0].key == time) {
            bl_heap_entry event = bl_heap_pop(&cluster->events);
            visit_branch(self, event.item, event.tie, time);
        }
        if (self->offered < self->split.pieces)
            continue;
        if (place(self, time, walk_for(self)))
            return time;
        /* Some offers have run into reservations since they were counted. */
        for (size_t i = 0; i < cluster->offering.count; i++)
            visit_node(self, cluster->offering.items[i], time, true);
    }
    return BL_NEVER;
}

static bool fits_pinned(search *self, const bl_terms *terms, bl_time start)
{
    bl_parcels *found = &self->cluster->found;
    self->split.least = (bl_resources){0};
    found->count = 0;
    BL_EACH_PARCEL (wanted, *terms->pinned) {
        BL_EACH_BANK (leader, self->cluster, wanted->node, wanted->count) {
            bl_resources available = available_on(self, leader, start);
            if (!terms->is_forced && !bl_resources_cover(&available, &wanted->amount))
                return false;
        }
        found->items[found->count++] = *wanted;
    }
    return true;
}

void bl_cluster_split(const bl_cluster *cluster, const bl_shape *shape, bl_split *split,
                      bl_layout *layout)
{
    const bl_kind *kind = bl_cluster_kind(cluster, shape->kind);
    if (!kind->selects) {
        bl_split_init(split, shape);
        return;
    }
    *layout = bl_layout_of(cluster->machine, kind, shape);
    bl_split_init(split, &(bl_shape){.cores = shape->cores});
    split->least = layout->least;
}

static bool fits_now(search *self)
{
    bl_cluster *cluster = self->cluster;
    if (bl_draft_refuses(cluster, self->job))
        return false;
    if (!place(self, cluster->plan.now, walk_for(self))) {
        bl_draft_note_refusal(cluster, self->job, self->split.placed);
        return false;
    }
    const bl_sleep *sleep = cluster->kinds->sleep;
    if (sleep && !self->kind->selects && !bl_sleep_all_up(sleep, &cluster->found))
        place_on_wakeful_nodes(self);
    return true;
}

/* Whether the job is likely to start just when the whole machine has enough cores free. Among other
 * reservations, only one that takes any core is, and it must be wide to be worth a walk over all
 * banks. */
static bool waits_for_cores(const search *self)
{
    enum {
        WIDE_PART = 1024 /* of the machine */
    };

    const bl_cluster *cluster = self->cluster;
    int32_t cores = self->job->shape.cores;
    if (self->split.pieces == 1)
        return false;
    if (cluster->future_placements == 0)
        return cores > cluster->free_cores;
    return cores > cluster->machine->cores / WIDE_PART &&
           bl_cluster_takes_all_cores(cluster, self->job);
}

/* No start from `first` on is possible before this. */
static bl_time once_cores_are_free(const search *self, bl_time first)
{
    const bl_profile *unheld = bl_unheld(self->cluster);
    return unheld ? bl_profile_earliest(unheld, self->job->shape.cores, self->job->planned, first,
                                        self->latest)
                  : first;
}

bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, const bl_terms *terms)
{
    bl_time now = cluster->plan.now, first = BL_MAX(terms->from, now), latest = terms->latest;
    search self; /* the split is large, and is not worth clearing first */
    self.cluster = cluster;
    self.job = job;
    self.kind = bl_cluster_kind(cluster, job->shape.kind);
    self.offered = 0;
    self.is_broad = false;
    self.only_in = NULL;
    bl_cluster_split(cluster, &job->shape, &self.split, &self.layout);
    self.latest = latest;
    self.may_be_barred =
        cluster->closed_until > now || cluster->pairing || self.kind->on_nodes.count > 0;
    cluster->found_least = self.split.least;
    if (latest < first)
        return BL_NEVER;
    if (terms->pinned)
        return fits_pinned(&self, terms, first) ? first : BL_NEVER;
    bool is_counted = latest > now && waits_for_cores(&self);
    if (is_counted && (first = once_cores_are_free(&self, first)) == BL_NEVER)
        return BL_NEVER;
    self.is_broad = is_counted && cluster->future_placements > 0 && !self.kind->selects;
    if (first == now && fits_now(&self))
        return now;
    if (latest == now)
        return BL_NEVER;
    self.from = BL_MAX(first, now + 1);
    if (self.split.pieces == 1 && !self.kind->selects)
        return search_one_node(&self);
    if (is_counted && first > now && !self.kind->selects && place(&self, first, place_bank_by_bank))
        return first;
    bl_time start = sweep(&self);
    while (cluster->offering.count > 0)
        cluster->nodes[cluster->offering.items[--cluster->offering.count]].offer = 0;
    cluster->events.count = 0;
    return start;
}
