/* What the job in a row of Slurm's accounting was given, and failing that what it asked for. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_RESOURCES_H
#define BL_WORKLOADS_FORMATS_SACCT_RESOURCES_H

#include "workloads/formats/sacct/cells.h"

/* `job` starts as zeros. */
bool bl_sacct_read_resources(const bl_sacct_row *row, bl_sacct_resources *job, bl_error *error);

/* Gives the record, which has its nodes, its extra resources. It borrows them from `needs`. */
bool bl_sacct_read_needs(bl_builder *builder, bl_needs_text *needs, const bl_sacct_row *row,
                         bl_record *record, bl_error *error);

#endif
