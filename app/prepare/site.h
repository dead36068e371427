/* The machine and queues that a scenario gives a log. */
#ifndef BL_APP_PREPARE_SITE_H
#define BL_APP_PREPARE_SITE_H

#include "app/scenario/scenario.h"
#include "sim/machine.h"
#include "sim/workload.h"
#include "workloads/machine/slurm_conf.h"

typedef struct bl_site {
    bl_machine machine; /* it has no cores if neither the scenario nor the log gives a size */
    bl_queue *queues;   /* by the log's queue names; they borrow from the machine's */
    bool is_slurm;      /* whether the machine came from a slurm.conf */
    bl_slurm_conf conf; /* empty unless it did */
    bl_notes notes;
} bl_site;

bool bl_site_init(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error);

/* Call once, after load scaling, with the first replayed job's submit time. It hands over the
 * site's notes and reads --outages. */
bool bl_site_apply(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                   bl_time first_submit, double arrival_scale, bl_notes *notes, bl_error *error);

/* The spec to run for `policy`: for slurm, the settings of the slurm.conf and then the policy's
 * own; any other unchanged. The caller frees it. */
char *bl_site_policy(const bl_site *site, const char *policy, bl_error *error);
void bl_site_free(bl_site *site);

#endif
