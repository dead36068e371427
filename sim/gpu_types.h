/* Types of GPU.
 *
 * Most nodes have one type, so a job's type only narrows its choice of nodes. A type that some node
 * has beside others is also counted, as an extra on nodes such as `gres.gpu:a100`. A job that asks
 * for it takes that extra as well as its GPUs. A job that names no type takes only GPUs, and so
 * never stands in the way of a job that it could have made room for. */
#ifndef BL_SIM_GPU_TYPES_H
#define BL_SIM_GPU_TYPES_H

#include "base/notes.h"
#include "sim/machine.h"
#include "sim/workload.h"

/* `list` is one type for all the node's GPUs, or counts such as a100:2,v100:1. */
bool bl_group_set_gpu_types(bl_machine *machine, bl_node_group *group, const char *list,
                            bl_error *error);

/* Gives the counted types to the groups that have no counts of their own. Call it after the last
 * change to the groups. Fails if a group's counts are more than its GPUs. */
bool bl_machine_spread_gpu_types(bl_machine *machine, bl_error *error);

/* How many of a node's first `gpus` have the type, going by the order of the group's list. */
int64_t bl_group_gpus_of_type(const bl_machine *machine, const bl_node_group *group,
                              const char *type, int64_t gpus);

/* What the job takes of its type on each of its nodes; an amount of 0 if that is not counted. */
bl_extra bl_job_typed_gpus(const bl_machine *machine, const bl_job_names *names, const bl_job *job);

/* Notes the jobs whose types the machine lacks or does not tell apart. */
bool bl_note_gpu_types(const bl_machine *machine, const bl_job_names *names, const bl_job *jobs,
                       size_t count, bl_notes *notes, bl_error *error);

#endif
