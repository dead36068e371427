/* The columns of sacct's output, as a header or the user gives them. */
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

/* Whether the column's cells may hold the delimiter. */
bool bl_sacct_may_span(const bl_sacct_layout *layout, size_t column);

/* The text between two delimiters. */
typedef struct bl_sacct_piece {
    char *start, *end;
} bl_sacct_piece;

typedef BL_VEC(bl_sacct_piece) bl_sacct_pieces;

static inline bl_sacct_piece bl_sacct_trim(bl_sacct_piece piece)
{
    while (piece.start < piece.end && *piece.start == ' ')
        piece.start++;
    while (piece.end > piece.start && piece.end[-1] == ' ')
        piece.end--;
    return piece;
}

#endif
