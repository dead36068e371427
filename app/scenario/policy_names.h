/* What the values of --policy are called in tables and charts. */
#ifndef BL_APP_SCENARIO_POLICY_NAMES_H
#define BL_APP_SCENARIO_POLICY_NAMES_H

#include "app/scenario/scenario.h"
#include "base/spec.h"

/* Parses a value of --policy, which may be `recorded`, as bl_spec_parse does. */
bool bl_parse_any_policy(bl_spec *spec, const char *text, bl_error *error);

/* Fails if a label of one of the scenario's policies is also the name of another. */
bool bl_require_distinct_labels(const bl_scenario *scenario, bl_error *error);

#endif
