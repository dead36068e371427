/* The checker's rules, one function each. */
#ifndef BL_SIM_CHECK_RULES_H
#define BL_SIM_CHECK_RULES_H

#include "sim/schedule.h"
#include "sim/setup.h"

bool bl_check_jobs(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_progress(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_limits(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_capacity(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_clearing(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_sleep(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_guarantee(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);

/* Puts the job's id before the error, and is false. */
#define bl_check_blame(setup, index, error)                                                        \
    bl_fail_in(error, "job %s", bl_names_text(&(setup)->names->ids, (setup)->jobs[index].id))

#endif
