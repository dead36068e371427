/* Slurm's priorities; see its priority_multifactor.c. */
#ifndef BL_POLICIES_SLURM_BOOKS_PRIORITY_H
#define BL_POLICIES_SLURM_BOOKS_PRIORITY_H

#include "policies/slurm/books/holding.h"

typedef struct bl_priorities {
    const bl_slurm_config *config;
    const bl_slurm_rules *rules;
    const bl_scales *scales;
    double largest_qos, largest_association; /* of all that are defined, used or not */
    bl_tres_weights tres;
    double *per_unit; /* what one unit of each of `tres` earns, for one queue after another */
} bl_priorities;

/* It must be freed even if this fails. */
bool bl_priorities_init(bl_priorities *priorities, const bl_slurm_config *config,
                        const bl_slurm_rules *rules, const bl_scales *scales, bl_error *error);
void bl_priorities_free(bl_priorities *priorities);

/* All that does not change while a job waits: the weighted factors of its size, partition, TRES,
 * QOS and association, less its nice. */
double bl_fixed_priority(const bl_priorities *priorities, const bl_request *job, uint32_t queue,
                         const bl_qos *qos);

/* The part of that which a job owes to CPUs that it would be given without asking, as on whole
 * nodes. Slurm does not know of them yet when it sets the job's first priority. */
double bl_priority_of_unasked_cores(const bl_priorities *priorities, const bl_request *job,
                                    uint32_t queue);

uint32_t bl_slurm_priority(const bl_slurm_config *config, const bl_slurm_rules *rules, double fixed,
                           bl_time age, double fair_share);

#endif
