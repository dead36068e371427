/* DefMemPerCPU and the like, which both the cluster and a partition may set. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_JOB_DEFAULTS_H
#define BL_WORKLOADS_MACHINE_SLURM_JOB_DEFAULTS_H

#include "sim/machine.h"

bool bl_slurm_is_job_default(const char *key);

/* Sets one of those keys. */
bool bl_slurm_job_default_set(bl_job_defaults *defaults, const char *key, const char *value,
                              bl_error *error);

/* A partition's own, with the cluster's for what it leaves unset. */
bl_job_defaults bl_slurm_job_defaults_merge(bl_job_defaults own, const bl_job_defaults *cluster);

#endif
