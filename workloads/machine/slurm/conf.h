/* A machine, and its scheduler's settings, from a slurm.conf or from what scontrol shows. */
#ifndef BL_WORKLOADS_MACHINE_SLURM_CONF_H
#define BL_WORKLOADS_MACHINE_SLURM_CONF_H

#include "sim/machine.h"
#include "workloads/machine/slurm/remarks.h"
#include "workloads/machine/slurm/settings.h"

/* The last release whose defaults were select/linear and priority/basic. */
#define BL_SLURM_LAST_BASIC_RELEASE 2302

/* Any may be absent, but for either `conf` or `shown`. If there are both, the slurm.conf decides,
 * since that is what people edit, and scontrol's output gives the version. */
typedef struct bl_slurm_paths {
    const char *conf, *topology, *gres;
    BL_VEC(const char *) shown;
    bool is_what_if; /* the slurm.conf is not the one under which scontrol was run */
    bool has_events; /* other files say when nodes were down */
} bl_slurm_paths;

/* All zeros is an empty one. */
typedef struct bl_slurm_conf {
    bl_slurm_settings settings;
    const char *version; /* NULL if the files do not say */
    bl_slurm_remarks remarks;
    bl_slurm_lines lines, shown;
} bl_slurm_conf;

/* Both must start empty, and be freed even if this fails. The machine is finished. */
bool bl_slurm_conf_read(bl_slurm_conf *conf, bl_machine *machine, const bl_slurm_paths *paths,
                        bl_error *error);
void bl_slurm_conf_free(bl_slurm_conf *conf);

#endif
