/* A machine, and its scheduler's settings, from a slurm.conf. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_CONF_H
#define BL_WORKLOADS_MACHINE_SLURM_CONF_H

#include "base/names.h"
#include "sim/machine.h"
#include "workloads/machine/slurm_lines.h"

typedef struct bl_slurm_setting {
    const char *key, *value;
    const char *place; /* FILE:LINE */
} bl_slurm_setting;

/* All zeros is an empty one. */
typedef struct bl_slurm_conf {
    /* What bears on scheduling and is not in the machine, in the file's order. Each item of
     * SchedulerParameters is a setting of its own, with the value "yes" if it has none. */
    BL_VEC(bl_slurm_setting) settings;
    bl_names ignored; /* the keys of partitions and the like that the machine has no place for */
    bl_slurm_lines lines;
} bl_slurm_conf;

/* Finds whether `path`, which may be NULL, is a regular file that starts like a slurm.conf. Only a
 * lack of memory is a failure. */
bool bl_slurm_conf_recognise(const char *path, bool *is_conf, bl_error *error);

/* Both must start empty, and be freed even if this fails. The machine is finished. */
bool bl_slurm_conf_read(bl_slurm_conf *conf, bl_machine *machine, const char *path,
                        bl_error *error);
void bl_slurm_conf_free(bl_slurm_conf *conf);

/* The last value that the file gives a key at the top level, or NULL. */
const char *bl_slurm_conf_value(const bl_slurm_conf *conf, const char *key);

#endif
