/* The lower half of shares.h: the associations that a file lists, before they form a tree. */
#ifndef BL_WORKLOADS_MACHINE_SHARE_ROWS_H
#define BL_WORKLOADS_MACHINE_SHARE_ROWS_H

#include "base/notes.h"
#include "base/text.h"
#include "workloads/machine/share_tree.h"

typedef struct bl_share_row {
    bl_name account, user; /* the user is 0 in an account's own row */
    bl_name parent;        /* of an account; 0 if the file does not say */
    bl_share_terms terms;
    size_t line;
} bl_share_row;

/* All zeros is empty. */
typedef struct bl_share_rows {
    BL_VEC(bl_share_row) all;
    bl_names names;
} bl_share_rows;

#define BL_ACCOUNT_DEPTH_MAX 64

/* Adds the rows of any of the three exports, with notes on what is ignored. The caller frees `all`
 * and `names`, even if this fails. */
bool bl_share_rows_read(bl_share_rows *rows, bl_text *text, bl_notes *notes, bl_error *error);

#endif
