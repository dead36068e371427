/* Slurm's multifactor priority. */
#ifndef BL_POLICIES_SLURM_PRIORITY_H
#define BL_POLICIES_SLURM_PRIORITY_H

#include "batchlab/request.h"
#include "policies/slurm/config.h"
#include "sim/machine.h"

/* The weighted factors that do not change while a job waits: size, partition and TRES. */
double bl_slurm_fixed_priority(const bl_slurm_config *config, const bl_slurm_rules *rules,
                               const bl_machine *machine, const bl_queue *queue,
                               const bl_request *job);

uint32_t bl_slurm_priority(const bl_slurm_config *config, const bl_slurm_rules *rules, double fixed,
                           bl_time age, double fair_share);

#endif
