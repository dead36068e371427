/* Changes to a machine that has been read, as --machine-set asks for them. */
#ifndef BL_WORKLOADS_MACHINE_CHANGE_H
#define BL_WORKLOADS_MACHINE_CHANGE_H

#include "base/notes.h"
#include "workloads/machine/fields.h"

/* Applies `sharing=HOW`, `nodes.GROUP.KEY=VALUE`, `queues.QUEUE.KEY=VALUE`, or the amount of an
 * extra such as `licenses.matlab=2`. A group's key is set in every group of that name, except that
 * `count` is their total: the last group grows, and the last ones shrink. A name that no group has
 * adds one. Call bl_machine_settle after the last change. After a failure the machine may be partly
 * changed, and is only fit to be freed. */
bool bl_machine_change(bl_machine *machine, const char *setting, bl_error *error);

/* Checks that new groups are whole, lets every queue use those that were given to none, and then
 * does as bl_machine_validate. */
bool bl_machine_settle(bl_machine *machine, bl_notes *notes, bl_error *error);

/* The present value of a KEY that holds a number or a flag; NULL for any other. It lasts as long as
 * `room` does. */
const char *bl_machine_get(const bl_machine *machine, const char *path, bl_label *room);

#endif
