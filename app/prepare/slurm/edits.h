/* Changes to a scenario, as lines of a slurm.conf and as commands of sacctmgr. */
#ifndef BL_APP_PREPARE_SLURM_EDITS_H
#define BL_APP_PREPARE_SLURM_EDITS_H

#include "app/prepare/site/site_scheduler.h"
#include "workloads/machine/slurm/conf.h"

/* As the hook `write_edits` of site_scheduler.h. `conf` is NULL if there is no site. */
bool bl_slurm_write_edits(const bl_slurm_conf *conf, const bl_site_change *changes, size_t count,
                          bl_site_edits *edits, bl_error *error);

#endif
