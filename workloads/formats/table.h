/* What the readers of logs with a row for each job share. */
#ifndef BL_WORKLOADS_FORMATS_TABLE_H
#define BL_WORKLOADS_FORMATS_TABLE_H

#include "base/csv.h"
#include "workloads/reader.h"

/* Passes the current row to bl_builder_add or bl_builder_drop. */
typedef bool bl_row_reader(void *state, bl_error *error);

/* Calls `read_row` for every row but totals. A row that fails is skipped, as by bl_builder_skip,
 * unless a number in it has thousands separators. `id` is the column that names a job. */
bool bl_table_read(bl_builder *builder, bl_csv *csv, size_t id, bl_row_reader *read_row,
                   void *state, bl_error *error);

/* As bl_builder_check_count and bl_builder_check_stamp, naming the cell. */
bool bl_table_check_count(bl_builder *builder, const bl_csv *csv, size_t column, bl_error *error);
bool bl_table_check_stamp(bl_builder *builder, const bl_csv *csv, size_t column, bl_error *error);

/* Reads a plain number times `unit`, rounded. Fails, naming the cell, if it is no number or is past
 * `largest` on either side of 0. */
bool bl_table_scaled(bl_csv *csv, size_t column, double unit, int64_t largest, int64_t *value,
                     bl_error *error);

/* Reads a date on the builder's clocks. Fails, naming the cell, if it is none. */
bool bl_table_date(bl_builder *builder, bl_csv *csv, size_t column, bl_instant *instant,
                   bl_error *error);

#endif
