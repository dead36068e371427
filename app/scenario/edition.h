/* Which edition of `value` a scenario means.
 *
 * Its search may improve between versions, and a stored scenario must still give its old figures.
 * So the option `edition` is written into every file that names the policy, and a file that has no
 * such key is from before there were editions, and means the first. The policy's own parameter
 * overrides the option. The policy's text is never rewritten, as results and studies go by it. */
#ifndef BL_APP_SCENARIO_EDITION_H
#define BL_APP_SCENARIO_EDITION_H

#include "app/scenario/scenario.h"
#include "base/spec.h"

/* Whether one of the scenario's policies has editions. */
bool bl_needs_edition(const bl_scenario *scenario);

/* For a scenario that was read from a file, and needs an edition: the first, unless it has one. */
bool bl_assume_first_edition(bl_scenario *scenario, bl_error *error);

/* Gives the options' edition to a policy that takes one and names none. */
void bl_apply_edition(const bl_options *options, bl_spec *policy);

/* Whether that leaves some policy of the scenario with an edition that is not the latest. */
bool bl_applies_old_edition(const bl_scenario *scenario);

#endif
