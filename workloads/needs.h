/* How files spell amounts of the extra resources of sim/resource.h. The members of a family are a
 * list as Slurm writes licences, such as `matlab:2,ansys`, in which a missing count is 1. Any other
 * type is a plain number. Readers and writers loop over the types, and know none of them by name.
 */
#ifndef BL_WORKLOADS_NEEDS_H
#define BL_WORKLOADS_NEEDS_H

#include "sim/resource.h"

/* Readers keep a column for each type of extra, and have room for this many. */
#define BL_EXTRA_TYPES_MAX 8

/* The `n`th type of extra, counting from 0; NULL past the last. */
const bl_resource_type *bl_extra_type(size_t n);

/* Adds the amounts that `spelled` gives of one type. If it fails, `needs` holds what it held
 * before. */
bool bl_needs_read(bl_needs_text *needs, const bl_resource_type *type, const char *spelled,
                   bl_error *error);

/* [TYPE:]COUNT, or a type alone. */
typedef struct bl_gpu_item {
    char text[128];
} bl_gpu_item;

/* Slurm's lists of generic resources have the GPUs among them, as in gpu:a100:2,fpga:1. This takes
 * those items out of the list, which is then fit for bl_needs_read, and returns their number. */
size_t bl_gres_take_gpus(char *list, bl_gpu_item *first);

/* Whether a text of needs has any of the type. */
bool bl_needs_have(const char *needs, const bl_resource_type *type);

/* Spells what a text of needs has of one type, or gives "" if it has none. The caller frees it.
 * NULL means that memory ran out. */
char *bl_needs_spell(const char *needs, const bl_resource_type *type, bl_error *error);

#endif
