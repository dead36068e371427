/* Jobs that wait for others: by the log's own links under --dependencies, or under --feedback
 * because a user submits the next jobs only after the earlier ones end. */
#ifndef BL_APP_PREPARE_DEPENDENCIES_H
#define BL_APP_PREPARE_DEPENDENCIES_H

#include "app/prepare/job_set.h"
#include "app/scenario/options.h"
#include "sim/setup.h"

/* Fills the empty `dependencies`, which refer to the jobs by position. It stays empty without
 * either option. The caller frees its items, even if this fails. */
bool bl_find_dependencies(bl_dependencies *dependencies, const bl_job_set *jobs,
                          const bl_options *options, bl_notes *notes, bl_error *error);

/* Appends those of the log's own dependencies, which are by position in the log, whose two jobs are
 * both in the set. */
bool bl_keep_dependencies(bl_dependencies *dependencies, const bl_dependencies *logged,
                          const bl_job_set *jobs, bl_notes *notes, bl_error *error);

#endif
