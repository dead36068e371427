/* A selector's state, which its interface (selector.h) and its methods (methods.h) share. */
#ifndef BL_SIM_SELECT_STATE_H
#define BL_SIM_SELECT_STATE_H

#include "sim/select/layout.h"

/* Equal, consecutive nodes that could each take a part of the job. */
typedef struct bl_offer {
    const bl_node_group *group;
    int32_t node, count;
    int32_t cores, gpus; /* the most that the job could use of each */
    int32_t size;        /* the cores by which it is compared with others */
    int32_t free_cores;
    uint64_t weight; /* lighter nodes are preferred */
    uint32_t parts;  /* those of the job's constraint that it meets */
    int32_t leaf;    /* only while choosing by the tree */
} bl_offer;

typedef BL_VEC(bl_offer) bl_offers;

/* What the nodes chosen so far leave to be found. */
typedef struct bl_remainder {
    int64_t cores, gpus;
    int32_t nodes, nodes_allowed;
} bl_remainder;

typedef struct bl_selector {
    const bl_machine *machine;
    /* Slurm 22.05 compares nodes by all their free cores, and not by what the job can use. */
    bool compares_free_cores;
    bl_parcels chosen; /* by rising node */

    const bl_kind *kind;
    const bl_layout *layout;
    bl_offers offers, required;

    struct {
        int64_t nodes, cores, gpus;
    } offered;

    /* Scratch for the methods. */
    bl_offers left, picks;
    bl_remainder wanted;
    struct bl_row *rows;
    struct bl_network *network; /* NULL if the machine has no switches */
} bl_selector;

#endif
