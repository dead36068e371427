/* The NodeName, DownNodes and NodeSet lines of a slurm.conf. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_NODES_H
#define BL_WORKLOADS_MACHINE_SLURM_NODES_H

#include "workloads/machine/slurm/hardware.h"

typedef struct bl_slurm_node {
    const char *host;
    bl_name name;
    const bl_slurm_line *line;
    bl_slurm_hardware hardware;
    int32_t rank;   /* in Slurm's numbering, which is by name */
    bool is_absent; /* it is down for good, or does not exist yet */
    bool starts_group;
    uint32_t group;
    uint32_t selection; /* the latest selection that holds it, so that none lists it twice */
} bl_slurm_node;

/* Positions in the nodes, without repeats. */
typedef BL_VEC(uint32_t) bl_slurm_members;

/* All zeros is empty. */
typedef struct bl_slurm_nodes {
    BL_VEC(bl_slurm_node) all; /* by Weight, then by name; absent ones last */
    size_t present;
    bl_names hosts, set_names;
    uint32_t *position; /* by host */
    BL_VEC(bl_slurm_members) sets;
    uint32_t selections;
    size_t visits;
} bl_slurm_nodes;

/* The lines must outlast the nodes, which the caller frees even if this fails. An error names the
 * line. */
bool bl_slurm_nodes_read(bl_slurm_nodes *nodes, const bl_slurm_lines *lines,
                         bl_slurm_remarks *remarks, bl_error *error);
void bl_slurm_nodes_free(bl_slurm_nodes *nodes);

/* Finds the present nodes of a list of hosts and sets, and sees that no group will mix them with
 * others. Fails on a name that is unknown. The caller frees `members`. */
bool bl_slurm_nodes_select(bl_slurm_nodes *nodes, const char *list, bl_slurm_members *members,
                           bl_error *error);

#endif
