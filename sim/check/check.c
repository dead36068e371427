#include "sim/check.h"

#include "sim/check/rules.h"

/* Later rules rely on what earlier ones have shown, such as that stints are in order. */
bool bl_check(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    return (bl_check_jobs(setup, schedule, error) && bl_check_progress(setup, schedule, error) &&
            bl_check_capacity(setup, schedule, error) &&
            bl_check_clearing(setup, schedule, error) && bl_check_limits(setup, schedule, error) &&
            bl_check_sleep(setup, schedule, error) && bl_check_power(setup, schedule, error) &&
            bl_check_guarantee(setup, schedule, error)) ||
           bl_fail_in(error, "the schedule of %s fails its check", setup->policy->text);
}
