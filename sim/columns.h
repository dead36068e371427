/* The further columns of a table of jobs, kept as text for formulas and policies. The workload owns
 * the texts. Functions that change them fail only if memory runs out. */
#ifndef BL_SIM_COLUMNS_H
#define BL_SIM_COLUMNS_H

#include "sim/workload.h"

/* Whether two names are the same but for their case, blanks and underscores. */
bool bl_column_names_match(const char *a, const char *b);

/* The column whose name matches; 0 if there is none. */
bl_name bl_extras_find(const bl_extras *extras, const char *name);

/* Finds the column, or adds it with empty cells for the jobs so far. */
bool bl_extras_add_column(bl_extras *extras, const char *name, bl_name *column, bl_error *error);

/* `job` is in the workload's ids. Reading gives "" for job 0, column 0 and cells never set. */
bool bl_extras_set(bl_extras *extras, bl_name job, bl_name column, const char *text,
                   bl_error *error);
const char *bl_extras_text(const bl_extras *extras, bl_name job, bl_name column);

#endif
