/* Whether the cores of a log's jobs are hardware threads. Slurm counts a node of 128 cores with two
 * threads each as 256 CPUs, while its data sheet and its users say 128. */
#ifndef BL_SIM_THREADS_H
#define BL_SIM_THREADS_H

#include "sim/machine.h"
#include "sim/workload.h"

#define BL_THREADS_MAX 16

/* What a machine or a charging scheme says of its nodes. */
typedef struct bl_threading {
    int64_t threads_per_core;
    int64_t most_cores, most_cores_with_gpus; /* on one node; 0 if there is no such node */
} bl_threading;

void bl_threading_add(bl_threading *nodes, int64_t cores, int64_t gpus);

/* It is so if the nodes have threads, and either the log's format counts them or some job would fit
 * on its nodes only as threads, as in a table made from such a log. */
bool bl_log_counts_threads(const bl_workload *log, const bl_threading *nodes);

/* Tells the user that the log is read so. */
bool bl_note_threads(const bl_threading *nodes, bl_notes *notes, bl_error *error);

/* If the log counts threads, restates the machine in them, with a note. */
bool bl_machine_match_threads(bl_machine *machine, const bl_workload *log, bl_notes *notes,
                              bl_error *error);

#endif
