/* How far the machine went over its power cap. */
#include "app/measure/parts.h"
#include "models/energy/power_trace.h"
#include "sim/power/draw.h"

#define TOLERANCE 1e-9 /* of the cap, for errors of arithmetic */

typedef struct excess {
    double spells, time, peak, energy;
    bl_time until; /* the end of the last spell */
} excess;

static void add_excess(excess *self, const bl_series *cap, double watts, bl_time from,
                       bl_time until)
{
    for (bl_time next; from < until; from = next) {
        next = BL_MIN(bl_series_next_change(cap, from), until);
        double most = bl_series_at(cap, from);
        if (watts <= most * (1 + TOLERANCE))
            continue;
        self->spells += self->until != from;
        self->until = next;
        self->time += bl_seconds(next - from);
        self->peak = fmax(self->peak, watts - most);
        self->energy += (watts - most) * (double)(next - from);
    }
}

static bool find_excess(const bl_meter *meter, excess *over, bl_error *error)
{
    const bl_setup *setup = &meter->subject->setup;
    bl_series watts;
    bool ok = bl_trace_power(&watts, setup->machine, meter->schedule, error);
    const bl_series_step *steps = watts.steps.items;
    for (size_t i = 0; ok && i + 1 < watts.steps.count; i++)
        add_excess(over, &setup->power_cap->watts, steps[i].value, steps[i].time,
                   steps[i + 1].time);
    bl_series_free(&watts);
    return ok;
}

bool bl_measure_capping(const bl_meter *meter, bl_error *error)
{
    if (!meter->subject->setup.power_cap || !bl_wants_part(meter, BL_PART_POWER_CAP))
        return true;
    excess over = {.until = BL_NEVER};
    if (!find_excess(meter, &over, error))
        return false;
    double rejected = 0;
    for (size_t i = 0; i < meter->schedule->count; i++) {
        bl_obstacle obstacle = meter->schedule->outcomes[i].obstacle;
        rejected += obstacle == BL_OVER_POWER_CAP || obstacle == BL_MISSES_POWER;
    }
    bl_record_metric(meter, BL_METRIC_CAP_REJECTED, rejected);
    bl_record_metric(meter, BL_METRIC_CAP_ABANDONED, (double)meter->schedule->ended_by_cap);
    bl_record_metric(meter, BL_METRIC_CAP_EXCEEDED, over.spells);
    bl_record_metric(meter, BL_METRIC_CAP_EXCESS_TIME, over.time);
    bl_record_metric(meter, BL_METRIC_CAP_EXCESS_PEAK, over.peak / 1000);
    bl_record_metric(meter, BL_METRIC_CAP_EXCESS_ENERGY, bl_kwh(over.energy));
    return true;
}
