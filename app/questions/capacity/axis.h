/* What a capacity search varies, and the values that it may take. */
#ifndef BL_APP_QUESTIONS_CAPACITY_AXIS_H
#define BL_APP_QUESTIONS_CAPACITY_AXIS_H

#include "app/scenario/scenario.h"
#include "sim/workload.h"

typedef enum bl_capacity_kind {
    BL_VARY_PROCS,
    BL_VARY_NODES,
    BL_VARY_POWER_CAP,
    BL_VARY_LOAD
} bl_capacity_kind;

/* Values are addressed by rank: 0 is the easiest, which is the largest size or the lowest load. */
typedef struct bl_capacity_axis {
    const char *vary;      /* procs, nodes.GROUP, power-cap or load; borrowed */
    double min, max, step; /* 0 asks for the default */

    bl_capacity_kind kind;
    double present;       /* the value in the scenario as given */
    double arrival_scale; /* likewise */
    double least;         /* of sizes: any below it would be too small for a job, or no machine */
    size_t count;
} bl_capacity_axis;

/* Sets `kind` from `vary`, and checks what can be checked without the log. */
bool bl_capacity_axis_parse(bl_capacity_axis *axis, const bl_scenario *scenario, bl_error *error);

/* Fills in the rest. */
bool bl_capacity_axis_settle(bl_capacity_axis *axis, const bl_scenario *scenario,
                             const bl_workload *log, bl_error *error);

double bl_capacity_axis_value(const bl_capacity_axis *axis, size_t rank);

/* Moves a copy of the given scenario to `rank`. A change of size keeps the same arrivals. */
bool bl_capacity_axis_apply(const bl_capacity_axis *axis, size_t rank, bl_scenario *scenario,
                            bl_error *error);

#endif
