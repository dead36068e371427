/* The steps of measuring a run. Each records the parts of the catalog that it names here, and does
 * nothing if none of them is wanted or applies to the run. Only running out of memory fails. */
#ifndef BL_APP_MEASURE_PARTS_H
#define BL_APP_MEASURE_PARTS_H

#include "app/measure/groups.h"
#include "app/measure/meter.h"

typedef bool bl_measuring_step(const bl_meter *meter, bl_error *error);

/* In jobs.c: JOBS, UTILITY, CHARGE, CORE_HOURS and SLOWING, and through bl_record_fairness FAIRNESS
 * and EXAGGERATION. The second adds the run's "groups", with every part that is measured per group.
 */
bl_measuring_step bl_measure_jobs, bl_measure_groups;

/* Also in jobs.c: JOBS, UTILITY, CHARGE, CORE_HOURS and CONSUMPTION of only some jobs. */
bool bl_measure_members(const bl_meter *meter, const uint32_t *jobs, size_t count, bl_error *error);

bl_measuring_step bl_measure_usage;         /* in usage.c: USAGE */
bl_measuring_step bl_measure_utilization;   /* in utilization.c: UTILIZATION */
bl_measuring_step bl_measure_energy;        /* in energy.c: CONSUMPTION and ENERGY */
bl_measuring_step bl_measure_sleep;         /* in sleep.c: SLEEP */
bl_measuring_step bl_measure_obstacles;     /* in obstacles.c: OBSTACLES */
bl_measuring_step bl_measure_stranding;     /* in stranding.c: STRANDING */
bl_measuring_step bl_measure_feedback;      /* in feedback.c: FEEDBACK */
bl_measuring_step bl_measure_sharing;       /* in sharing.c: SHARING */
bl_measuring_step bl_measure_interruptions; /* in interruptions.c: FAILURES to PREEMPTION */
bl_measuring_step bl_measure_draining;      /* in draining.c: DRAINING */
bl_measuring_step bl_measure_capping;       /* in capping.c: POWER_CAP */

/* Sums over one user's measured jobs. */
typedef struct bl_user_sums {
    double offered, delivered, slowdown;
    size_t submitted, ran;
} bl_user_sums;

/* In fairness.c. `users` is indexed by the log's user names. */
void bl_record_fairness(const bl_meter *meter, const bl_user_sums *users);

/* In shares.c: FAIR_SHARE. The meter's object is the array of the groups that are not empty. */
bool bl_measure_shares(const bl_meter *meter, const bl_groups *groups, bl_error *error);

#endif
