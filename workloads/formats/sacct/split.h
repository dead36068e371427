/* Cutting sacct's delimited output into rows and cells. sacct quotes nothing, so free text may hold
 * the delimiter and line breaks, and only the shapes of the other columns tell where it ends. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_SPLIT_H
#define BL_WORKLOADS_FORMATS_SACCT_SPLIT_H

#include "workloads/formats/sacct/layout.h"

/* Cuts the text at every delimiter, but for the layout's padding. A NUL must follow it. */
bool bl_sacct_split(const bl_sacct_layout *layout, char *text, size_t length,
                    bl_sacct_pieces *pieces, bl_error *error);

/* How many pieces the line has, with any padding. */
size_t bl_sacct_count_pieces(const bl_sacct_layout *layout, const char *line);

/* Whether the line begins a row, and does not go on with the free text of the row before. */
bool bl_sacct_starts_row(const bl_sacct_layout *layout, const char *line, bool last_row_is_short);

typedef enum bl_sacct_match {
    BL_SACCT_MATCHED,
    BL_SACCT_TEXT_GUESSED, /* only the border of some free text is uncertain */
    BL_SACCT_UNMATCHED,
} bl_sacct_match;

/* Joins pieces, of which there are at least as many as columns, to leave one for each column. They
 * are spoilt if there is no match. Fails only if memory runs out. */
bool bl_sacct_join_pieces(const bl_sacct_layout *layout, bl_sacct_pieces *pieces,
                          bl_sacct_match *match, bl_error *error);

#endif
