/* Caps on what runs at once, as commands of sacctmgr. Slurm keeps them in a QOS. */
#ifndef BL_APP_PREPARE_SLURM_QUOTA_EDITS_H
#define BL_APP_PREPARE_SLURM_QUOTA_EDITS_H

#include "app/prepare/site/site_scheduler.h"

/* For a parameter of the policy such as MaxCPUsPerUser, and for a value of --limit. */
bool bl_slurm_edit_cap(const char *parameter, const char *value, bl_site_edits *edits,
                       bl_error *error);
bool bl_slurm_edit_limit(const char *text, bl_site_edits *edits, bl_error *error);

#endif
