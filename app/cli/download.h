/* Fetches a log of the Parallel Workloads Archive into the cache folder with the system's curl. */
#ifndef BL_APP_CLI_DOWNLOAD_H
#define BL_APP_CLI_DOWNLOAD_H

#include "base/error.h"

/* Sets *path, which the caller frees, to the cached log. A log that is already there is kept unless
 * `again` is set, and is only ever replaced by a download that reads as a whole gzipped SWF log.
 * `mirror` is a base URL laid out like the archive's, or NULL for the archive itself. */
bool cli_download(const char *name, const char *mirror, bool again, char **path, bl_error *error);

#endif
