/* The columns of a jobs CSV, and how --columns finds them in any other table. */
#ifndef BL_WORKLOADS_FORMATS_JOB_COLUMNS_H
#define BL_WORKLOADS_FORMATS_JOB_COLUMNS_H

#include "base/csv.h"
#include "workloads/needs.h"

typedef enum bl_job_column {
    BL_COLUMN_ID,
    BL_COLUMN_SUBMIT,
    BL_COLUMN_RUNTIME,
    BL_COLUMN_CORES,
    BL_COLUMN_LIMIT,
    BL_COLUMN_NODES,
    BL_COLUMN_MEMORY,
    BL_COLUMN_GPUS,
    BL_COLUMN_USER,
    BL_COLUMN_ACCOUNT,
    BL_COLUMN_QUEUE,
    BL_COLUMN_APP,
    BL_COLUMN_WAIT,
    BL_COLUMN_FEATURES,
    BL_COLUMN_CPU_TIME,
    BL_COLUMN_PEAK_MEMORY,
    BL_COLUMN_BYTES_READ,
    BL_COLUMN_BYTES_WRITTEN,
    BL_COLUMN_AFTER,
    BL_COLUMN_THINK,
    BL_COLUMN_START,
    BL_COLUMN_END,
    /* The columns from here on are also kept as text for formulas, which could use their names
     * before they had a meaning. */
    BL_COLUMN_ARRAY,
    BL_COLUMN_CANCEL,
    BL_COLUMN_QOS,
    BL_COLUMN_BILLING,
    BL_COLUMN_GPU_TYPE,
    BL_COLUMN_ENERGY,
    BL_COLUMN_FIRST_NEED, /* there is one for each bl_extra_type */
    BL_COLUMN_COUNT = BL_COLUMN_FIRST_NEED + BL_EXTRA_TYPES_MAX
} bl_job_column;

typedef struct bl_job_columns {
    size_t at[BL_COLUMN_COUNT];        /* a position, or BL_CSV_ABSENT */
    size_t namesakes[BL_COLUMN_COUNT]; /* the same for the column with our name, used or not */
    bool is_named[BL_COLUMN_COUNT];    /* whether --columns asked for it */
    /* What a plain number counts, in milliseconds, bytes or things; 0 if --columns does not say. */
    double units[BL_COLUMN_COUNT];
} bl_job_columns;

/* Our name for a column; NULL for that of a type of extra which does not exist. */
const char *bl_job_column_name(size_t column);

/* Opens the table and finds its columns. `option` is the text of --columns, or NULL. The caller
 * closes the table. Fails if the option is faulty or a required column is missing. */
bl_csv *bl_job_columns_open(bl_text *text, const char *option, bl_job_columns *columns,
                            bl_error *error);

/* Whether a file that starts with this text has our own header. */
bool bl_job_columns_recognise(const char *start);

#endif
