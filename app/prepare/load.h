/* How hard the jobs press on the machine, and --load and --arrival-scale, which change that. */
#ifndef BL_APP_PREPARE_LOAD_H
#define BL_APP_PREPARE_LOAD_H

#include "app/prepare/site/site.h"

/* Moves the jobs' arrivals as the options ask, and gives the load that they then offer to the
 * site's cores. Jobs that its machine or queues turn away offer none. `offered_load` may be NULL.
 */
bool bl_set_load(bl_job_set *jobs, const bl_options *options, const bl_site *site,
                 double *offered_load, bl_error *error);

#endif
