/* Slurm's multifactor priority. */
#ifndef BL_POLICIES_SLURM_PRIORITY_H
#define BL_POLICIES_SLURM_PRIORITY_H

#include "policies/slurm/config.h"

/* What a job's size and partition are measured against. */
typedef struct bl_slurm_scale {
    double cores, nodes; /* of the machine; a pool has no nodes */
    double job_factor, largest_job_factor;
    double of_partition[BL_FIRST_EXTRA]; /* by resource; only needed with PriorityWeightTRES */
} bl_slurm_scale;

bl_slurm_scale bl_slurm_scale_of(const bl_slurm_config *config, bl_view *view, uint32_t queue);

/* The weighted factors that do not change while a job waits: size, partition and TRES. */
double bl_slurm_fixed_priority(const bl_slurm_config *config, const bl_slurm_rules *rules,
                               const bl_slurm_scale *scale, const bl_request *job);

uint32_t bl_slurm_priority(const bl_slurm_config *config, const bl_slurm_rules *rules, double fixed,
                           bl_time age, double fair_share);

#endif
