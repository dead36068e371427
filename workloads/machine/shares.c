#include "workloads/machine/shares.h"

#include <strings.h>

#include "base/units.h"
#include "workloads/machine/share_rows.h"

static bool is_root(const bl_share_rows *rows, const bl_share_row *row)
{
    return !row->user && strcasecmp(bl_names_text(&rows->names, row->account), "root") == 0;
}

typedef struct planting {
    bl_share_tree *tree;
    const bl_share_rows *rows;
    size_t repeated, parentless;
} planting;

/* Leaves *placed false if the row's parent is not yet in the tree. */
static bool place(planting *self, const bl_share_row *row, bool *placed, bl_error *error)
{
    const bl_names *names = &self->rows->names;
    const char *account = bl_names_text(names, row->account);
    const char *user = row->user ? bl_names_text(names, row->user) : NULL;
    uint32_t parent =
        bl_share_tree_find(self->tree, user ? account : bl_names_text(names, row->parent), NULL);
    *placed = parent != BL_NO_ASSOCIATION;
    if (!*placed || is_root(self->rows, row))
        return true;
    if (bl_share_tree_find(self->tree, account, user) != BL_NO_ASSOCIATION) {
        self->repeated++;
        return true;
    }
    self->parentless += !user && !row->parent;
    return bl_share_tree_add(self->tree, parent, account, user, &row->terms, error);
}

/* A file may list an account after its children, so each pass keeps the rows that must wait. */
static bool plant(planting *self, bl_share_rows *rows, const char *file, bl_error *error)
{
    for (int pass = 0; pass <= BL_ACCOUNT_DEPTH_MAX; pass++) {
        size_t waiting = 0;
        for (size_t i = 0; i < rows->all.count; i++) {
            bool placed;
            if (!place(self, &rows->all.items[i], &placed, error))
                return false;
            if (!placed)
                rows->all.items[waiting++] = rows->all.items[i];
        }
        rows->all.count = waiting;
    }
    if (rows->all.count == 0)
        return true;
    const bl_share_row *row = &rows->all.items[0];
    return bl_fail(error,
                   "%s:%zu: the account '%.60s' has no row of its own that leads up to root; "
                   "export every association",
                   file, row->line,
                   bl_names_text(&rows->names, row->user ? row->account : row->parent));
}

static bool note_gaps(const planting *self, bl_notes *notes, bl_error *error)
{
    return (!self->repeated ||
            bl_note(notes, error,
                    "The shares file repeats an association in %s, as it does for each partition; "
                    "only the first counts.",
                    bl_human_tally((double)self->repeated, "row").text)) &&
           (!self->parentless ||
            bl_note(notes, error,
                    "The shares file gives no parent for %s, so root is assumed; sacctmgr dump "
                    "keeps the hierarchy.",
                    bl_human_tally((double)self->parentless, "account").text));
}

static bl_share_terms terms_of_root(const bl_share_rows *rows)
{
    for (size_t i = 0; i < rows->all.count; i++)
        if (is_root(rows, &rows->all.items[i]))
            return rows->all.items[i].terms;
    return BL_EQUAL_SHARE;
}

bool bl_shares_read(bl_share_tree *tree, const char *path, bl_notes *notes, bl_error *error)
{
    bl_text *text = bl_text_open(path, error);
    if (!text)
        return false;
    bl_share_rows rows = {0};
    planting self = {.tree = tree, .rows = &rows};
    bool ok = bl_share_rows_read(&rows, text, notes, error);
    bl_share_terms root = terms_of_root(&rows);
    ok = ok && bl_share_tree_init(tree, &root, error) &&
         plant(&self, &rows, bl_text_name(text), error) && note_gaps(&self, notes, error);
    free(rows.all.items);
    bl_names_free(&rows.names);
    bl_text_close(text);
    return ok;
}
