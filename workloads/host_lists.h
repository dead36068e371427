/* Keeps the hosts that a log's jobs ran on. */
#ifndef BL_WORKLOADS_HOST_LISTS_H
#define BL_WORKLOADS_HOST_LISTS_H

#include "sim/workload.h"

/* `text` is a host list of Slurm's, or an exec_host of PBS's such as n1/0*32+n2/0-3,8. It is passed
 * over if it is NULL, was cut short or stands for none. Ids must come in rising order. */
bool bl_keep_hosts(bl_host_lists *lists, bl_name id, const char *text, bl_error *error);

#endif
