/* A slurm.conf's settings, handed to the policy and the charging model that are called slurm. */
#ifndef BL_APP_PREPARE_SLURM_SETTINGS_H
#define BL_APP_PREPARE_SLURM_SETTINGS_H

#include "base/json.h"
#include "base/notes.h"
#include "workloads/machine/slurm_conf.h"

/* For slurm, the spec with the file's settings before its own; any other as it is. The caller frees
 * it. */
char *bl_slurm_policy_spec(const bl_slurm_conf *conf, const char *policy, bl_error *error);
char *bl_slurm_charging_spec(const bl_slurm_conf *conf, const char *charging, bl_error *error);

/* If the policy is slurm with settings of its own, adds "slurm_changes": what would make the real
 * scheduler do the same. */
bool bl_slurm_add_changes(const bl_slurm_conf *conf, const char *policy, cJSON *run,
                          bl_error *error);

/* Lists the scheduling settings that neither the machine nor the policy takes. */
bool bl_slurm_note_ignored(const bl_slurm_conf *conf, bl_notes *notes, bl_error *error);

#endif
