/* What the nodes will have free as the residents leave, in the order of their planned ends. That is
 * the same for every waiting job, so it is worked out once, and only as far as anyone asks.
 *
 * To estimate one job's start, only the "vacancies" matter that leave an allowed node with enough
 * for a part of the job. On a busy machine they are few:
 *
 *     resident     0          1          2
 *     vacancy      node 7     node 3     node 7      nodes 8-11
 *     then free    4 cores    1 core     20 cores    all
 *
 * A job that wants 16 cores on a node has a use for the last two.
 *
 * It knows of cores, memory and GPUs, and of no cores that are overdrawn. */
#ifndef BL_POLICIES_SLURM_NODES_VACANCIES_H
#define BL_POLICIES_SLURM_NODES_VACANCIES_H

#include "policies/slurm/nodes/occupancy.h"

typedef struct bl_supply {
    int64_t nodes, cores;
} bl_supply;

typedef struct bl_vacancies {
    uint64_t version;    /* of the residents */
    bl_parcels all;      /* each amount is what is free afterwards */
    BL_VEC(size_t) ends; /* by resident, where its vacancies end */
    bl_resources *after; /* by node, its latest vacancy; no cores if it has had none */
    bl_parcels lent;     /* what has been added to the occupancy */
} bl_vacancies;

/* It must be freed even if this fails. */
bool bl_vacancies_init(bl_vacancies *vacancies, const bl_machine *machine, bl_error *error);
void bl_vacancies_free(bl_vacancies *vacancies);

/* Makes it ready for the residents as they are now. They must be in order. */
bool bl_vacancies_follow(bl_vacancies *vacancies, const bl_residents *residents, bl_error *error);

/* Adds to the occupancy what the residents at the places [first, end) leave on the allowed nodes,
 * wherever a node then has `least`. Returns no fewer nodes and cores than that gains. */
bl_supply bl_vacancies_lend(bl_vacancies *vacancies, const bl_residents *residents, size_t first,
                            size_t end, const bl_bits *allowed, bl_resources least,
                            bl_occupancy *occupancy);

/* Makes the occupancy what it was before anything was lent. */
void bl_vacancies_take_back(bl_vacancies *vacancies, bl_occupancy *occupancy);

#endif
