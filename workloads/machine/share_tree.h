/* Associations by the names of their accounts and users, whatever their case. */
#ifndef BL_WORKLOADS_MACHINE_SHARE_TREE_H
#define BL_WORKLOADS_MACHINE_SHARE_TREE_H

#include "base/names.h"
#include "sim/accounts.h"

/* What a site says of one association. */
typedef struct bl_share_terms {
    double shares;
    bl_caps limits;
    int64_t jobs_per_user; /* Slurm's MaxJobs, which those below inherit; 0 if it is not set */
} bl_share_terms;

#define BL_EQUAL_SHARE ((bl_share_terms){.shares = 1})

typedef struct bl_share_tree {
    BL_VEC(bl_association) associations;
    BL_VEC(int64_t) jobs_per_user; /* by association */
    bl_names keys;                 /* a key's number is its association's position */
    bl_names users;
    BL_VEC(uint32_t) first_of_user; /* by `users`, from the first */
} bl_share_tree;

#define BL_NO_ASSOCIATION UINT32_MAX

/* Makes a tree of the root alone. It must be freed even if this fails. */
bool bl_share_tree_init(bl_share_tree *tree, const bl_share_terms *root, bl_error *error);
void bl_share_tree_free(bl_share_tree *tree);

/* Gives the position of an association, or BL_NO_ASSOCIATION. A NULL user means the account itself.
 * The account "" is the root. */
uint32_t bl_share_tree_find(const bl_share_tree *tree, const char *account, const char *user);

/* The user's first association in any account. */
uint32_t bl_share_tree_find_user(const bl_share_tree *tree, const char *user);

/* Adds an association that is not yet there, as the last one. The names are copied. */
bool bl_share_tree_add(bl_share_tree *tree, uint32_t parent, const char *account, const char *user,
                       const bl_share_terms *terms, bl_error *error);

#endif
