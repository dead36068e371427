/* The keys that describe a machine, shared by its file and by --machine-set. */
#ifndef BL_WORKLOADS_MACHINE_FIELDS_H
#define BL_WORKLOADS_MACHINE_FIELDS_H

#include "sim/machine.h"

/* The queue of that name, whatever its case; NULL if there is none or `name` is NULL. */
bl_queue *bl_machine_queue(const bl_machine *machine, const char *name);

/* Whether the queue names the group. One that names none may use all. */
bool bl_queue_lists(const bl_queue *queue, uint32_t group);

/* Says that no group answers to the name, and which do. It returns false. */
bool bl_fail_unknown_group(const bl_machine *machine, const char *name, bl_error *error);

/* Each checks `text` and sets one key, leaving the machine's totals to bl_machine_finish. Lists are
 * separated by commas. An error names the key. */
bool bl_node_group_set(bl_machine *machine, bl_node_group *group, const char *key, const char *text,
                       bl_error *error);
bool bl_queue_set(bl_machine *machine, bl_queue *queue, const char *key, const char *text,
                  bl_error *error);
bool bl_sharing_set(bl_machine *machine, const char *text, bl_error *error);

/* The present value of a key that holds a number or a flag, as bl_param_get gives it; else NULL. */
const char *bl_node_group_get(const bl_node_group *group, const char *key, bl_label *room);
const char *bl_queue_get(const bl_machine *machine, const bl_queue *queue, const char *key,
                         bl_label *room);

/* The type of extra, of this scope, that a key such as `licenses.matlab` starts with; else NULL. */
const bl_resource_type *bl_extra_type_of_key(const char *key, bl_scope scope);

/* Sets the amount of an extra from such a key. `group` is NULL for one that is machine-wide. */
bool bl_extra_set(bl_machine *machine, bl_node_group *group, const char *key, const char *text,
                  bl_error *error);

/* Checks what no single key can show, such as limits that contradict each other, and finishes the
 * machine. */
bool bl_machine_validate(bl_machine *machine, bl_error *error);

#endif
