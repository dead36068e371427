/* The associations that a file lists, before they form a tree. */
#ifndef BL_WORKLOADS_ACCOUNTS_SHARE_ROWS_H
#define BL_WORKLOADS_ACCOUNTS_SHARE_ROWS_H

#include "workloads/accounts/quota_fields.h"
#include "workloads/accounts/share_tree.h"

#define BL_ACCOUNT_DEPTH_MAX 64

/* The columns that give a number of shares. In a table, FairShare is sshare's factor instead. */
#define BL_SHARES_COLUMNS "RawShares,Raw Shares,Share,Shares"

/* Its names are in the `names` of the rows. */
typedef struct bl_share_row {
    bl_name account, user; /* the user is 0 in an account's own row */
    bl_name parent;        /* of an account; 0 if the file does not say */
    bl_name partition;     /* of a user; 0 for any */
    bl_share_terms terms;
    size_t line;
} bl_share_row;

/* Start with the first three set. The owner frees the items of `all`. */
typedef struct bl_share_rows {
    bl_names *names;
    bl_quotas *quotas;
    bl_notes *notes;
    BL_VEC(bl_share_row) all;

    bl_name cluster, dump_parent;
    bool is_indented;                        /* the accounts' blanks show their depth */
    bl_name ancestors[BL_ACCOUNT_DEPTH_MAX]; /* the last account at each depth */
} bl_share_rows;

/* Takes a row of a table, or any line of a dump but a QOS's. */
bool bl_share_rows_add(bl_share_rows *rows, const bl_export_record *record, bl_error *error);

#endif
