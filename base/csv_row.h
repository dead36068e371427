/* The lower half of csv.h: libcsv's callbacks turned into a row of cells. */
#ifndef BL_BASE_CSV_ROW_H
#define BL_BASE_CSV_ROW_H

#include <csv.h>

#include "base/memory.h"

/* All zeros is a row that has not been started. It owns its cells, and the caller frees it. */
typedef struct bl_csv_row {
    struct csv_parser parser;
    BL_VEC(char) bytes;
    BL_VEC(size_t) cells; /* offsets into `bytes` */
    size_t length;        /* of the text fed so far */
    bool complete;        /* false within a quoted cell that goes on in the next line */
    bool malformed;       /* a quote is out of place */
    bool out_of_memory;
} bl_csv_row;

/* Empties the row. It must be called before the first line of each. */
void bl_csv_row_start(bl_csv_row *row, char separator);

/* Makes quotes ordinary characters in the row that has just been started. */
void bl_csv_row_ignore_quotes(bl_csv_row *row);

/* Adds a line, given without its ending. Fails only if memory runs out; a quote that is out of
 * place sets `malformed`. */
bool bl_csv_row_feed(bl_csv_row *row, const char *line, size_t length, bl_error *error);

/* The cell's text, which lasts until the row is fed or started again. It is "" past the last cell.
 */
const char *bl_csv_row_cell(const bl_csv_row *row, size_t position);

/* The number of cells, without the empty ones at the end. */
size_t bl_csv_row_width(const bl_csv_row *row);

void bl_csv_row_free(bl_csv_row *row);

#endif
