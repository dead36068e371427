/* The accounts that a scenario gives a log: shares, limits, billing and earlier use. */
#ifndef BL_APP_PREPARE_ACCOUNTS_H
#define BL_APP_PREPARE_ACCOUNTS_H

#include "app/prepare/job_set.h"
#include "app/prepare/site.h"
#include "sim/accounts.h"

/* Whether any of the scenario's policies uses accounts. It fails if a plug-in cannot be loaded. */
bool bl_accounts_are_needed(const bl_scenario *scenario, bool *needed, bl_error *error);

/* `shares_path` may be NULL, for equal shares. After a warm start, the history is the log's jobs
 * that by their recorded waits ran before it. The accounts must be freed even if this fails. */
bool bl_accounts_init(bl_accounts *accounts, const char *shares_path, const bl_site *site,
                      const bl_job_set *jobs, bl_notes *notes, bl_error *error);
void bl_accounts_free(bl_accounts *accounts);

#endif
