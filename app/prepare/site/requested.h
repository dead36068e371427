/* A scheduler's own log, restated as what its users asked for.
 *
 * A log mostly records outcomes: the nodes that a job got, when its dependencies let it go, and a
 * row for each time that it was preempted. A replay that took those as given would copy part of the
 * answer, and would hold to it under a change. So on a machine of that scheduler, they are replaced
 * by what was asked, as that scheduler's descriptor says. This makes a whole new log, so that
 * windows, warm starts and resampling all work on requests. */
#ifndef BL_APP_PREPARE_SITE_REQUESTED_H
#define BL_APP_PREPARE_SITE_REQUESTED_H

#include "app/prepare/site/site.h"
#include "sim/setup.h"

/* All zeros is an empty one. */
typedef struct bl_requested {
    bl_workload log;              /* it owns its jobs and its wishes, and borrows all else */
    bl_dependencies dependencies; /* by the positions of jobs in `log` */
} bl_requested;

/* Whether the site's scheduler is the one that wrote the log, and has rules to restate it by. */
bool bl_can_restate(const bl_workload *log, const bl_site *site);

/* It must be freed even if this fails. A job's recorded start stays `eligible` plus `wait`. */
bool bl_requested_init(bl_requested *requested, const bl_workload *log, const bl_site *site,
                       bl_notes *notes, bl_error *error);
void bl_requested_free(bl_requested *requested);

#endif
