/* Between a search and a site scheduler: what is worth varying, and what to edit afterwards. */
#ifndef BL_APP_PREPARE_SITE_SITE_EDITS_H
#define BL_APP_PREPARE_SITE_SITE_EDITS_H

#include "app/prepare/experiment.h"

/* Adds values of --vary for the experiment's policy, if that models a site scheduler. */
bool bl_list_usual_axes(const bl_experiment *experiment, const bl_spec *policy, bl_notes *axes,
                        bl_error *error);

/* `changed` is the experiment's scenario with the changes. If its policy models a site
 * scheduler, this adds "edits" to `parent`: the `file`, its new `lines`, `commands` and `remarks`.
 */
bool bl_add_site_edits(const bl_experiment *experiment, const bl_scenario *changed,
                       const bl_site_change *changes, size_t count, cJSON *parent, bl_error *error);

#endif
