/* Users who wait for their jobs: Zakay and Feitelson's sessions and batches, with the "adjusted"
 * rule. docs/reference/workloads.md has the rules. */
#ifndef BL_WORKLOADS_TRANSFORMS_SESSIONS_H
#define BL_WORKLOADS_TRANSFORMS_SESSIONS_H

#include "sim/setup.h"

/* Links each job to earlier ones of its user, so that the log's own waits would give back the jobs'
 * arrivals. A wait that `log` lacks counts as 0, and a job that never ran ends when it is
 * cancelled. Each copy of a user is on its own, and jobs of unknown users follow nothing. The
 * caller frees `links`, even if memory runs out, which is the only failure. */
bool bl_link_sessions(const bl_workload *log, const bl_job *jobs, size_t count, bl_time grace,
                      bl_dependencies *links, bl_error *error);

#endif
