/* The logs of the Parallel Workloads Archive by short name, and where fetched ones are kept. */
#ifndef BL_WORKLOADS_ARCHIVE_H
#define BL_WORKLOADS_ARCHIVE_H

#include "base/error.h"

#define BL_ARCHIVE_URL "https://www.cs.huji.ac.il/labs/parallel/workload"
#define BL_ARCHIVE_SUFFIX ".swf.gz"

/* Its address is BL_ARCHIVE_URL/directory/stem.swf.gz. */
typedef struct bl_archive_log {
    const char *name, *directory, *stem;
} bl_archive_log;

extern const bl_archive_log bl_archive_logs[]; /* ends with {0} */

/* NULL, with a suggestion in `error`, if there is no such name. Case is ignored. */
const bl_archive_log *bl_archive_find(const char *name, bl_error *error);

/* Where the log is kept once fetched: in $XDG_CACHE_HOME/batchlab, or else ~/.cache/batchlab.
 * Nothing is created. The caller frees it. NULL means failure, as when neither folder is known. */
char *bl_archive_path(const bl_archive_log *log, bl_error *error);

/* The file to read for a command's argument: the fetched log if it is a short name and no file has
 * that name, otherwise the argument itself. The caller frees *path. */
bool bl_archive_resolve(const char *argument, char **path, bl_error *error);

#endif
