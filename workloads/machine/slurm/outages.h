/* Reservations and node events, as `scontrol show res`, `sacctmgr -P show reservation` and
 * `sacctmgr -P show event` print them. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_OUTAGES_H
#define BL_WORKLOADS_MACHINE_SLURM_OUTAGES_H

#include "base/names.h"
#include "base/zone.h"
#include "workloads/machine/slurm/files.h"

/* Texts are names in the `texts` of the whole, and 0 where the file has none. */
typedef struct bl_slurm_outage {
    bl_slurm_file_kind source;
    bl_time start, end; /* Unix times; the end is BL_NEVER if it is not known */
    bl_name place;      /* FILE:LINE */
    bl_name hosts;

    /* Of a reservation. */
    bl_name name, flags, accounts, users, groups, licenses;
    int64_t cpus;     /* 0 if the file does not say */
    bool is_of_cores; /* it takes only parts of its nodes */

    /* Of an event. */
    bl_name state, reason;
} bl_slurm_outage;

/* All zeros is empty. */
typedef struct bl_slurm_outages {
    BL_VEC(bl_slurm_outage) all;
    bl_names texts;
    bool has_history; /* sacctmgr's reservations were read, even if it listed none */
} bl_slurm_outages;

/* Adds those of a file. `kind` is that of scontrol's output, or of one of sacctmgr's two tables. */
bool bl_slurm_outages_read(bl_slurm_outages *outages, const char *path, bl_slurm_file_kind kind,
                           const bl_zone *zone, bl_error *error);
void bl_slurm_outages_free(bl_slurm_outages *outages);

#endif
