/* One job, submitted otherwise than it was: to another queue or QOS, or with another limit or size.
 *
 * The change comes after the load, the estimates and the requests of all jobs are settled, so that
 * none of those shifts, and before anything judges the job by what it asks for. The log's record of
 * the job stays as it was, since the work that it needs is read from there. */
#ifndef BL_APP_PREPARE_AMENDMENT_H
#define BL_APP_PREPARE_AMENDMENT_H

#include "app/prepare/site/registry.h"
#include "app/prepare/site/site.h"

/* NULL and 0 leave a thing as it is. */
typedef struct bl_amendment {
    const char *queue, *qos;
    bl_time limit, runtime;
    int64_t cores;
} bl_amendment;

/* Reads `key=value,...`, which is cut up in place. The amendment points into it. */
bool bl_amendment_parse(bl_amendment *amendment, char *list, bl_error *error);

/* Whether the job would ask for anything else. */
bool bl_amendment_alters(const bl_amendment *amendment, const bl_job_names *names,
                         const bl_job *job);

/* All zeros is none. */
typedef struct bl_amended {
    const bl_amendment *amendment;
    uint64_t stream;               /* which job: its bl_job_stream */
    bl_workload log;               /* it owns its names of queues and QOSs, and borrows all else */
    bool is_new_queue, is_new_qos; /* no record of the log names it */
    bool has_altered;              /* set by bl_amend: see bl_amendment_alters */
} bl_amended;

/* Makes `log` a view of the original that also has the names that the amendment uses. */
bool bl_amended_open(bl_amended *amended, const bl_workload *original, bl_error *error);
void bl_amended_free(bl_amended *amended);

/* Changes the job, or fails if neither the log nor the site knows its new queue or QOS. `restated`
 * is the jobs' log if the site's scheduler has restated it, and otherwise NULL. */
bool bl_amend(bl_amended *amended, bl_job_set *jobs, const bl_site *site, bl_workload *restated,
              const bl_registry *registry, bl_error *error);

#endif
