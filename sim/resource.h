/* Resources: the things that a job holds while it runs.
 *
 * A machine has a table of resources, and a resource is known by its row there. The first three
 * rows are always cores, memory and GPUs, whose amounts are plain fields for speed. The others are
 * the machine's "extras", such as one row for each licence. Code that treats all resources alike
 * loops from 0 to bl_machine_resource_count.
 *
 * Each resource is of one of the types in resource.c, and readers loop over those. */
#ifndef BL_SIM_RESOURCE_H
#define BL_SIM_RESOURCE_H

#include "base/chars.h"
#include "base/memory.h"
#include "batchlab/site.h"

/* The most of an extra that a machine may have or a job may ask for. */
#define BL_EXTRA_MAX 1000000000

typedef enum bl_scope {
    BL_ON_NODES,     /* each node has its own; a job asks for so much of an extra on each node */
    BL_MACHINE_WIDE, /* one stock serves all nodes */
} bl_scope;

typedef struct bl_resource_type {
    const char *name; /* its key in machine files, jobs files, limits and results */
    const char *noun; /* for people, in the plural */
    const char *unit; /* NULL for things that are counted */
    bl_scope scope;
    bool is_family; /* it has members with names of their own, as in `licenses.matlab` */
} bl_resource_type;

/* Indexed by BL_CORES, BL_MEMORY and BL_GPUS. The types of extras begin at BL_FIRST_EXTRA, and the
 * table ends with a NULL name. */
extern const bl_resource_type bl_resource_types[];

/* The extras that count GPUs a second time; see sim/gpus/gpu_types.h. A type follows the first. */
#define BL_GPUS_OF_TYPE "gres.gpu:"
#define BL_WHOLE_GPUS "gres.whole_gpus"

/* The type of a resource's name, such as "gpus" or "licenses.matlab"; NULL if there is none. */
const bl_resource_type *bl_resource_type_of(const char *name);

/* Amounts of the three resources that every job and node has. */
typedef struct bl_resources {
    int32_t cores, gpus;
    int64_t memory; /* bytes */
} bl_resources;

static inline int64_t bl_resources_get(const bl_resources *amounts, uint32_t resource)
{
    return resource == BL_CORES    ? amounts->cores
           : resource == BL_MEMORY ? amounts->memory
                                   : amounts->gpus;
}

static inline bl_resources bl_resources_plus(bl_resources a, bl_resources b)
{
    return (bl_resources){a.cores + b.cores, a.gpus + b.gpus, a.memory + b.memory};
}

static inline bl_resources bl_resources_minus(bl_resources a, bl_resources b)
{
    return (bl_resources){a.cores - b.cores, a.gpus - b.gpus, a.memory - b.memory};
}

/* So much of one extra. */
typedef struct bl_extra {
    uint32_t resource;
    int32_t amount;
} bl_extra;

/* A borrowed list, in which no resource is named twice. All zeros is an empty one. */
typedef struct bl_extra_list {
    const bl_extra *items;
    size_t count;
} bl_extra_list;

static inline int32_t bl_extra_list_get(bl_extra_list list, uint32_t resource)
{
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].resource == resource)
            return list.items[i].amount;
    return 0;
}

/* A log is read before its machine is known, so a job's extras are first kept by name, as a text of
 * "needs" such as "licenses.matlab=1,licenses.ansys=2". sim/demands.h turns that into rows. */
typedef struct bl_need {
    const bl_resource_type *type;
    char name[128];     /* of the resource: "licenses.matlab" */
    const char *member; /* into `name`: "matlab", or "" if the type is no family */
    int32_t amount;
} bl_need;

/* All zeros is empty. Otherwise `items` ends with a NUL that `count` leaves out, so setting `count`
 * to 0 begins the next job's. The owner frees `items`. */
typedef bl_chars bl_needs_text;

/* Sets the name of `need`. `member` is ignored unless the type is a family. Fails if it is empty,
 * too long, or has a comma or an equals sign. */
bool bl_need_name(bl_need *need, const bl_resource_type *type, const char *member, bl_error *error);

/* Adds a need, unless its amount is 0. Fails as above, or if the amount is out of range. */
bool bl_needs_add(bl_needs_text *text, const bl_resource_type *type, const char *member,
                  int64_t amount, bl_error *error);

/* Reads the next need of a text that bl_needs_add made, and moves past it. False at the end. */
bool bl_needs_next(const char **text, bl_need *need);

#endif
