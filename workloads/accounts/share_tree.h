/* Associations by the names of their accounts, users and partitions, whatever their case. */
#ifndef BL_WORKLOADS_ACCOUNTS_SHARE_TREE_H
#define BL_WORKLOADS_ACCOUNTS_SHARE_TREE_H

#include "sim/accounts.h"

/* What a site says of one association. Names are among the tree's `texts`, and 0 if unset. */
typedef struct bl_share_terms {
    double shares;
    int64_t priority; /* -1 if unset */
    bl_quota_span quotas;
    bl_name default_account; /* of a user */
    bl_name default_qos;
    bl_name allowed_qos; /* a list, whose items may be changes to the parent's such as +high */
} bl_share_terms;

#define BL_EQUAL_SHARE ((bl_share_terms){.shares = 1, .priority = -1})

/* The account "" is the root. */
typedef struct bl_association_name {
    const char *account;
    const char *user;      /* NULL for the account itself */
    const char *partition; /* "" or NULL for any */
} bl_association_name;

typedef struct bl_share_entry {
    uint32_t parent; /* an earlier one; the root, at 0, is its own */
    bool is_user;
    bl_share_terms terms;
} bl_share_entry;

/* All zeros is empty, and the first to be added must be the root. */
typedef struct bl_share_tree {
    BL_VEC(bl_share_entry) entries;
    bl_names texts;
    bl_names keys; /* a key's number is its entry's position */
    bl_names users;
    BL_VEC(bl_name) account_of_user; /* by `users`, from the first */
} bl_share_tree;

#define BL_NO_ASSOCIATION UINT32_MAX

void bl_share_tree_free(bl_share_tree *tree);

/* Adds an association that is not yet there, as the last one. */
bool bl_share_tree_add(bl_share_tree *tree, uint32_t parent, bl_association_name name,
                       const bl_share_terms *terms, bl_error *error);

/* The position of exactly this association, or BL_NO_ASSOCIATION. */
uint32_t bl_share_tree_find(const bl_share_tree *tree, bl_association_name name);

/* The `default_account` of the user's first association; "" if there is none. */
const char *bl_share_tree_account_of(const bl_share_tree *tree, const char *user);

/* The QOS of the association's jobs that name none. */
const char *bl_share_tree_default_qos(const bl_share_tree *tree, uint32_t association);
bool bl_share_tree_allows_qos(const bl_share_tree *tree, uint32_t association, const char *qos);

#endif
