/* Slurm's host lists, such as r[1-2]n[08-10,15],login. Blanks separate as commas do. */
#ifndef BL_WORKLOADS_MACHINE_HOSTLIST_H
#define BL_WORKLOADS_MACHINE_HOSTLIST_H

#include <glib.h>

#include "base/error.h"

typedef bool bl_host_visitor(void *context, const char *host, bl_error *error);

/* Visits each host in turn, and stops if a visit fails. The name lasts only for its visit. A list
 * that is malformed, or has more than BL_NODES_MAX hosts, is refused before the first one. */
bool bl_hostlist_each(const char *list, bl_host_visitor *visit, void *context, bl_error *error);

/* Writes a host list, one host at a time. Hosts whose names count upwards become a range. */
typedef struct bl_hostlist_writer {
    GString *text;
    const char *first, *last; /* of the range that is not written yet; NULL at first */
} bl_hostlist_writer;

/* A host's name must last until the list is ended by adding NULL. */
void bl_hostlist_add(bl_hostlist_writer *writer, const char *host);

#endif
