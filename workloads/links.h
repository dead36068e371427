/* The jobs that a log says a job follows. */
#ifndef BL_WORKLOADS_LINKS_H
#define BL_WORKLOADS_LINKS_H

#include "sim/setup.h"

/* Links a job to each id in `after`, a list such as "3&4". Call it in order of the jobs' ids. Fails
 * only if memory runs out. */
bool bl_links_add(bl_workload *workload, bl_name job, const char *after, bl_time think,
                  bl_error *error);

/* The job's `count` links, which lie together in the workload; NULL if it has none. */
const bl_link *bl_links_of(const bl_workload *workload, const bl_job *job, size_t *count);

/* Appends, in the order of `jobs`, a dependency on the nearest earlier job with each link's id.
 * Links that have no such job are counted in *unresolved. The caller frees `dependencies`, even if
 * memory runs out. */
bool bl_links_resolve(const bl_workload *workload, const bl_job *jobs, size_t count,
                      bl_dependencies *dependencies, size_t *unresolved, bl_error *error);

#endif
