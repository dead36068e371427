/* Jobs that ask for more than their queues allow. The engine rejects whichever still do when they
 * arrive, so --over-limit works by changing them beforehand. */
#ifndef BL_APP_PREPARE_OVER_LIMIT_H
#define BL_APP_PREPARE_OVER_LIMIT_H

#include "app/prepare/site/site.h"
#include "sim/setup.h"

/* Clamps or splits the jobs that are over their queues' time limits, as --over-limit says. Without
 * that option, it exempts those that the site's own scheduler is seen to have let through. */
bool bl_meet_time_limits(bl_job_set *jobs, const bl_site *site, const bl_options *options,
                         bl_notes *notes, bl_error *error);

/* Whether one of the jobs is over its queue's time limit, and that will leave it so. */
bool bl_stays_over_time(const bl_job_set *jobs, const bl_site *site, const bl_options *options,
                        const bl_job *job);

/* Makes each further piece of a split job wait for the piece before it. */
bool bl_chain_pieces(bl_dependencies *dependencies, const bl_job_set *jobs, bl_error *error);

/* Adds the member "over_queue_limits" if the queues will reject jobs that ran in the log: how many,
 * and their share of the core-hours. */
void bl_add_turned_away(const bl_setup *setup, cJSON *parent);

#endif
