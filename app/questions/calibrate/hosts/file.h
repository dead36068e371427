/* Writes hosts as a machine file: those with equal sizes and marks are a group. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_FILE_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_FILE_H

#include "app/questions/calibrate/hosts/marks.h"

/* `is_exclusive` is by partition. The caller frees the text, which is NULL if it would be longer
 * than `most` bytes. */
bool bl_write_hosts(const bl_marks *marks, const bl_host *hosts, const bool *is_exclusive,
                    size_t most, char **text, bl_error *error);

#endif
