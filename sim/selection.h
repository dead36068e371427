/* The ways of choosing among the nodes that could take a job. All but the first prefer light nodes,
 * and are those of Slurm's cons_tres. */
#ifndef BL_SIM_SELECTION_H
#define BL_SIM_SELECTION_H

typedef enum bl_selection {
    BL_FIRST_FIT,    /* the lowest numbers */
    BL_BEST_FIT,     /* the smallest row of consecutive nodes that will do */
    BL_LEAST_LOADED, /* those with the largest share of their cores free */
    BL_BY_TREE,      /* under few switches, and near ones; as best fit if there are none */
    BL_LAST_FIT,     /* the highest numbers */
    BL_BUSY_FIRST,   /* those that other jobs are on */
} bl_selection;

#endif
