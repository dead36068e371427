/* Machines from files and presets. */
#ifndef BL_WORKLOADS_MACHINE_LOAD_H
#define BL_WORKLOADS_MACHINE_LOAD_H

#include "workloads/machine/change.h"

#define BL_MACHINE_PRESETS "workloads/machine/presets"

/* Reads a file or, if there is none of that name, a preset. The machine is finished, and the caller
 * frees it. On failure it is left empty. */
bool bl_machine_load(bl_machine *machine, const char *source, bl_error *error);

#endif
