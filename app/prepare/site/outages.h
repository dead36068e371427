/* Reads outages and reservations: from a table of ours, or from a site scheduler's files. */
#ifndef BL_APP_PREPARE_SITE_OUTAGES_H
#define BL_APP_PREPARE_SITE_OUTAGES_H

#include "app/prepare/site/site.h"

/* Gives the site's machine those of --site and --outages. The jobs' load must be set, and no warm
 * start have added to them yet. */
bool bl_give_outages(bl_site *site, const bl_scenario *scenario, const bl_job_set *jobs,
                     bl_notes *notes, bl_error *error);

/* Adds one table's to a finished machine. */
bool bl_read_outages(bl_machine *machine, const char *path, const bl_outage_clock *clock,
                     bl_notes *notes, bl_error *error);

#endif
