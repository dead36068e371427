/* The machine and queues that a scenario gives a log. */
#ifndef BL_APP_PREPARE_SITE_SITE_H
#define BL_APP_PREPARE_SITE_SITE_H

#include "app/prepare/job_set.h"
#include "app/prepare/site/site_scheduler.h"
#include "app/scenario/scenario.h"
#include "sim/machine.h"

/* What the nodes cost that --machine-set has added. Nodes that it took away bring nothing back. */
typedef struct bl_purchase {
    bool has_prices;      /* for any of the machine's groups */
    double cost;          /* NaN if some of those nodes have no price */
    const char *unpriced; /* the name of their group then; otherwise NULL */
} bl_purchase;

typedef struct bl_site {
    bl_machine machine; /* it has no cores if neither the scenario nor the log gives a size */
    bl_queue *queues;   /* by the log's queue names; they borrow from the machine's */
    const bl_site_scheduler *scheduler; /* NULL unless the machine came from one's files */
    void *loaded;                       /* what else those files say, for the scheduler's hooks */
    bl_site_files files;
    bl_purchase purchase;
    bl_notes notes;
} bl_site;

/* It must be freed even if this fails. */
bool bl_site_init(bl_site *site, const bl_scenario *scenario, const bl_workload *log,
                  bl_error *error);

/* The same when there is no log yet, so the scenario loses the priorities of a log's queues. */
bool bl_site_init_without_log(bl_site *site, bl_scenario *scenario, bl_error *error);

/* Fails, with a hint from the jobs, unless the machine's size is known. `log_path` may be NULL. */
bool bl_site_require_size(const bl_site *site, const bl_job_set *jobs, const char *log_path,
                          bl_error *error);

/* Passes on the site's notes, and adds those on what a replay of the log leaves out of account. */
bool bl_site_note_replay(const bl_site *site, const bl_workload *log, bl_notes *notes,
                         bl_error *error);
void bl_site_free(bl_site *site);

#endif
