/* Which partitions give their jobs whole nodes. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_SHARING_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_SHARING_H

#include "app/questions/calibrate/hosts/marks.h"

/* A flag for each partition: whether its jobs never shared a host, though they often would have
 * fitted. The caller frees them. NULL on failure. */
bool *bl_find_exclusive_partitions(const bl_marks *marks, const bl_host *hosts, bl_error *error);

#endif
