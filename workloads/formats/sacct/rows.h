/* The meaning of a row of Slurm's accounting, whichever way the file spells it. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_ROWS_H
#define BL_WORKLOADS_FORMATS_SACCT_ROWS_H

#include "workloads/formats/sacct/ask.h"

/* What is remembered from row to row. Start from zeros and the builder, and free it at the end. */
typedef struct bl_sacct_log {
    bl_builder *builder;
    bool takes_steps;    /* the last job row became the workload's last job */
    bool sums_cpu;       /* that row gave no CPU time, so its steps' times are added up */
    char cluster[64];    /* of the first job */
    bl_needs_text needs; /* of the row being read */
    bl_sacct_commands commands;
} bl_sacct_log;

void bl_sacct_log_free(bl_sacct_log *log);

/* Adds a job, takes a step's usage into its job, or counts the row as dropped or bad. The caller
 * sets builder->line. */
bool bl_sacct_add_row(bl_sacct_log *log, const bl_sacct_row *row, bl_error *error);

/* Both are false. The first puts the row's place before the error; the second also appends the
 * command that exports a good file. */
bool bl_sacct_blame(const bl_builder *builder, bl_error *error);
bool bl_sacct_ask_for_export(const bl_builder *builder, bl_error *error);

#endif
