/* How much of a physical GPU each of a job's GPUs is: 1, unless they are MIG slices. Bills, use and
 * power go by this, while placing and limits count devices. */
#ifndef BL_SIM_GPUS_GPU_FRACTIONS_H
#define BL_SIM_GPUS_GPU_FRACTIONS_H

#include "sim/schedule.h"

/* On a node of the group, for a job with these extras. One that is not tied to a type there gets
 * the mean. */
double bl_gpu_fraction_on(const bl_machine *machine, const bl_node_group *group,
                          bl_extra_list extras);

/* By the type that the log says it asked for, or else was given. */
double bl_logged_gpu_fraction(const bl_workload *log, const bl_job *job);

/* By the stint's nodes or, if it has none, by the log. */
double bl_stint_gpu_fraction(const bl_machine *machine, const bl_workload *log,
                             const bl_schedule *schedule, const bl_stint *stint);

#endif
