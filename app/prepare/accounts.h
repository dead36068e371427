/* The accounts that a scenario gives a log: shares, limits, billing and earlier use. */
#ifndef BL_APP_PREPARE_ACCOUNTS_H
#define BL_APP_PREPARE_ACCOUNTS_H

#include "app/prepare/site.h"
#include "sim/accounts.h"

/* `jobs` are those of the run. The history is the log's jobs that by their recorded waits ran
 * before `history_until`, on the log's clock; 0 asks for none. Free it even if this fails. */
bool bl_accounts_init(bl_accounts *accounts, const bl_scenario *scenario, const bl_site *site,
                      const bl_workload *log, const bl_job *jobs, size_t count,
                      bl_time history_until, bl_notes *notes, bl_error *error);
void bl_accounts_free(bl_accounts *accounts);

#endif
