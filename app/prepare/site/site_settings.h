/* Where a user's settings meet those in a site scheduler's files. A parameter has the user's value
 * if there is one, else the site's, else its own default. */
#ifndef BL_APP_PREPARE_SITE_SITE_SETTINGS_H
#define BL_APP_PREPARE_SITE_SITE_SETTINGS_H

#include "app/prepare/site/site.h"
#include "base/spec.h"

/* Each parses a value of --policy or --charging, and gives the component the site's settings if it
 * is the one that models the site's scheduler. The spec borrows from the site, and must be freed
 * even if this fails. */
bool bl_site_parse_policy(const bl_site *site, const char *text, bl_spec *spec, bl_error *error);
bool bl_site_parse_charging(const bl_site *site, const char *text, bl_spec *spec, bl_error *error);

/* If the user gave settings to the policy that models the site's scheduler, adds a list to `run` of
 * what would make the real scheduler do the same. */
bool bl_site_add_changes(const bl_site *site, const bl_spec *policy, cJSON *run, bl_error *error);

#endif
