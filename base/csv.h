/* Reads any table with a header, as spreadsheets and scripts really save it: separated by commas,
 * semicolons, tabs or another mark, with titles above it, blank rows, quoted line breaks and
 * decimal commas. */
#ifndef BL_BASE_CSV_H
#define BL_BASE_CSV_H

#include <stdint.h>

#include "base/text.h"
#include "batchlab/time.h"

typedef struct bl_csv bl_csv;

/* The position of a column that the file does not have. Its cells are all empty. */
#define BL_CSV_ABSENT SIZE_MAX

/* Reads up to the header, which is the first row with all the `required` names (ending in NULL).
 * Names match whatever their case, blanks and underscores. `text` must outlast the reader, which
 * the caller closes. Gives NULL if there is no such header or the file cannot be read. */
bl_csv *bl_csv_open(bl_text *text, const char *const *required, bl_error *error);

/* The same for a file of its own, which closes with the reader. */
bl_csv *bl_csv_open_file(const char *path, const char *const *required, bl_error *error);
void bl_csv_close(bl_csv *csv);

/* For a file with no header: `names` is the header that it lacks, joined by commas. */
bl_csv *bl_csv_open_headless(bl_text *text, const char *names, bl_error *error);

/* Whether bl_csv_open would find the header in a file that starts with this text. */
bool bl_csv_recognise(const char *start, const char *const *required);

/* A column's position, or BL_CSV_ABSENT. */
size_t bl_csv_column(const bl_csv *csv, const char *name);
size_t bl_csv_column_count(const bl_csv *csv);
const char *bl_csv_column_name(const bl_csv *csv, size_t column);

/* Moves to the next row that is neither blank nor the header again; *found is false at the end.
 * Fails, naming the line, if the row cannot be read or does not fit the header. */
bool bl_csv_next(bl_csv *csv, bool *found, bl_error *error);

/* After bl_csv_next has failed: whether only that row is at fault, so that the next can be read. */
bool bl_csv_can_go_on(const bl_csv *csv);

/* The column of this row that could not be read as a number, or BL_CSV_ABSENT. */
size_t bl_csv_unread_number(const bl_csv *csv);

/* Whether the row is a spreadsheet's total: it starts with such a word, and has no other `id`. */
bool bl_csv_is_total(const bl_csv *csv, size_t id);

/* The line on which the row starts. */
size_t bl_csv_line(const bl_csv *csv);

/* A cell of the row, which lasts until the next row. */
const char *bl_csv_text(const bl_csv *csv, size_t column);

/* These read a cell in the forms of units.h, and an error names its place. An empty cell is an
 * error, so test an optional one first. */
bool bl_csv_real(bl_csv *csv, size_t column, double *value, bl_error *error);
bool bl_csv_integer(bl_csv *csv, size_t column, int64_t *value, bl_error *error);
bool bl_csv_duration(bl_csv *csv, size_t column, bl_time *value, bl_error *error);
bool bl_csv_size(bl_csv *csv, size_t column, int64_t *bytes, bl_error *error);

/* Puts "FILE:LINE: column NAME: " before the error, and is false. BL_CSV_ABSENT blames the row. */
#define bl_csv_blame(csv, column, error) (bl_csv_locate(csv, column, error), false)
void bl_csv_locate(const bl_csv *csv, size_t column, bl_error *error);

#endif
