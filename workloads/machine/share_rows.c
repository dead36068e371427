#include "workloads/machine/share_rows.h"

#include <string.h>
#include <strings.h>

#include "base/spec.h"
#include "base/units.h"
#include "workloads/machine/slurm_lines.h"

#define COLUMNS_MAX 64
#define ROWS_MAX 1000000
#define EXPORT "sshare -a -P, or sacctmgr dump CLUSTER file=FILE"

typedef struct reader {
    bl_share_rows *rows;
    bl_notes *notes;
    bl_share_row row;
    bl_name cluster, dump_parent;

    /* The fields from here on describe a table, and are not used for a dump. */
    char *header;
    char separator;             /* none at a fixed width */
    size_t ends[COLUMNS_MAX];   /* of the columns, at a fixed width */
    char *columns[COLUMNS_MAX]; /* their names, within `header` */
    size_t column_count;
    bool is_indented;                        /* the accounts' blanks show their depth */
    bl_name ancestors[BL_ACCOUNT_DEPTH_MAX]; /* the last account at each depth */
} reader;

static char *trim(char *text)
{
    text += strspn(text, " \t'\"");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t'\"", text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool intern(const reader *self, const char *text, bl_name *name, bl_error *error)
{
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '+')
        return bl_fail(error, "the name %.60s was cut short; export again with -P", text);
    return bl_names_intern(&self->rows->names, text, length, name, error);
}

static bool set_shares(const char *text, double *shares, bl_error *error)
{
    /* The database's own spelling of "parent" is the largest signed number. */
    int64_t count = INT32_MAX;
    if (strcasecmp(text, "parent") != 0 && !bl_slurm_count(text, UINT32_MAX, &count, error))
        return false;
    *shares = count == INT32_MAX ? BL_SHARES_OF_PARENT : (double)count;
    return true;
}

static bool ignore_limit(const reader *self, const char *name, bl_error *error)
{
    return bl_note(self->notes, error, "The shares file's limit %.60s is ignored.", name);
}

static bool set_limit(const reader *self, const char *text, int64_t *limit, bl_error *error)
{
    return strcmp(text, "-1") == 0 || (bl_slurm_count(text, UINT32_MAX, limit, error) &&
                                       (*limit > 0 || ignore_limit(self, "of 0", error)));
}

static bool set_tres(const reader *self, char *list, bl_caps *limits, bl_error *error)
{
    char *key = NULL, *text;
    bool ok = true;
    while (ok && (ok = bl_next_setting(&list, &key, &text, error)) && key)
        if (strcasecmp(key, "cpu") == 0)
            ok = set_limit(self, text, &limits->cores, error);
        else if (strcasecmp(key, "gres/gpu") == 0)
            ok = set_limit(self, text, &limits->gpus, error);
        else
            ok = ignore_limit(self, bl_labelf("GrpTRES=%s", key).text, error);
    return ok;
}

static bool set_cluster(reader *self, const char *text, bl_error *error)
{
    bl_name earlier = self->cluster;
    return bl_names_intern(&self->rows->names, text, strlen(text), &self->cluster, error) &&
           (!earlier || earlier == self->cluster ||
            bl_fail(error, "the file holds several clusters; export only one"));
}

static bool set_field(reader *self, const char *key, char *text, bl_error *error)
{
    bl_share_row *row = &self->row;
    if (bl_slurm_list_has("Account,Acct", key))
        return intern(self, text, &row->account, error);
    if (strcasecmp(key, "User") == 0)
        return intern(self, text, &row->user, error);
    if (bl_slurm_list_has("ParentName,Par Name", key))
        return intern(self, text, &row->parent, error);
    if (strcasecmp(key, "Cluster") == 0)
        return set_cluster(self, text, error);
    /* In a table, FairShare is sshare's factor and not a number of shares. */
    if (bl_slurm_list_has(self->header ? "RawShares,Raw Shares,Share,Shares" : "Fairshare", key))
        return set_shares(text, &row->terms.shares, error);
    if (strcasecmp(key, "GrpJobs") == 0)
        return set_limit(self, text, &row->terms.limits.jobs, error);
    if (strcasecmp(key, "MaxJobs") == 0)
        return set_limit(self, text, &row->terms.jobs_per_user, error);
    if (strcasecmp(key, "GrpCPUs") == 0)
        return set_limit(self, text, &row->terms.limits.cores, error);
    if (strcasecmp(key, "GrpTRES") == 0)
        return set_tres(self, text, &row->terms.limits, error);
    bool is_limit = strncasecmp(key, "Grp", 3) == 0 || strncasecmp(key, "Max", 3) == 0;
    return !is_limit || strcasecmp(key, "GrpTRESRaw") == 0 || ignore_limit(self, key, error);
}

static bool read_field(reader *self, const char *key, char *text, bl_error *error)
{
    text = trim(text);
    return !*text || set_field(self, key, text, error) || bl_fail_in(error, "%.60s", key);
}

static bool add_row(const reader *self, bl_error *error)
{
    if (!self->row.account)
        return bl_fail(error, "the account is missing");
    if (self->rows->all.count == ROWS_MAX)
        return bl_fail(error, "the limit is %d associations", ROWS_MAX);
    return bl_vec_push(&self->rows->all, self->row, error);
}

/* Cuts at the next separator that is outside quotes. */
static char *cut(char **rest, char separator)
{
    char *start = *rest, *at = start;
    for (char quote = separator == ':' ? '\'' : '"'; *at && *at != separator; at++) {
        char *closing = *at == quote ? strchr(at + 1, quote) : NULL;
        at = closing ? closing : at;
    }
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return start;
}

static bool is_dump_line(const char *line)
{
    size_t length = strcspn(line, " -");
    return line[length + strspn(line + length, " ")] == '-' &&
           bl_slurm_list_has("Cluster,Parent,Account,User,QOS",
                             bl_labelf("%.*s", (int)length, line).text);
}

/* Such as: User - 'ada':DefaultAccount='physics':Fairshare=10 */
static bool read_dump_line(reader *self, char *line, bl_error *error)
{
    if (!is_dump_line(line))
        return bl_fail(error, "a line of a dump starts with Cluster, Parent, Account or User");
    const char *kind = trim(strsep(&line, "-"));
    char *name = trim(cut(&line, ':'));
    if (strcasecmp(kind, "QOS") == 0)
        return ignore_limit(self, "of each QOS", error);
    if (strcasecmp(kind, "Parent") == 0)
        return intern(self, name, &self->dump_parent, error);
    if (strcasecmp(kind, "Account") == 0)
        self->row.parent = self->dump_parent;
    else if (strcasecmp(kind, "User") == 0)
        self->row.account = self->dump_parent;
    else if (!intern(self, "root", &self->row.account, error))
        return false;
    bool ok = read_field(self, kind, name, error);
    while (ok && line) {
        char *value = cut(&line, ':');
        const char *key = trim(strsep(&value, "="));
        ok = !value || read_field(self, key, value, error);
    }
    return ok && add_row(self, error);
}

/* Returns the number of cells. At a fixed width, the blank after each column ends its cell. */
static size_t split(const reader *self, char *line, char **cells)
{
    size_t count = 0;
    if (self->separator) {
        while (line && count < COLUMNS_MAX)
            cells[count++] = cut(&line, self->separator);
        return count;
    }
    size_t length = strlen(line);
    for (size_t start = 0; count < self->column_count; start = self->ends[count++] + 1) {
        cells[count] = line + BL_MIN(start, length);
        char *end = line + BL_MIN(self->ends[count], length);
        if (*end && *end != ' ' && count + 1 < self->column_count)
            break;
        if (*end == ' ')
            *end = '\0';
    }
    return count;
}

static bool name_columns(reader *self, bl_error *error)
{
    self->column_count = split(self, self->header, self->columns);
    bool has_shares = false;
    for (size_t i = 0; i < self->column_count; i++) {
        self->columns[i] = trim(self->columns[i]);
        has_shares |= bl_slurm_list_has("RawShares,Raw Shares,Share,Shares", self->columns[i]);
    }
    return has_shares || bl_fail(error, "no column is RawShares or Share; export with " EXPORT);
}

static bool read_header(reader *self, const char *line, bl_error *error)
{
    self->header = bl_strdup(line, error);
    self->separator = line[strcspn(line, "|\t;,")];
    return self->header && (!self->separator || name_columns(self, error));
}

/* The row of dashes under a header gives the columns' widths. */
static bool read_ruler(reader *self, const char *line, bl_error *error)
{
    if (line[strspn(line, "- ")])
        return bl_fail(error, "a row of dashes should follow the header; export with " EXPORT);
    for (size_t i = 0; line[i] && self->column_count < COLUMNS_MAX; i++)
        if (line[i] == '-' && line[i + 1] != '-')
            self->ends[self->column_count++] = i + 1;
    return name_columns(self, error);
}

/* An account's parent is the last account that was indented less. Without `tree`, sacctmgr aligns
 * names to the right, and their blanks then say nothing about depth. */
static bool place_by_depth(reader *self, size_t depth, bl_error *error)
{
    bl_share_row *row = &self->row;
    if (self->rows->all.count == 0)
        self->is_indented = depth == 0;
    if (!self->is_indented || row->user)
        return true;
    if (depth >= BL_ACCOUNT_DEPTH_MAX)
        return bl_fail(error, "accounts may be nested %d deep", BL_ACCOUNT_DEPTH_MAX);
    if (!row->parent && depth > 0)
        row->parent = self->ancestors[depth - 1];
    for (; depth < BL_ACCOUNT_DEPTH_MAX; depth++)
        self->ancestors[depth] = row->account;
    return true;
}

static bool read_table_line(reader *self, char *line, bl_error *error)
{
    char *cells[COLUMNS_MAX];
    size_t count = split(self, line, cells), depth = 0;
    if (count != self->column_count)
        return bl_fail(error, "the row does not have the header's %zu columns; export with " EXPORT,
                       self->column_count);
    for (size_t i = 0; i < count; i++) {
        if (bl_slurm_list_has("Account,Acct", self->columns[i]))
            depth = strspn(cells[i] + (*cells[i] == '"'), " ");
        if (!read_field(self, self->columns[i], cells[i], error))
            return false;
    }
    return place_by_depth(self, depth, error) && add_row(self, error);
}

static bool read_line(reader *self, char *line, bl_error *error)
{
    if (!line[strspn(line, " \t|,;")] || *line == '#')
        return true;
    if (self->header)
        return self->column_count ? read_table_line(self, line, error)
                                  : read_ruler(self, line, error);
    line += is_dump_line(line + strspn(line, " \t")) ? strspn(line, " \t") : 0;
    if (self->rows->all.count > 0 || is_dump_line(line))
        return read_dump_line(self, line, error);
    /* Anything else above the header is a title. */
    bool is_header = strcasestr(line, "Account") && strcasestr(line, "User") &&
                     (strpbrk(line, "|\t;,") || strstr(line, "  "));
    return !is_header || read_header(self, line, error);
}

bool bl_share_rows_read(bl_share_rows *rows, bl_text *text, bl_notes *notes, bl_error *error)
{
    reader self = {.rows = rows, .notes = notes};
    char *line = NULL;
    size_t length;
    bool ok = true;
    while (ok && (ok = bl_text_read_line(text, &line, &length, error)) && line) {
        self.row = (bl_share_row){.terms = BL_EQUAL_SHARE, .line = bl_text_line_number(text)};
        ok = read_line(&self, line, error) || bl_text_blame(text, error);
    }
    free(self.header);
    return ok && (rows->all.count > 0 ||
                  bl_fail(error, "%s: it lists no accounts under a header; export with " EXPORT,
                          bl_text_name(text)));
}
