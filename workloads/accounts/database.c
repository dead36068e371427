#include "workloads/accounts/database.h"

#include <strings.h>

#include "workloads/accounts/qos_rows.h"
#include "workloads/accounts/share_rows.h"

typedef struct reading {
    bl_share_tree *tree;
    bl_share_rows shares;
    bl_qos_rows qos;
    bool has_qos_file; /* which takes the place of a dump's QOS lines */
    size_t repeated, parentless;
} reading;

static bool is_qos_line(const bl_export_record *record)
{
    return record->is_dumped && strcasecmp(record->fields[0].key, "QOS") == 0;
}

static bool read_association(void *context, const bl_export_record *record, bl_error *error)
{
    reading *self = context;
    return is_qos_line(record) ? self->has_qos_file || bl_qos_rows_add(&self->qos, record, error)
                               : bl_share_rows_add(&self->shares, record, error);
}

static bool read_qos(void *context, const bl_export_record *record, bl_error *error)
{
    reading *self = context;
    return (record->is_dumped && !is_qos_line(record)) ||
           bl_qos_rows_add(&self->qos, record, error);
}

static const bl_export_form associations_form = {
    .command = "sshare -a -P, or sacctmgr dump CLUSTER file=FILE",
    .header_words = {"Account", "User"},
    .needed_column = BL_SHARES_COLUMNS,
    .complaint = "no column is RawShares or Share",
    .read = read_association,
};

static const bl_export_form qos_form = {
    .command = "sacctmgr show qos -P",
    .header_words = {"Name", "Name"},
    .needed_column = "Name",
    .complaint = "no column is Name",
    .read = read_qos,
};

static bool is_root(const reading *self, const bl_share_row *row)
{
    return !row->user && strcasecmp(bl_names_text(&self->tree->texts, row->account), "root") == 0;
}

static bool plant_root(reading *self, bl_error *error)
{
    bl_share_terms terms = BL_EQUAL_SHARE;
    for (size_t i = self->shares.all.count; i-- > 0;)
        if (is_root(self, &self->shares.all.items[i]))
            terms = self->shares.all.items[i].terms;
    return bl_share_tree_add(self->tree, 0, (bl_association_name){.account = ""}, &terms, error);
}

/* Leaves *placed false if the row's parent is not yet in the tree. */
static bool place(reading *self, bl_share_row row, bool *placed, bl_error *error)
{
    const bl_names *texts = &self->tree->texts;
    bl_association_name name = {bl_names_text(texts, row.account),
                                row.user ? bl_names_text(texts, row.user) : NULL,
                                bl_names_text(texts, row.partition)};
    bl_association_name above = {.account =
                                     bl_names_text(texts, row.user ? row.account : row.parent)};
    uint32_t parent = bl_share_tree_find(self->tree, above);
    *placed = parent != BL_NO_ASSOCIATION;
    if (!*placed || is_root(self, &row))
        return true;
    if (bl_share_tree_find(self->tree, name) != BL_NO_ASSOCIATION) {
        self->repeated++;
        return true;
    }
    self->parentless += !row.user && !row.parent;
    if (!row.terms.default_account)
        row.terms.default_account = row.account;
    return bl_share_tree_add(self->tree, parent, name, &row.terms, error);
}

/* A file may list an account after its children, so each pass keeps the rows that must wait. */
static bool plant(reading *self, const char *file, bl_error *error)
{
    bl_share_rows *rows = &self->shares;
    for (int pass = 0; pass <= BL_ACCOUNT_DEPTH_MAX; pass++) {
        size_t waiting = 0;
        for (size_t i = 0; i < rows->all.count; i++) {
            bool placed;
            if (!place(self, rows->all.items[i], &placed, error))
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
                   bl_names_text(rows->names, row->user ? row->account : row->parent));
}

static bool note_gaps(const reading *self, bl_notes *notes, bl_error *error)
{
    return (!self->repeated ||
            bl_note(notes, error,
                    "The shares file repeats an association in %s, as it does for each partition "
                    "if it has no Partition column; only the first counts.",
                    bl_human_tally((double)self->repeated, "row").text)) &&
           (!self->parentless ||
            bl_note(notes, error,
                    "The shares file gives no parent for %s, so root is assumed; sacctmgr dump "
                    "keeps the hierarchy.",
                    bl_human_tally((double)self->parentless, "account").text));
}

static bool read_shares_file(reading *self, const char *path, bl_error *error)
{
    bl_text *text = bl_text_open(path, error);
    bool ok = text && bl_export_read(text, &associations_form, self, error) &&
              (self->shares.all.count > 0 ||
               bl_fail(error, "%s: it lists no accounts under a header; export with %s",
                       bl_text_name(text), associations_form.command)) &&
              plant_root(self, error) && plant(self, bl_text_name(text), error);
    bl_text_close(text);
    return ok;
}

static bool read_qos_file(reading *self, const char *path, bl_error *error)
{
    bl_text *text = bl_text_open(path, error);
    bool ok = text && bl_export_read(text, &qos_form, self, error) &&
              (self->qos.list->count > 0 ||
               bl_fail(error, "%s: it lists no QOS under a header; export with %s",
                       bl_text_name(text), qos_form.command));
    bl_text_close(text);
    return ok;
}

bool bl_database_read(bl_database *database, const char *shares_path, const char *qos_path,
                      bl_notes *notes, bl_error *error)
{
    reading self = {
        .tree = &database->tree,
        .shares = {.names = &database->tree.texts, .quotas = &database->quotas, .notes = notes},
        .qos = {.list = &database->qos, .quotas = &database->quotas, .notes = notes},
        .has_qos_file = qos_path != NULL,
    };
    bool ok =
        (shares_path ? read_shares_file(&self, shares_path, error) : plant_root(&self, error)) &&
        (!qos_path || read_qos_file(&self, qos_path, error)) &&
        bl_qos_rows_link(&self.qos, error) && note_gaps(&self, notes, error);
    free(self.shares.all.items);
    bl_qos_rows_free(&self.qos);
    return ok;
}

void bl_database_free(bl_database *database)
{
    bl_share_tree_free(&database->tree);
    bl_qos_list_free(&database->qos);
    bl_quotas_free(&database->quotas);
}
