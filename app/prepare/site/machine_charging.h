/* The charging model that a machine names, which --charging overrides. */
#ifndef BL_APP_PREPARE_SITE_MACHINE_CHARGING_H
#define BL_APP_PREPARE_SITE_MACHINE_CHARGING_H

#include "app/prepare/site/site.h"

/* Sets the option "charging" of `chosen` to the model that is to price the scenario's jobs on this
 * site. A path in it is one from the working folder. */
bool bl_choose_charging(bl_scenario *chosen, const bl_scenario *scenario, const bl_site *site,
                        bl_error *error);

/* The same for a site that has not been loaded. If its machine is no regular file, or has a fault
 * that a run will report, `chosen` is left as it is. */
bool bl_foresee_charging(bl_scenario *chosen, const bl_scenario *scenario, bl_error *error);

#endif
