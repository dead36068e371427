/* The machine draws the idle power of all its nodes, and each term adds loads to that. */
#include "models/energy/power_trace.h"

#include <math.h>

#include "base/radix.h"
#include "sim/power/draw.h"

typedef struct edge {
    bl_time time;
    double watts;
} edge;

typedef BL_VEC(edge) edges;

/* So many more watts, or fewer, from one time to another. */
static bool add_load(edges *all, bl_time from, bl_time until, double watts, bl_error *error)
{
    return from >= until || watts == 0 ||
           (bl_vec_push(all, ((edge){from, watts}), error) &&
            bl_vec_push(all, ((edge){until, -watts}), error));
}

static bool add_stints(edges *all, const bl_machine *machine, const bl_schedule *schedule,
                       bl_error *error)
{
    for (size_t i = 0; i < bl_schedule_stint_count(schedule); i++) {
        bl_stint stint = bl_schedule_stint(schedule, i);
        if (!add_load(all, stint.start, stint.end, bl_stint_draw(machine, schedule, stint).added,
                      error))
            return false;
    }
    return true;
}

/* A switching leads from one steady draw to the other, by way of a third. */
static bool add_sleep(edges *all, const bl_machine *machine, const bl_schedule *schedule,
                      bl_error *error)
{
    for (size_t i = 0; i < schedule->switchings.count; i++) {
        const bl_switching *each = &schedule->switchings.items[i];
        const bl_power *power = &bl_machine_group_of(machine, each->first)->power;
        double from = each->is_boot ? power->off : power->idle,
               via = each->is_boot ? power->boot : power->shutdown,
               to = each->is_boot ? power->idle : power->off;
        bl_time end = each->time + (each->is_boot ? power->boot_time : power->shutdown_time);
        if (!bl_vec_push(all, ((edge){end, each->count * (to - from)}), error) ||
            !add_load(all, each->time, end, each->count * (via - from), error))
            return false;
    }
    return true;
}

static bool (*const terms[])(edges *all, const bl_machine *machine, const bl_schedule *schedule,
                             bl_error *error) = {
    add_stints,
    add_sleep,
};

/* Neumaier's sum. It keeps what rounding drops, so a load that ends leaves nothing behind. */
typedef struct level {
    double sum, dropped;
} level;

static double raise_level(level *self, double watts)
{
    double sum = self->sum + watts;
    self->dropped +=
        fabs(self->sum) >= fabs(watts) ? self->sum - sum + watts : watts - sum + self->sum;
    self->sum = sum;
    return sum + self->dropped;
}

bool bl_has_power_trace(const bl_machine *machine, const bl_schedule *schedule)
{
    return schedule->placements && bl_machine_has_power(machine);
}

bool bl_trace_power(bl_series *watts, const bl_machine *machine, const bl_schedule *schedule,
                    bl_error *error)
{
    *watts = (bl_series){0};
    edges all = {0};
    bool ok = true;
    for (size_t t = 0; ok && t < BL_COUNT(terms); t++)
        ok = terms[t](&all, machine, schedule, error);
    level drawn = {bl_machine_idle_watts(machine), 0};
    ok = ok && bl_sort_by_key(all.items, all.count, sizeof *all.items, error) &&
         bl_series_append(watts, all.count ? all.items[0].time - 1 : 0, drawn.sum, error);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = bl_series_append(watts, all.items[i].time, raise_level(&drawn, all.items[i].watts),
                              error);
    free(all.items);
    return ok;
}
