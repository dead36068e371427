/* Which of the files that a user gives for a Slurm site are used, and for what. */
#ifndef BL_APP_PREPARE_SLURM_FILES_H
#define BL_APP_PREPARE_SLURM_FILES_H

#include "app/prepare/site/site_scheduler.h"
#include "workloads/machine/slurm/conf.h"

/* The hooks `gather` and `list_includes` of site_scheduler.h. */
bool bl_slurm_gather(const char *machine, const bl_names *folder, bl_site_files *files,
                     bl_error *error);
bool bl_slurm_list_includes(const bl_site_file *file, bl_names *paths, bl_error *error);

/* As bl_slurm_conf_read, from what was gathered. */
bool bl_slurm_read_machine(const bl_site_files *files, bl_slurm_conf *conf, bl_machine *machine,
                           bl_error *error);

#endif
