/* Types of GPU.
 *
 * Most nodes have one type, so a job's type only narrows its choice of nodes. A type that some node
 * has beside others is also counted, as an extra on nodes such as `gres.gpu:a100`. A job that asks
 * for it takes that extra as well as its GPUs. A job that names no type takes only GPUs, and so
 * never stands in the way of a job that it could have made room for.
 *
 * MIG slices are types too (sim/gpus/gpu_cuts.h). Where there are any, each node's other GPUs are
 * counted as the extra BL_WHOLE_GPUS, which a job takes unless a slice will do for it. */
#ifndef BL_SIM_GPUS_GPU_TYPES_H
#define BL_SIM_GPUS_GPU_TYPES_H

#include "base/notes.h"
#include "sim/machine.h"
#include "sim/workload.h"

/* `list` is one type for all the node's GPUs, counts such as a100:2,v100:1, or NULL for no type. */
bool bl_group_set_gpu_types(bl_machine *machine, bl_node_group *group, const char *list,
                            bl_error *error);

/* Gives the counted types to the groups that have no counts of their own. Call it after the last
 * change to the groups. Fails if a group's counts are more than its GPUs. */
bool bl_machine_spread_gpu_types(bl_machine *machine, bl_error *error);

/* How many of a node's first `gpus` have the type, going by the order of the group's list. */
int64_t bl_group_gpus_of_type(const bl_machine *machine, const bl_node_group *group,
                              const char *type, int64_t gpus);

/* The group's types by position, with how many a node has; NULL after the last. */
const char *bl_group_gpu_type(const bl_machine *machine, const bl_node_group *group,
                              size_t position, int32_t *count);

/* The first of them that is no slice; NULL if there is none. */
const char *bl_group_whole_gpu_type(const bl_machine *machine, const bl_node_group *group);

/* Whether a job that asks for the type, or with "" for none, may use the group. If no node has the
 * slice that it wants, it gets the least that is as large, or else a whole GPU. */
bool bl_group_suits_gpu_type(const bl_machine *machine, const bl_node_group *group,
                             const char *type);

/* What a job takes on each of its nodes. An amount is 0 if that is not counted. */
typedef struct bl_gpu_demand {
    bl_extra typed, whole;
} bl_gpu_demand;

/* With `any_will_do`, a job that names no type may get a slice. */
bl_gpu_demand bl_job_gpu_demand(const bl_machine *machine, const bl_job_names *names,
                                const bl_job *job, bool any_will_do);

/* The most GPUs that a job with these extras may have on one node; 0 for any number. */
int32_t bl_most_gpus_on_a_node(const bl_machine *machine, bl_extra_list extras);

/* The type that such a job has in the group. If it is not tied to one, the group's `gpu_type`. */
const char *bl_gpu_type_on(const bl_machine *machine, const bl_node_group *group,
                           bl_extra_list extras);

/* Notes the jobs whose types the machine lacks or does not tell apart. */
bool bl_note_gpu_types(const bl_machine *machine, const bl_job_names *names, const bl_job *jobs,
                       size_t count, bl_notes *notes, bl_error *error);

#endif
