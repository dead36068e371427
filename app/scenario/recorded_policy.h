/* `recorded`: the value of --policy that stands for what the log did. */
#ifndef BL_APP_SCENARIO_RECORDED_POLICY_H
#define BL_APP_SCENARIO_RECORDED_POLICY_H

#include "base/catalog.h"

#define BL_RECORDED "recorded"

/* Holds `recorded` alone. It is no bl_policy, so it is kept apart from those. */
extern const bl_catalog bl_recorded_catalog;

/* Whether a value of --policy names it. */
bool bl_is_recorded(const char *policy);

#endif
