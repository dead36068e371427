/* A row of Slurm's accounting as text, before it is given a meaning. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_CELLS_H
#define BL_WORKLOADS_FORMATS_SACCT_CELLS_H

#include "workloads/formats/sacct/fields.h"
#include "workloads/reader.h"

/* The values as sacct prints them, borrowed from the line; "" where there is none. */
typedef struct bl_sacct_row {
    const char *cells[BL_SACCT_UNUSED + 1];
} bl_sacct_row;

void bl_sacct_row_clear(bl_sacct_row *row);
const char *bl_sacct_row_id(const bl_sacct_row *row);

/* Refuses the file if a spreadsheet has changed a number of the row. The caller adds the line. */
bool bl_sacct_check_numbers(bl_builder *builder, const bl_sacct_row *row, bl_error *error);

/* These leave the value alone if the cell is empty. An amount is read only if it is not yet
 * positive, so the first of several fields that gives one holds. */
bool bl_sacct_row_duration(const bl_sacct_row *row, bl_sacct_field field, bl_time unit,
                           bl_time *duration, bl_error *error);
bool bl_sacct_row_amount(const bl_sacct_row *row, bl_sacct_field field, int64_t *amount,
                         bl_error *error);

/* Puts the field's name before the error, and is false. */
#define bl_sacct_blame_field(field, error) bl_fail_in(error, "%s", bl_sacct_field_name(field))

#endif
