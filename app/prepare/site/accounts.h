/* The accounts that a scenario gives a log: shares, QOSs, limits, billing and earlier use. */
#ifndef BL_APP_PREPARE_SITE_ACCOUNTS_H
#define BL_APP_PREPARE_SITE_ACCOUNTS_H

#include "app/prepare/site/registry.h"
#include "app/prepare/site/site.h"

/* Whether any of the scenario's policies uses accounts. It fails if a plug-in cannot be loaded. */
bool bl_accounts_are_needed(const bl_scenario *scenario, bool *needed, bl_error *error);

/* It takes the registry's QOSs and quotas for its own. After a warm start, the history is the log's
 * jobs that by their recorded waits ran before it. The accounts must be freed even if this fails.
 */
bool bl_accounts_init(bl_accounts *accounts, bl_registry *registry, const bl_site *site,
                      const bl_job_set *jobs, bl_notes *notes, bl_error *error);

#endif
