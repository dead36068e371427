#include "workloads/accounts/share_tree.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct key {
    char text[768];
} key;

static key key_of(bl_association_name name)
{
    key made;
    const char *account = strcasecmp(name.account, "root") == 0 ? "" : name.account;
    if (name.user)
        snprintf(made.text, sizeof made.text, "%.255s\n%.255s\n%.255s", account, name.user,
                 name.partition ? name.partition : "");
    else
        snprintf(made.text, sizeof made.text, "%.255s", account);
    for (char *at = made.text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return made;
}

static key key_of_user(const char *user)
{
    return key_of((bl_association_name){"", user, NULL});
}

void bl_share_tree_free(bl_share_tree *tree)
{
    free(tree->entries.items);
    free(tree->account_of_user.items);
    bl_names_free(&tree->texts);
    bl_names_free(&tree->keys);
    bl_names_free(&tree->users);
    *tree = (bl_share_tree){0};
}

bool bl_share_tree_add(bl_share_tree *tree, uint32_t parent, bl_association_name name,
                       const bl_share_terms *terms, bl_error *error)
{
    key whole = key_of(name);
    bl_name unused;
    if (!bl_names_intern(&tree->keys, whole.text, strlen(whole.text), &unused, error) ||
        !bl_vec_push(&tree->entries, ((bl_share_entry){parent, name.user != NULL, *terms}), error))
        return false;
    if (!name.user)
        return true;
    key alone = key_of_user(name.user);
    return bl_names_find(&tree->users, alone.text) ||
           (bl_names_intern(&tree->users, alone.text, strlen(alone.text), &unused, error) &&
            bl_vec_push(&tree->account_of_user, terms->default_account, error));
}

uint32_t bl_share_tree_find(const bl_share_tree *tree, bl_association_name name)
{
    key wanted = key_of(name);
    bl_name found = bl_names_find(&tree->keys, wanted.text);
    return found || !*wanted.text ? found : BL_NO_ASSOCIATION;
}

const char *bl_share_tree_account_of(const bl_share_tree *tree, const char *user)
{
    bl_name found = bl_names_find(&tree->users, key_of_user(user).text);
    return bl_names_text(&tree->texts, found ? tree->account_of_user.items[found - 1] : 0);
}

const char *bl_share_tree_default_qos(const bl_share_tree *tree, uint32_t association)
{
    const char *allowed = "";
    for (uint32_t at = association;; at = tree->entries.items[at].parent) {
        const bl_share_terms *terms = &tree->entries.items[at].terms;
        if (terms->default_qos)
            return bl_names_text(&tree->texts, terms->default_qos);
        allowed = *allowed ? allowed : bl_names_text(&tree->texts, terms->allowed_qos);
        if (at == 0)
            break;
    }
    bool allows_only_one = *allowed && !strchr("+-", *allowed) && !strchr(allowed, ',');
    return allows_only_one ? allowed : "normal";
}

bool bl_share_tree_allows_qos(const bl_share_tree *tree, uint32_t association, const char *qos)
{
    for (uint32_t at = association;; at = tree->entries.items[at].parent) {
        const char *item = bl_names_text(&tree->texts, tree->entries.items[at].terms.allowed_qos);
        bool is_complete = false;
        for (; *(item += strspn(item, ", ")); item += strcspn(item, ", ")) {
            const char *name = item + (*item == '+' || *item == '-');
            if (strcspn(name, ", ") == strlen(qos) && strncasecmp(name, qos, strlen(qos)) == 0)
                return *item != '-';
            is_complete |= name == item;
        }
        if (is_complete || at == 0)
            return !is_complete;
    }
}
