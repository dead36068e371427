#include "models/energy/consumption.h"

#include "sim/power/draw.h"
#include "sim/timeline.h"

#define GRAMS_IN_KG 1000

static double product(const bl_series *watts, const bl_series *rate, bl_metering metering)
{
    if (bl_series_is_empty(rate))
        return 0;
    return bl_series_varies(rate)
               ? bl_kwh(bl_series_product(watts, rate, metering.from, metering.until))
               : bl_kwh(bl_series_integral(watts, metering.from, metering.until)) *
                     bl_series_at(rate, metering.from);
}

bl_consumption bl_consumption_of(const bl_series *watts, bl_metering metering)
{
    return (bl_consumption){bl_kwh(bl_series_integral(watts, metering.from, metering.until)),
                            product(watts, metering.price, metering),
                            product(watts, metering.carbon, metering) / GRAMS_IN_KG};
}

static double integral(const bl_series *rate, bl_time from, bl_time until)
{
    return bl_series_is_empty(rate) ? 0 : bl_series_integral(rate, from, until);
}

static bl_consumption of_one_watt(bl_metering metering, bl_time from, bl_time until)
{
    from = BL_MAX(from, metering.from);
    until = BL_MIN(until, metering.until);
    if (from >= until)
        return (bl_consumption){0};
    return (bl_consumption){bl_kwh((double)(until - from)),
                            bl_kwh(integral(metering.price, from, until)),
                            bl_kwh(integral(metering.carbon, from, until)) / GRAMS_IN_KG};
}

/* A node that jobs may share. A stint owes its cores times what `per_core` gains during it. */
typedef struct shared_node {
    int64_t cores;           /* in use */
    bl_time since;           /* when that last changed */
    bl_consumption per_core; /* of its idle power, since it was last empty */
} shared_node;

typedef struct divider {
    const bl_machine *machine;
    const bl_schedule *schedule;
    bl_metering metering;
    bl_consumption *stints;
    shared_node *nodes;
} divider;

static bool leaves_no_room(const divider *self, const bl_parcel *parcel, const bl_node_group *group)
{
    return !self->schedule->oversubscribes &&
           (self->machine->sharing == BL_EXCLUSIVE || parcel->amount.cores >= group->each.cores);
}

/* Gives each stint all but the idle power of nodes that it may share. Returns whether any may. */
static bool add_own_draws(const divider *self)
{
    bool any_shares = false;
    for (size_t i = 0; i < bl_schedule_stint_count(self->schedule); i++) {
        bl_stint stint = bl_schedule_stint(self->schedule, i);
        double watts = bl_stint_draw(self->machine, self->schedule, stint).added;
        bl_parcels parcels = bl_schedule_parcels(self->schedule, stint.placed);
        BL_EACH_PARCEL (parcel, parcels) {
            const bl_node_group *group = bl_machine_group_of(self->machine, parcel->node);
            if (leaves_no_room(self, parcel, group))
                watts += parcel->count * group->power.idle;
            else
                any_shares = true;
        }
        bl_consumption_add(&self->stints[i], of_one_watt(self->metering, stint.start, stint.end),
                           watts);
    }
    return any_shares;
}

static void divide_parcel(const divider *self, const bl_parcel *parcel, double idle,
                          bl_change change)
{
    int32_t cores =
        change.starts ? BL_MAX(parcel->amount.cores, 1) : -BL_MAX(parcel->amount.cores, 1);
    bl_time since = change.time;
    bl_consumption of_watt = {0};
    for (shared_node *node = self->nodes + parcel->node;
         node < self->nodes + parcel->node + parcel->count; node++) {
        if (node->cores == 0) {
            node->per_core = (bl_consumption){0};
        } else {
            if (node->since != since)
                of_watt = of_one_watt(self->metering, since = node->since, change.time);
            bl_consumption_add(&node->per_core, of_watt, idle / (double)node->cores);
        }
        bl_consumption_add(&self->stints[change.stint], node->per_core, -cores);
        node->cores += cores;
        node->since = change.time;
    }
}

static bool divide_idle_power(divider *self, bl_error *error)
{
    bl_timeline timeline = {0};
    self->nodes = bl_alloc((size_t)self->machine->nodes, sizeof *self->nodes, error);
    bool ok = self->nodes && bl_timeline_init(&timeline, self->schedule, error);
    for (size_t i = 0; ok && i < timeline.count; i++) {
        bl_stint stint = bl_schedule_stint(self->schedule, timeline.items[i].stint);
        bl_parcels parcels = bl_schedule_parcels(self->schedule, stint.placed);
        BL_EACH_PARCEL (parcel, parcels) {
            const bl_node_group *group = bl_machine_group_of(self->machine, parcel->node);
            if (!leaves_no_room(self, parcel, group))
                divide_parcel(self, parcel, group->power.idle, timeline.items[i]);
        }
    }
    free(timeline.items);
    free(self->nodes);
    return ok;
}

bl_consumption *bl_consumption_by_stint(const bl_machine *machine, const bl_schedule *schedule,
                                        bl_metering metering, bl_error *error)
{
    divider self = {machine, schedule, metering,
                    .stints =
                        bl_alloc(bl_schedule_stint_count(schedule), sizeof *self.stints, error)};
    if (self.stints && add_own_draws(&self) && !divide_idle_power(&self, error)) {
        free(self.stints);
        return NULL;
    }
    return self.stints;
}

bl_consumption bl_job_consumption(const bl_schedule *schedule, const bl_consumption *stints,
                                  size_t job)
{
    bl_consumption sum = stints[job];
    for (size_t stint = job; (stint = bl_schedule_stint(schedule, stint).previous);)
        bl_consumption_add(&sum, stints[stint], 1);
    return sum;
}
