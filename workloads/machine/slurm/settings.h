/* The settings of the whole cluster, in a slurm.conf or in scontrol's output. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_SETTINGS_H
#define BL_WORKLOADS_MACHINE_SLURM_SETTINGS_H

#include "base/names.h"
#include "workloads/machine/slurm/lines.h"

typedef struct bl_slurm_setting {
    const char *key, *value;
    const char *place; /* FILE:LINE */
    bool is_tuning;    /* an item of SchedulerParameters; its value is "yes" if it has none */
} bl_slurm_setting;

/* All zeros is empty. */
typedef struct bl_slurm_settings {
    BL_VEC(bl_slurm_setting) all; /* each key once */
    bl_names keys;                /* in lower case, and in the same order */
} bl_slurm_settings;

/* As in Slurm, the last line that gives a key decides. The lines must outlast the settings, which
 * the caller frees even if this fails. */
bool bl_slurm_settings_read(bl_slurm_settings *settings, const bl_slurm_lines *lines,
                            bl_error *error);
void bl_slurm_settings_free(bl_slurm_settings *settings);

/* Keys match in any case. Both give NULL if there is no such setting, or its value is empty. */
const bl_slurm_setting *bl_slurm_setting_find(const bl_slurm_settings *settings, const char *key);
const char *bl_slurm_setting_value(const bl_slurm_settings *settings, const char *key);

#endif
