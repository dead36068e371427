/* Writing users' text into CSV files. */
#ifndef BL_BASE_CSV_WRITE_H
#define BL_BASE_CSV_WRITE_H

#include <stdbool.h>
#include <stdio.h>

/* Writes one cell, quoted if need be. Text that a spreadsheet would run, such as =1+1, gets a
 * leading apostrophe, which csv.h removes again. The caller checks ferror. */
void bl_csv_write_text(FILE *out, const char *text);

/* Whether `text` is a formula after any leading apostrophes, and so is written with one more. */
bool bl_csv_needs_apostrophe(const char *text);

#endif
