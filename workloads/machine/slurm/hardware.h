/* What the keys of a NodeName line leave to jobs on each of its nodes. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_HARDWARE_H
#define BL_WORKLOADS_MACHINE_SLURM_HARDWARE_H

#include "workloads/machine/slurm/lines.h"
#include "workloads/machine/slurm/remarks.h"
#include "workloads/machine/slurm/sleep_keys.h"

/* The keys so far, to which a line adds its own. Texts point into the lines, and all zeros is a
 * line that gives none. */
typedef struct bl_slurm_node_keys {
    int64_t cpus, usable_cpus, boards, sockets, sockets_per_board, cores, threads;
    int64_t memory, kept_memory, kept_cores, scratch, weight;
    bool has_weight;
    const char *kept_cpus, *features, *gres, *state;
    bl_slurm_sleep_keys sleep_keys;
} bl_slurm_node_keys;

typedef struct bl_slurm_hardware {
    int32_t cpus, cpus_per_core, sockets;
    int64_t memory, scratch; /* 0 if they are not described */
    uint32_t weight;
    const char *features, *gres; /* "" for none */
    bl_slurm_sleep_keys sleep_keys;
} bl_slurm_hardware;

/* An error names the key. */
bool bl_slurm_node_keys_add(bl_slurm_node_keys *keys, const bl_slurm_line *line,
                            bl_slurm_remarks *remarks, bl_error *error);

/* Infers what the keys of the line leave out, and mends what they get wrong, as Slurm does. */
bool bl_slurm_hardware_of(const bl_slurm_node_keys *keys, const bl_slurm_line *line,
                          bl_slurm_hardware *hardware, bl_slurm_remarks *remarks, bl_error *error);

#endif
