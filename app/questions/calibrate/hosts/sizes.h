/* How large a log's hosts are, from the most that it shows in use on them at once. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_HOSTS_SIZES_H
#define BL_APP_QUESTIONS_CALIBRATE_HOSTS_SIZES_H

#include "app/questions/calibrate/hosts/placements.h"
#include "base/units.h"
#include "sim/resource.h"

typedef struct bl_host {
    bl_resources size; /* no cores if no job is placed on it; no memory unless that is a limit */
    /* One of the hosts that are like it: their names differ only in digits, and they are linked by
     * the partitions that they share. */
    uint32_t family;
    uint32_t kind; /* one of those that have its size too */
} bl_host;

/* Rounds up, to at least one. */
static inline int64_t bl_whole_gibibytes(int64_t bytes)
{
    return BL_MAX((BL_MIN(bytes, BL_SIZE_MAX) + BL_GIB - 1) / BL_GIB, 1) * BL_GIB;
}

/* One for each host, which the caller frees. NULL on failure. */
bl_host *bl_size_hosts(const bl_placements *placements, bl_error *error);

/* Sets their kinds again, after sizes have changed. */
bool bl_sort_hosts_into_kinds(bl_host *hosts, uint32_t count, bl_error *error);

#endif
