#include "sim/power/sleep.h"

#include "base/bits.h"
#include "base/heap.h"
#include "base/throttle.h"

/* Nodes that a rate holds back go in batches so far apart, as Slurm looks at them so often. */
static const bl_time BATCH_INTERVAL = 10 * BL_SECOND;

/* Consecutive nodes of one group that have one rule. */
typedef struct zone {
    const bl_power *power;
    bl_sleep_rule rule;
} zone;

/* Times that no longer matter are made 0, so that rows can be joined. */
typedef struct row {
    int32_t count, jobs;
    uint32_t zone;
    bl_time due;    /* when they are to be switched off; BL_NEVER unless they are on and idle */
    bl_time off_at; /* from when they could boot, after their last shutdown */
    bl_time woken;  /* when a job was given them, if they were asleep then */
    bl_time up_at;  /* BL_NEVER while they sleep */
} row;

struct bl_sleep {
    const bl_power_saving *rules;
    int32_t nodes;
    bl_time now;
    BL_VEC(zone) zones;
    row *rows; /* at the first node of each */
    bl_bits *firsts;
    bl_heap timers; /* each has a `due`, and in its tie the nodes that had it */

    bl_bits *overdue; /* their time has come, but they are spares or must wait their turn */
    int32_t overdue_count;
    bl_time retry; /* when some of those may go; BL_NEVER if only a change could let them */

    int32_t idle_count;  /* of those that are on */
    int32_t *on_standby; /* how many are on, by a rule's `standby` */
    bl_throttle boots, shutdowns;
    bl_switchings *record;
};

bl_sleep_rule bl_sleep_rule_of(const bl_machine *machine, int32_t node)
{
    const bl_power_saving *rules = &machine->power_saving;
    const bl_node_group *group = bl_machine_group_of(machine, node);
    int32_t place = node - group->first;
    if (rules->of_host.count == 0 || group->host_count == 0)
        return rules->usual;
    bl_sleep_rule rule =
        rules->of_host.items[group->first_host + (bl_name)BL_MIN(place, group->host_count - 1)];
    if (place >= group->host_count) {
        rule.is_exempt = false;
        rule.standby = 0;
    }
    return rule;
}

static const zone *zone_of(const bl_sleep *self, const row *nodes)
{
    return &self->zones.items[nodes->zone];
}

/* Makes `node` the first of a row, unless it is past the last. */
static void split_at(bl_sleep *self, int32_t node)
{
    if (node == self->nodes || bl_bits_has(self->firsts, node))
        return;
    int32_t first = bl_bits_last_up_to(self->firsts, node);
    self->rows[node] = self->rows[first];
    self->rows[node].count -= node - first;
    self->rows[first].count = node - first;
    bl_bits_put(self->firsts, node, true);
}

static void forget_the_past(row *nodes, bl_time now)
{
    if (nodes->woken == now && nodes->up_at != BL_NEVER)
        return;
    nodes->woken = -1;
    nodes->off_at = nodes->off_at > now ? nodes->off_at : 0;
    nodes->up_at = nodes->up_at > now ? nodes->up_at : 0;
}

/* Joins the rows that are alike, from the one before `from` to the one that begins at `until`. */
static void join_rows(bl_sleep *self, int32_t from, int32_t until)
{
    int32_t first = bl_bits_last_up_to(self->firsts, BL_MAX(from - 1, 0));
    row *left = &self->rows[first];
    forget_the_past(left, self->now);
    for (int32_t next = first + left->count; next <= until && next < self->nodes;) {
        row *right = &self->rows[next];
        forget_the_past(right, self->now);
        if (left->jobs == right->jobs && left->zone == right->zone && left->due == right->due &&
            left->off_at == right->off_at && left->woken == right->woken &&
            left->up_at == right->up_at) {
            left->count += right->count;
            bl_bits_put(self->firsts, next, false);
        } else {
            left = right;
        }
        next += right->count;
    }
}

static bool fall_idle(bl_sleep *self, int32_t first, bl_error *error)
{
    row *nodes = &self->rows[first];
    bl_time idle = bl_sleep_idle_time(zone_of(self, nodes)->rule);
    self->idle_count += nodes->count;
    if (idle == BL_NEVER)
        return true;
    nodes->due = BL_MAX(self->now, nodes->up_at) + idle;
    uint64_t range = (uint64_t)first << 32 | (uint64_t)nodes->count;
    return bl_heap_push(&self->timers, (bl_heap_entry){nodes->due, range, NULL}, error);
}

static void mark_overdue(bl_sleep *self, int32_t first, int32_t count, bool is_overdue)
{
    if (bl_bits_has(self->overdue, first) == is_overdue)
        return;
    bl_bits_put_range(self->overdue, first, count, is_overdue);
    self->overdue_count += is_overdue ? count : -count;
}

/* A timer is not removed when its nodes are taken, so it counts only for those that still have it.
 */
static void ring(bl_sleep *self, bl_heap_entry timer)
{
    int32_t node = (int32_t)(timer.tie >> 32), end = node + (int32_t)(timer.tie & UINT32_MAX);
    for (node = bl_bits_last_up_to(self->firsts, node); node < end; node += self->rows[node].count)
        if (self->rows[node].due == timer.key)
            mark_overdue(self, node, self->rows[node].count, true);
}

/* How many of the row could go without leaving too few on. */
static int32_t count_dispensable(const bl_sleep *self, const row *nodes)
{
    uint32_t standby = zone_of(self, nodes)->rule.standby;
    int32_t count = BL_MIN(nodes->count, self->idle_count - self->rules->spares);
    return standby
               ? BL_MIN(count, self->on_standby[standby] - self->rules->standbys.items[standby - 1])
               : count;
}

static bool shut_down(bl_sleep *self, int32_t first, bl_time time, bl_error *error)
{
    row *nodes = &self->rows[first];
    const zone *home = zone_of(self, nodes);
    mark_overdue(self, first, nodes->count, false);
    self->idle_count -= nodes->count;
    self->on_standby[home->rule.standby] -= nodes->count;
    nodes->due = nodes->up_at = BL_NEVER;
    nodes->off_at = time + BL_MAX(home->power->shutdown_time, home->rule.least_away);
    return bl_vec_push(self->record, ((bl_switching){time, first, nodes->count, false}), error);
}

/* The highest numbers go first, so the lowest are those that are kept. */
static bool shut_down_overdue(bl_sleep *self, bl_time time, bl_error *error)
{
    self->retry = BL_NEVER;
    for (int32_t below = self->nodes, unseen = self->overdue_count;
         unseen > 0 && self->idle_count > self->rules->spares;) {
        below = bl_bits_last_up_to(self->firsts, bl_bits_last_up_to(self->overdue, below - 1));
        int32_t count = self->rows[below].count,
                wanted = count_dispensable(self, &self->rows[below]);
        unseen -= count;
        if (wanted <= 0)
            continue;
        int32_t allowed = bl_throttle_take(&self->shutdowns, time, wanted);
        split_at(self, below + count - allowed);
        if (allowed > 0 && !shut_down(self, below + count - allowed, time, error))
            return false;
        if (allowed < wanted) {
            self->retry = time + BATCH_INTERVAL;
            break;
        }
    }
    return true;
}

bool bl_sleep_advance(bl_sleep *self, bl_time now, bl_error *error)
{
    const bl_heap *timers = &self->timers;
    for (;;) {
        bl_time time = BL_MIN(self->retry, timers->count ? timers->items[0].key : BL_NEVER);
        if (time >= now)
            break;
        while (timers->count > 0 && timers->items[0].key == time)
            ring(self, bl_heap_pop(&self->timers));
        if (!shut_down_overdue(self, time, error))
            return false;
    }
    self->now = BL_MAX(self->now, now);
    return true;
}

/* More nodes are on or idle than were, so some that were kept may no longer be needed. */
static void reconsider_overdue(bl_sleep *self)
{
    if (self->overdue_count > 0 && self->retry == BL_NEVER)
        self->retry = self->now;
}

/* Wakes as many of a sleeping row as may boot together, which become a row of their own. */
static bool wake_batch(bl_sleep *self, int32_t first, bl_error *error)
{
    row *nodes = &self->rows[first];
    const zone *home = zone_of(self, nodes);
    bl_time time = BL_MAX(self->now, self->boots.asked);
    int32_t allowed;
    while ((allowed = bl_throttle_take(&self->boots, time, nodes->count)) == 0)
        time += BATCH_INTERVAL;
    split_at(self, first + allowed);
    time = BL_MAX(time, nodes->off_at);
    nodes->woken = self->now;
    nodes->up_at = time + home->power->boot_time;
    self->on_standby[home->rule.standby] += allowed;
    reconsider_overdue(self);
    return bl_vec_push(self->record, ((bl_switching){time, first, allowed, true}), error);
}

static bool take_row(bl_sleep *self, int32_t first, bl_error *error)
{
    row *nodes = &self->rows[first];
    if (nodes->up_at == BL_NEVER) {
        if (!wake_batch(self, first, error))
            return false;
    } else if (nodes->jobs == 0) {
        mark_overdue(self, first, nodes->count, false);
        self->idle_count -= nodes->count;
        nodes->due = BL_NEVER;
    }
    nodes->jobs++;
    return true;
}

bool bl_sleep_take(bl_sleep *self, const bl_parcels *parcels, bl_time *ready, bl_error *error)
{
    *ready = self->now;
    BL_EACH_PARCEL (parcel, *parcels) {
        int32_t end = parcel->node + parcel->count;
        split_at(self, parcel->node);
        split_at(self, end);
        for (int32_t node = parcel->node; node < end; node += self->rows[node].count) {
            if (!take_row(self, node, error))
                return false;
            *ready = BL_MAX(*ready, self->rows[node].up_at);
        }
        join_rows(self, parcel->node, end);
    }
    return true;
}

bool bl_sleep_leave(bl_sleep *self, const bl_parcels *parcels, bl_error *error)
{
    BL_EACH_PARCEL (parcel, *parcels) {
        int32_t end = parcel->node + parcel->count;
        split_at(self, parcel->node);
        split_at(self, end);
        for (int32_t node = parcel->node; node < end; node += self->rows[node].count)
            if (--self->rows[node].jobs == 0 && !fall_idle(self, node, error))
                return false;
        join_rows(self, parcel->node, end);
    }
    reconsider_overdue(self);
    return true;
}

bl_node_state bl_sleep_state(const bl_sleep *self, int32_t node, int32_t *count)
{
    int32_t first = bl_bits_last_up_to(self->firsts, node);
    const row *nodes = &self->rows[first];
    *count = BL_MIN(*count, first + nodes->count - node);
    if (nodes->up_at == BL_NEVER || nodes->woken == self->now)
        return nodes->off_at > self->now ? BL_NODE_LEAVING : BL_NODE_OFF;
    return nodes->up_at > self->now ? BL_NODE_BOOTING : BL_NODE_UP;
}

bool bl_sleep_all_up(const bl_sleep *self, const bl_parcels *parcels)
{
    BL_EACH_PARCEL (parcel, *parcels)
        for (int32_t node = parcel->node, end = node + parcel->count, count; node < end;
             node += count) {
            count = end - node;
            if (bl_sleep_state(self, node, &count) != BL_NODE_UP)
                return false;
        }
    return true;
}

static bool are_equal(bl_sleep_rule a, bl_sleep_rule b)
{
    return a.idle == b.idle && a.least_away == b.least_away && a.is_exempt == b.is_exempt &&
           a.standby == b.standby;
}

static bool add_zones(bl_sleep *self, const bl_machine *machine, const bl_node_group *group,
                      bl_error *error)
{
    for (int32_t first = group->first, end = first + group->count, next; first < end;
         first = next) {
        zone added = {&group->power, bl_sleep_rule_of(machine, first)};
        next = self->rules->of_host.count > 0 ? first + 1 : end;
        while (next < end && are_equal(bl_sleep_rule_of(machine, next), added.rule))
            next++;
        self->rows[first] =
            (row){next - first, .zone = (uint32_t)self->zones.count, .due = BL_NEVER, .woken = -1};
        bl_bits_put(self->firsts, first, true);
        self->on_standby[added.rule.standby] += next - first;
        if (!bl_vec_push(&self->zones, added, error) || !fall_idle(self, first, error))
            return false;
    }
    return true;
}

bl_sleep *bl_sleep_create(const bl_machine *machine, bl_time origin, bl_switchings *record,
                          bl_error *error)
{
    bl_sleep *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    const bl_power_saving *rules = &machine->power_saving;
    size_t words = bl_bits_words(machine->nodes);
    *self = (bl_sleep){
        .rules = rules,
        .nodes = machine->nodes,
        .now = origin,
        .retry = BL_NEVER,
        .boots = {.per_minute = rules->boots_per_minute, .interval = BATCH_INTERVAL},
        .shutdowns = {.per_minute = rules->shutdowns_per_minute, .interval = BATCH_INTERVAL},
        .record = record};
    bool ok = (self->rows = bl_alloc((size_t)machine->nodes, sizeof(row), error)) &&
              (self->firsts = bl_alloc(words, sizeof(bl_bits), error)) &&
              (self->overdue = bl_alloc(words, sizeof(bl_bits), error)) &&
              (self->on_standby = bl_alloc(rules->standbys.count + 1, sizeof(int32_t), error));
    for (size_t g = 0; ok && g < machine->groups.count; g++)
        ok = add_zones(self, machine, &machine->groups.items[g], error);
    if (ok)
        return self;
    bl_sleep_destroy(self);
    return NULL;
}

bool bl_sleep_copy(bl_sleep *to, const bl_sleep *from, bl_error *error)
{
    if (!bl_vec_reserve(&to->timers, from->timers.count, error))
        return false;
    for (to->timers.count = 0; to->timers.count < from->timers.count; to->timers.count++)
        to->timers.items[to->timers.count] = from->timers.items[to->timers.count];
    for (int32_t node = 0; node < from->nodes; node += from->rows[node].count)
        to->rows[node] = from->rows[node];
    memcpy(to->firsts, from->firsts, bl_bits_words(from->nodes) * sizeof(bl_bits));
    memcpy(to->overdue, from->overdue, bl_bits_words(from->nodes) * sizeof(bl_bits));
    memcpy(to->on_standby, from->on_standby, (from->rules->standbys.count + 1) * sizeof(int32_t));
    to->now = from->now;
    to->overdue_count = from->overdue_count;
    to->retry = from->retry;
    to->idle_count = from->idle_count;
    to->boots = from->boots;
    to->shutdowns = from->shutdowns;
    return true;
}

void bl_sleep_destroy(bl_sleep *self)
{
    if (!self)
        return;
    free(self->zones.items);
    free(self->rows);
    free(self->firsts);
    free(self->timers.items);
    free(self->overdue);
    free(self->on_standby);
    free(self);
}
