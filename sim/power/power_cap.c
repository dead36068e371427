#include "sim/power/power_cap.h"

#include <math.h>

#include "sim/power/draw.h"

/* The machine at full load draws at most a quarter of the most headroom that is counted. So a
 * higher cap loses nothing by being cut short, and no sum in a profile overflows. */
#define FULL_LOAD_UNITS (BL_EXTRA_MAX / 4.0)
#define FINEST_UNITS_PER_WATT 100000

/* Less than this part of a unit is an error of arithmetic, and is not rounded for. */
#define SLACK 1e-5

static bool is_whole(double units)
{
    return fabs(units - round(units)) < 1e-9 * fmax(units, 1);
}

static bool counts_exactly(const bl_machine *machine, double units_per_watt)
{
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_power *power = &machine->groups.items[g].power;
        if (!is_whole(power->per_core * units_per_watt) ||
            !is_whole(power->per_gpu * units_per_watt))
            return false;
    }
    return true;
}

/* As fine as `most` allows and, if possible, such that each core and GPU draws whole units. */
static double choose_units(const bl_machine *machine, double most)
{
    double finest = fmin(FULL_LOAD_UNITS / fmax(most, 1), FINEST_UNITS_PER_WATT), chosen = 1;
    for (int parts = 1; parts <= finest; parts++)
        if (counts_exactly(machine, parts)) {
            chosen = parts;
            break;
        }
    while (chosen > finest)
        chosen /= 10;
    while (chosen * 10 <= finest)
        chosen *= 10;
    return chosen;
}

static int32_t headroom_under(const bl_power_cap *cap, double watts)
{
    double units = floor((watts - cap->idle) * cap->units_per_watt + SLACK);
    return (int32_t)fmax(fmin(units, BL_EXTRA_MAX), 0);
}

static void survey(bl_power_cap *cap)
{
    const bl_series *watts = &cap->watts;
    bl_extremes extremes = bl_series_extremes(watts, watts->steps.items[0].time, BL_NEVER);
    cap->lowest = headroom_under(cap, extremes.lowest);
    cap->highest = headroom_under(cap, extremes.highest);
    cap->lasting = watts->period
                       ? cap->lowest
                       : headroom_under(cap, watts->steps.items[watts->steps.count - 1].value);
}

void bl_power_cap_finish(bl_power_cap *cap, const bl_machine *machine)
{
    cap->idle = bl_machine_idle_watts(machine);
    /* Jobs with measured energy may draw more than the machine's description says. */
    double lowest = bl_series_extremes(&cap->watts, 0, BL_NEVER).lowest - cap->idle;
    cap->units_per_watt = choose_units(machine, fmax(bl_machine_full_load_watts(machine), lowest));
    survey(cap);
}

int32_t bl_power_cap_units(const bl_power_cap *cap, double watts)
{
    return (int32_t)fmax(fmin(ceil(watts * cap->units_per_watt - SLACK), BL_EXTRA_MAX + 1), 0);
}

int32_t bl_power_cap_headroom(const bl_power_cap *cap, bl_time time)
{
    return headroom_under(cap, bl_series_at(&cap->watts, time));
}

/* A window may span the end of a period, so two are searched. */
static bool has_window_in_period(const bl_power_cap *cap, int32_t amount, bl_time duration)
{
    bl_time opened = 0;
    for (bl_time time = 0, next; time < 2 * cap->watts.period; time = next) {
        next = bl_series_next_change(&cap->watts, time);
        if (bl_power_cap_headroom(cap, time) < amount)
            opened = next;
        else if (next - opened >= duration)
            return true;
    }
    return false;
}

bl_time bl_power_cap_last_start(const bl_power_cap *cap, int32_t amount, bl_time duration)
{
    if (amount <= cap->lasting)
        return BL_NEVER;
    if (amount > cap->highest)
        return -1;
    duration = BL_MIN(duration, cap->notice + 1); /* No fall after that can stop a start. */
    if (cap->watts.period)
        return has_window_in_period(cap, amount, duration) ? BL_NEVER : -1;
    const bl_series_step *steps = cap->watts.steps.items;
    size_t step = cap->watts.steps.count - 1;
    for (bl_time closes = steps[step].time; step-- > 0;)
        if (headroom_under(cap, steps[step].value) < amount)
            closes = steps[step].time;
        else if (step == 0 || closes - steps[step].time >= duration)
            return BL_MAX(closes - duration, -1);
    return -1;
}

bool bl_power_cap_as_known(bl_power_cap *known, const bl_power_cap *cap, bl_time now,
                           bl_error *error)
{
    *known = *cap;
    known->watts = (bl_series){0};
    known->notice = BL_NEVER;
    known->whole = cap->whole ? cap->whole : cap;
    bl_time time = now;
    do {
        if (!bl_series_append(&known->watts, time, bl_series_at(&cap->watts, time), error))
            return false;
        time = bl_series_next_change(&cap->watts, time);
    } while (time != BL_NEVER && time - now <= cap->notice);
    survey(known);
    return true;
}
