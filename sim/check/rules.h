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
bool bl_check_power(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);
bool bl_check_guarantee(const bl_setup *setup, const bl_schedule *schedule, bl_error *error);

/* Whether the power cap will always come to have room for the job on so many of the group's nodes.
 */
bool bl_check_outlasts_cap(const bl_setup *setup, const bl_job *job, const bl_node_group *group,
                           int32_t nodes);

/* Puts the job's id before the error, and is false. */
#define bl_check_blame(setup, index, error)                                                        \
    bl_fail_in(error, "job %s", bl_names_text(&(setup)->names->ids, (setup)->jobs[index].id))

#endif
