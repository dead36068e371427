#include "workloads/machine/share_tree.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct key {
    char text[512];
} key;

static key key_of(const char *account, const char *user)
{
    key made;
    snprintf(made.text, sizeof made.text, "%.255s%s%.255s",
             strcasecmp(account, "root") == 0 ? "" : account, user ? "\n" : "", user ? user : "");
    for (char *at = made.text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return made;
}

static bool push(bl_share_tree *tree, uint32_t parent, bool is_user, const bl_share_terms *terms,
                 bl_error *error)
{
    int64_t inherited = tree->jobs_per_user.count ? tree->jobs_per_user.items[parent] : 0;
    int64_t jobs = terms->jobs_per_user ? terms->jobs_per_user : inherited;
    bl_association association = {parent, is_user, terms->shares, terms->limits};
    if (is_user && jobs && (!association.limits.jobs || jobs < association.limits.jobs))
        association.limits.jobs = jobs;
    return bl_vec_push(&tree->associations, association, error) &&
           bl_vec_push(&tree->jobs_per_user, jobs, error);
}

bool bl_share_tree_init(bl_share_tree *tree, const bl_share_terms *root, bl_error *error)
{
    *tree = (bl_share_tree){0};
    return push(tree, 0, false, root, error);
}

void bl_share_tree_free(bl_share_tree *tree)
{
    free(tree->associations.items);
    free(tree->jobs_per_user.items);
    free(tree->first_of_user.items);
    bl_names_free(&tree->keys);
    bl_names_free(&tree->users);
    *tree = (bl_share_tree){0};
}

uint32_t bl_share_tree_find(const bl_share_tree *tree, const char *account, const char *user)
{
    key wanted = key_of(account, user);
    bl_name found = bl_names_find(&tree->keys, wanted.text);
    return found || !*wanted.text ? found : BL_NO_ASSOCIATION;
}

uint32_t bl_share_tree_find_user(const bl_share_tree *tree, const char *user)
{
    bl_name found = bl_names_find(&tree->users, key_of("", user).text);
    return found ? tree->first_of_user.items[found - 1] : BL_NO_ASSOCIATION;
}

bool bl_share_tree_add(bl_share_tree *tree, uint32_t parent, const char *account, const char *user,
                       const bl_share_terms *terms, bl_error *error)
{
    key whole = key_of(account, user), alone = key_of("", user);
    bl_name position, known;
    if (!bl_names_intern(&tree->keys, whole.text, strlen(whole.text), &position, error) ||
        !push(tree, parent, user != NULL, terms, error))
        return false;
    return !user || bl_names_find(&tree->users, alone.text) ||
           (bl_names_intern(&tree->users, alone.text, strlen(alone.text), &known, error) &&
            bl_vec_push(&tree->first_of_user, position, error));
}
