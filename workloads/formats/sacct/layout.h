/* The columns of sacct's output, and the splitting of a line into them. */
#ifndef BL_WORKLOADS_FORMATS_SACCT_LAYOUT_H
#define BL_WORKLOADS_FORMATS_SACCT_LAYOUT_H

#include "workloads/formats/sacct/rows.h"

enum {
    BL_SACCT_COLUMNS_MAX = 256
};

typedef struct bl_sacct_layout {
    bl_sacct_column columns[BL_SACCT_COLUMNS_MAX];
    size_t count;
    size_t padding;     /* empty fields after the last column, as sacct -p writes one */
    char delimiter[16]; /* " " for fixed widths too */
    bool quotes;        /* a spreadsheet may have quoted the cells */
} bl_sacct_layout;

/* Each of these fills the layout, which borrows nothing from the line. It is false if the line is
 * not what it looks for. */
bool bl_sacct_layout_from_header(bl_sacct_layout *layout, const char *line, size_t length);
bool bl_sacct_layout_from_names(bl_sacct_layout *layout, const char *names, const char *row,
                                size_t length);
bool bl_sacct_layout_from_xdmod(bl_sacct_layout *layout, const char *row, size_t length);

/* The text between two delimiters. */
typedef struct bl_sacct_piece {
    char *start, *end;
} bl_sacct_piece;

typedef enum bl_sacct_match {
    BL_SACCT_MATCHED,
    BL_SACCT_TEXT_GUESSED, /* only the border between columns of free text is uncertain */
    BL_SACCT_UNMATCHED,
} bl_sacct_match;

/* Joins the pieces of a line that has more of them than columns, leaving one for each column. */
bl_sacct_match bl_sacct_join_pieces(const bl_sacct_layout *layout, bl_sacct_piece *pieces,
                                    size_t count);

#endif
