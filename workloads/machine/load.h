/* Machines from files and presets, and changes to them. */
#ifndef BL_WORKLOADS_MACHINE_LOAD_H
#define BL_WORKLOADS_MACHINE_LOAD_H

#include "sim/machine.h"

#define BL_MACHINE_PRESETS "workloads/machine/presets"

/* Reads a file or, if there is none of that name, a preset. The machine is finished; on failure it
 * is left empty. */
bool bl_machine_load(bl_machine *machine, const char *source, bl_error *error);

/* Applies `sharing=HOW`, `nodes.GROUP.KEY=VALUE` or `queues.QUEUE.KEY=VALUE` to a cluster. The key
 * is set in every group of that name, except that `count` is their total: the last group grows,
 * and the last ones shrink. Call bl_machine_settle after the last change. */
bool bl_machine_change(bl_machine *machine, const char *setting, bl_error *error);

/* Checks that the keys agree with each other, and finishes the machine. */
bool bl_machine_settle(bl_machine *machine, bl_error *error);

/* The queue of that name, whatever its case; NULL if there is none or `name` is NULL. */
bl_queue *bl_machine_queue(const bl_machine *machine, const char *name);

#endif
