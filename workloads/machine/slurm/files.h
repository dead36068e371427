/* Which of Slurm's files, or of its commands' outputs, a file is. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_FILES_H
#define BL_WORKLOADS_MACHINE_SLURM_FILES_H

#include "base/error.h"

/* Where two kinds say the same, the fuller comes first. */
typedef enum bl_slurm_file_kind {
    BL_NOT_SLURMS,
    BL_SLURM_CONF,
    BL_SLURM_CONF_PART, /* it names no cluster, so another may include it */
    BL_SLURM_SHOWN,     /* scontrol show config, node or partition */
    BL_SLURM_GRES,
    BL_SLURM_TOPOLOGY, /* topology.conf, or scontrol show topology */
    BL_SLURM_DUMP,
    BL_SLURM_ASSOCIATIONS,
    BL_SLURM_SSHARE,
    BL_SLURM_QOS,
    BL_SLURM_SHOWN_RESERVATIONS,
    BL_SLURM_RESERVATIONS,
    BL_SLURM_EVENTS,
    BL_SLURM_SPARE,          /* such as sinfo's output, which adds nothing to the others */
    BL_SLURM_OTHER_SETTINGS, /* of a slurm.conf's form, but with no key that shows it to be one */
} bl_slurm_file_kind;

/* Judges by the start of the file. Only a regular file that can be read is Slurm's, and only a lack
 * of memory is a failure. */
bool bl_slurm_file_recognise(const char *path, bl_slurm_file_kind *kind, bl_error *error);

#endif
