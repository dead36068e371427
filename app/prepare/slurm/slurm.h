/* Slurm as a site scheduler: a slurm.conf gives the machine, and settings for the policy and the
 * charging model that are called slurm. */
#ifndef BL_APP_PREPARE_SLURM_SLURM_H
#define BL_APP_PREPARE_SLURM_SLURM_H

#include "app/prepare/site/site_scheduler.h"

extern const bl_site_scheduler bl_slurm_site;

#endif
