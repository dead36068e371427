/* A knob is what a study or a search varies: a whole option, such as `procs`, or one parameter
 * within an option's value, such as `policy.max-wait` or `machine-set.nodes.gpu.count`. */
#ifndef BL_APP_SCENARIO_KNOB_H
#define BL_APP_SCENARIO_KNOB_H

#include "app/scenario/scenario.h"
#include "base/units.h"

typedef struct bl_knob {
    const bl_option *option;
    const char *parameter; /* NULL for the whole option */
} bl_knob;

/* The knob points into `name`. */
bool bl_knob_find(bl_knob *knob, const char *name, bl_error *error);

/* "gpu nodes" for machine-set.nodes.gpu.count, and empty for the name of any other knob. */
bl_title bl_knob_counted_nodes(const char *name);

/* Gives the knob a value. If the scenario's component has no such parameter, nothing changes, and
 * it succeeds with `applied` false and the reason in `error`. */
bool bl_knob_turn(bl_knob knob, const char *value, bl_scenario *scenario, bool *applied,
                  bl_error *error);

#endif
