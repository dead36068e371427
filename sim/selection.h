/* The ways of choosing among the nodes that could take a job. All but the first and the last prefer
 * light nodes, and are those of Slurm's cons_tres. */
#ifndef BL_SIM_SELECTION_H
#define BL_SIM_SELECTION_H

#include "base/spec.h"
#include "batchlab/selector.h"

typedef enum bl_selection {
    BL_FIRST_FIT,    /* the lowest numbers */
    BL_BEST_FIT,     /* the smallest row of consecutive nodes that will do */
    BL_LEAST_LOADED, /* those with the largest share of their cores free */
    BL_BY_TREE,      /* under few switches, and near ones; as best fit if there are none */
    BL_LAST_FIT,     /* the highest numbers */
    BL_BUSY_FIRST,   /* those that other jobs are on */
    BL_AS_CHOSEN,    /* by the selector's own hooks; see sim/select/chooser.h */
} bl_selection;

typedef struct bl_selection_way {
    bl_node_selector selector; /* it has hooks only for BL_AS_CHOSEN */
    bl_selection method;
} bl_selection_way;

extern const bl_catalog bl_selection_catalog;

/* The method of a choice from that catalog, which is first fit if none was made. */
static inline bl_selection bl_selection_of(const bl_spec *chosen)
{
    return chosen->component ? ((const bl_selection_way *)chosen->component)->method : BL_FIRST_FIT;
}

#endif
