#include "app/prepare/energy/power_cap.h"

#include "app/prepare/energy/lined_up.h"
#include "base/units.h"
#include "sim/power/draw.h"

static bool check_above_idle(const bl_series *watts, double idle, bl_error *error)
{
    double lowest = bl_series_extremes(watts, watts->steps.items[0].time, BL_NEVER).lowest;
    return lowest >= idle * (1 - 1e-12) ||
           bl_fail(error,
                   "--power-cap: %s %s W, but the machine draws %s W when it is idle. The cap is "
                   "for the whole machine; raise it, or write its unit, as in 600kW",
                   bl_series_varies(watts) ? "it falls to" : "it is", bl_ten_digits(lowest).text,
                   bl_ten_digits(idle).text);
}

bool bl_read_power_cap(bl_power_cap *cap, const bl_options *options, const bl_machine *machine,
                       const bl_job_set *jobs, bl_notes *notes, bl_error *error)
{
    if (!options->power_cap)
        return true;
    if (!bl_machine_has_power(machine))
        return bl_fail(error, "--power-cap needs to know what nodes draw; give a --machine whose "
                              "nodes have \"power\", or add that with --machine-set "
                              "nodes.GROUP.power.idle=WATTS and nodes.GROUP.power.per_core=WATTS");
    bl_series_request request = {"power-cap", options->power_cap, options->timezone,
                                 .is_plan = true};
    bl_lined_up lined_up;
    bool ok = bl_line_up(&lined_up, request, jobs, notes, error);
    cap->watts = lined_up.series;
    if (!ok || !check_above_idle(&cap->watts, bl_machine_idle_watts(machine), error))
        return false;
    cap->notice = bl_series_varies(&cap->watts) ? lined_up.ahead : BL_NEVER;
    bl_power_cap_finish(cap, machine);
    return true;
}
