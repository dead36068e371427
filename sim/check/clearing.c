/* No job starts on what another has yet to clear. */
#include "sim/clearing.h"

#include "sim/check/rules.h"

/* A clearing may go on into an outage of any kind, so those are left out. */
bool bl_check_clearing(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    if (setup->clearing == 0 || schedule->has_cut_lag)
        return true;
    bl_machine machine = *setup->machine;
    machine.outages.count = 0;
    bl_setup without_outages = *setup;
    without_outages.machine = &machine;
    bl_schedule taken;
    bool ok = bl_schedule_until_cleared(&taken, schedule, setup, error) &&
              bl_check_capacity(&without_outages, &taken, error);
    free(taken.outcomes);
    return ok || bl_fail_in(error, "with the time that --usable takes");
}
