/* The curves of a CSV file, matched to a log's jobs. */
#ifndef BL_MODELS_UTILITY_CURVE_TABLE_H
#define BL_MODELS_UTILITY_CURVE_TABLE_H

#include "sim/utility.h"

/* The log's job j has points[starts[j]] up to points[starts[j + 1]], which may be none. */
typedef struct bl_curve_table {
    bl_point *points;
    size_t *starts;
    size_t curve_count;
} bl_curve_table;

/* It must be freed even if this fails. */
bool bl_curve_table_read(bl_curve_table *table, const char *path, const bl_workload *log,
                         bl_error *error);
void bl_curve_table_free(bl_curve_table *table);

#endif
