/* Finding a job's earliest start on a cluster, and the lowest-numbered nodes that are free then. */
#include "sim/plan/cluster/cluster.h"

typedef struct search {
    bl_cluster *cluster;
    const bl_request *job;
    const bl_kind *kind;
    bl_split split;
    int64_t offered; /* the sum of the nodes' offers; too high if some have since fallen */
} search;

/* What a node of the group must have free to take any piece. */
static bl_resources need_in(const bl_cluster_group *group, const bl_kind *kind,
                            const bl_split *split)
{
    bl_resources need = split->least;
    if (kind->exclusive)
        need.cores = group->capacity.cores;
    return need;
}

static void aim_at(const search *self, bl_cluster_group *group)
{
    bl_resources need = need_in(group, self->kind, &self->split);
    group->probe = bl_node_tree_probe(&group->tree, &need, self->job->planned);
}

/* If something other than resources keeps the job off the node, when that ends; else 0. */
static bl_time barred_until(const search *self, int32_t node, bl_time start)
{
    const bl_cluster_node *state = &self->cluster->nodes[node];
    bl_time end = start + self->job->planned;
    for (size_t i = 0; i < state->reserved_for_others.count; i++) {
        const bl_outage *reservation = state->reserved_for_others.items[i];
        if (reservation->start < end && start < reservation->end &&
            !bl_outage_admits(reservation, self->kind->account, self->kind->queue))
            return reservation->end;
    }
    return state->stays.count > 0 ? bl_pairing_barred_until(self->cluster, self->job, node, start)
                                  : 0;
}

static bl_resources available_on(const search *self, int32_t node, bl_time start)
{
    const bl_cluster *cluster = self->cluster;
    bl_resources available =
        bl_steps_least(&cluster->steps[node], start, start + self->job->planned);
    bool shared = available.cores < cluster->groups[cluster->nodes[node].group].capacity.cores;
    bool useless =
        (self->kind->exclusive && shared) || !bl_resources_cover(&available, &self->split.least);
    return useless || barred_until(self, node, start) ? (bl_resources){0} : available;
}

/* Walks one group's nodes in order, and returns true once the job is whole. */
static bool place_in_group(search *self, const bl_cluster_group *group, bl_time start)
{
    bl_cluster *cluster = self->cluster;
    const bl_node_tree *tree = &group->tree;
    const bl_probe probe = group->probe;
    bool is_now = start == cluster->plan.now;
    for (size_t branch = 1;;) {
        bool promising =
            is_now ? bl_node_tree_may_fit_now(tree, branch, &probe, start + self->job->planned)
                   : bl_node_tree_not_before(tree, branch, &probe) <= start;
        if (promising && branch < tree->leaves) {
            branch *= 2;
            continue;
        }
        if (promising) {
            bl_allotment *allotment = &cluster->found.items[cluster->found.count];
            allotment->node = group->first + (int32_t)(branch - tree->leaves);
            bl_resources available = available_on(self, allotment->node, start);
            cluster->found.count += bl_split_take(&self->split, &available, &allotment->amount);
            if (self->split.placed == self->split.pieces)
                return true;
        }
        /* On to the next branch to the right, at the highest level that has one. */
        branch = (branch + 1) >> __builtin_ctzll(branch + 1);
        if (branch == 1)
            return false;
    }
}

static bool place(search *self, bl_time start)
{
    bl_cluster *cluster = self->cluster;
    cluster->found.count = 0;
    if (self->split.placed > 0)
        bl_split_init(&self->split, &self->job->shape);
    for (size_t i = 0; i < self->kind->groups.count; i++) {
        bl_cluster_group *group = &cluster->groups[self->kind->groups.items[i]];
        if (group->withdrawn || !bl_resources_cover(&group->capacity, &self->split.least))
            continue;
        if (start == cluster->plan.now) {
            bl_node_tree_update_present(&group->tree, start);
            aim_at(self, group);
        }
        if (place_in_group(self, group, start))
            return true;
    }
    return false;
}

/* The search for a later start visits, in order of time, the moments at which a branch of a tree
 * might begin to offer something. */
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
    self->offered += offer - before;
    /* -1 marks a node that is on the list but offers nothing any more. */
    state->offer = offer > 0 ? offer : -(state->offer != 0);

    bl_time next;
    if (offer == 0) {
        bl_time barred = barred_until(self, node, time);
        next = bl_steps_earliest(&cluster->steps[node], &group->probe.need,
                                 BL_MAX(barred, time + 1), self->job->planned);
    } else {
        bool at_most = self->split.size_count == 1 || available.cores == group->capacity.cores;
        next = at_most ? BL_NEVER : bl_steps_next_rise(&cluster->steps[node], time);
    }
    expect(self, next, group, group->tree.leaves + (size_t)(node - group->first));
}

/* Visits the branch's nodes that might offer something by `time`, and expects the others later. */
static void visit_branch(search *self, bl_cluster_group *group, size_t branch, bl_time time)
{
    bl_time not_before = bl_node_tree_not_before(&group->tree, branch, &group->probe);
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
    for (bl_time from = self->cluster->plan.now + 1; from != 0;
         from = barred_until(self, node, start)) {
        start = bl_steps_earliest(&self->cluster->steps[node], &group->probe.need, from,
                                  self->job->planned);
        if (start > best->start || (start == best->start && node > best->node) || start == BL_NEVER)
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

static bl_time search_one_node(search *self, bl_time latest)
{
    bl_cluster *cluster = self->cluster;
    best_node best = {BL_MIN(latest, BL_NEVER - 1), INT32_MAX};
    for (size_t i = 0; i < self->kind->groups.count; i++)
        if (look_ahead(self, &cluster->groups[self->kind->groups.items[i]]))
            find_best_node(self, &cluster->groups[self->kind->groups.items[i]], 1, &best);
    cluster->found.items[0] = (bl_allotment){best.node, self->split.total};
    cluster->found.count = 1;
    return best.node == INT32_MAX ? BL_NEVER : best.start;
}

static bl_time sweep(search *self, bl_time latest)
{
    bl_cluster *cluster = self->cluster;
    for (size_t i = 0; i < self->kind->groups.count; i++) {
        bl_cluster_group *group = &cluster->groups[self->kind->groups.items[i]];
        if (look_ahead(self, group))
            expect(self, cluster->plan.now + 1, group, 1);
    }
    while (cluster->events.count > 0 && cluster->events.items[0].key <= latest) {
        bl_time time = cluster->events.items[0].key;
        while (cluster->events.count > 0 && cluster->events.items[0].key == time) {
            bl_heap_entry event = bl_heap_pop(&cluster->events);
            visit_branch(self, event.item, event.tie, time);
        }
        if (self->offered < self->split.pieces)
            continue;
        if (place(self, time))
            return time;
        /* Some offers have run into reservations since they were counted. */
        for (size_t i = 0; i < cluster->offering.count; i++)
            visit_node(self, cluster->offering.items[i], time, true);
    }
    return BL_NEVER;
}

static const bl_kind *kind_of(const bl_cluster *cluster, const bl_request *job)
{
    return &cluster->kinds->kinds.items[job->shape.kind];
}

bl_time bl_cluster_search(bl_cluster *cluster, const bl_request *job, bl_time latest)
{
    search self;
    self.cluster = cluster;
    self.job = job;
    self.kind = kind_of(cluster, job);
    self.offered = 0;
    bl_split_init(&self.split, &job->shape);
    bl_time now = cluster->plan.now;
    if (latest >= now && place(&self, now))
        return now;
    if (latest <= now)
        return BL_NEVER;
    if (self.split.pieces == 1)
        return search_one_node(&self, latest);
    bl_time start = sweep(&self, latest);
    while (cluster->offering.count > 0)
        cluster->nodes[cluster->offering.items[--cluster->offering.count]].offer = 0;
    cluster->events.count = 0;
    return start;
}

bool bl_cluster_node_could_help(const bl_cluster *cluster, int32_t node, const bl_request *job,
                                const bl_split *split, bl_time latest)
{
    const bl_kind *kind = kind_of(cluster, job);
    uint32_t group = cluster->nodes[node].group;
    bool usable = false;
    for (size_t i = 0; i < kind->groups.count && !usable; i++)
        usable = kind->groups.items[i] == group;
    bl_resources need = need_in(&cluster->groups[group], kind, split);
    return usable && bl_steps_earliest(&cluster->steps[node], &need, cluster->plan.now,
                                       job->planned) <= latest;
}

static int64_t empty_offer(const bl_cluster *cluster, const bl_kind *kind, const bl_split *split)
{
    int64_t offered = 0;
    for (size_t i = 0; i < kind->groups.count; i++) {
        const bl_cluster_group *group = &cluster->groups[kind->groups.items[i]];
        offered += (int64_t)group->tree.count * bl_split_offer(split, &group->capacity);
    }
    return offered;
}

bool bl_cluster_can_hold(const bl_cluster *cluster, const bl_request *job)
{
    bl_split split;
    bl_split_init(&split, &job->shape);
    if (!split.one_per_node)
        return empty_offer(cluster, kind_of(cluster, job), &split) >= split.pieces;
    /* A node that can take a larger piece can take any smaller one. */
    int64_t needed = 0;
    for (size_t i = 0; i < split.size_count; i++) {
        needed += split.sizes[i].left;
        split.least = split.sizes[i].size;
        if (empty_offer(cluster, kind_of(cluster, job), &split) < needed)
            return false;
    }
    return true;
}
