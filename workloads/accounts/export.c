#include "workloads/accounts/export.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/chars.h"
#include "base/units.h"
#include "workloads/machine/slurm/lines.h"

#define PADDING " \t'\""

typedef struct reader {
    const bl_export_form *form;
    bl_export_record record;

    /* The fields from here on describe a table, and are not used for a dump. */
    char *header;
    char separator;                      /* none at a fixed width */
    size_t ends[BL_EXPORT_FIELDS_MAX];   /* of the columns, at a fixed width */
    char *columns[BL_EXPORT_FIELDS_MAX]; /* their names, within `header` */
    size_t column_count;
} reader;

static bool add_field(bl_export_record *record, const char *key, char *text, bl_error *error)
{
    if (record->count == BL_EXPORT_FIELDS_MAX)
        return bl_fail(error, "the limit is %d fields", BL_EXPORT_FIELDS_MAX);
    size_t indent = strspn(text + (*text == '"'), " ");
    text = bl_strip(text, PADDING);
    if (*text)
        record->fields[record->count++] = (bl_export_field){key, text, indent};
    return true;
}

/* A dump quotes neither gres/gpu:a100=2 nor 1:30:00, though colons separate its fields. */
static bool is_within_value(const char *field, const char *colon)
{
    const char *item = colon;
    while (item > field && !strchr(",=", item[-1]))
        item--;
    return item > field &&
           (isdigit((unsigned char)colon[1]) || strncasecmp(item, "gres/", strlen("gres/")) == 0);
}

/* Cuts at the next separator that is outside quotes. */
static char *cut(char **rest, char separator)
{
    char *start = *rest, *at = start;
    for (bool is_dump = separator == ':'; *at; at++) {
        if (*at == separator && !(is_dump && is_within_value(start, at)))
            break;
        char *closing = *at == '"' || (is_dump && *at == '\'') ? strchr(at + 1, *at) : NULL;
        at = closing ? closing : at;
    }
    *rest = *at ? at + 1 : NULL;
    *at = '\0';
    return start;
}

static bool is_dump_line(const char *line)
{
    line += strspn(line, " \t");
    size_t length = strcspn(line, " -");
    return line[length + strspn(line + length, " ")] == '-' &&
           bl_slurm_list_has("Cluster,Parent,Account,User,QOS",
                             bl_labelf("%.*s", (int)length, line).text);
}

static bool read_dump_line(bl_export_record *record, char *line, bl_error *error)
{
    if (!is_dump_line(line))
        return bl_fail(error, "a line of a dump starts with QOS, Cluster, Parent, Account or User");
    const char *kind = bl_strip(strsep(&line, "-"), PADDING);
    record->is_dumped = true;
    record->fields[record->count++] =
        (bl_export_field){kind, bl_strip(cut(&line, ':'), PADDING), 0};
    bool ok = true;
    while (ok && line) {
        char *value = cut(&line, ':');
        const char *key = bl_strip(strsep(&value, "="), PADDING);
        ok = !value || add_field(record, key, value, error);
    }
    return ok;
}

/* Returns the number of cells. At a fixed width, the blank after each column ends its cell. */
static size_t split(const reader *self, char *line, char **cells)
{
    size_t count = 0;
    if (self->separator) {
        while (line && count < BL_EXPORT_FIELDS_MAX)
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
    bool is_complete = false;
    for (size_t i = 0; i < self->column_count; i++) {
        self->columns[i] = bl_strip(self->columns[i], PADDING);
        is_complete |= bl_slurm_list_has(self->form->needed_column, self->columns[i]);
    }
    return is_complete ||
           bl_fail(error, "%s; export with %s", self->form->complaint, self->form->command);
}

static bool read_header(reader *self, const char *line, bl_error *error)
{
    const char *const *words = self->form->header_words;
    if (!strcasestr(line, words[0]) || !strcasestr(line, words[1]) ||
        (!strpbrk(line, "|\t;,") && !strstr(line, "  ")))
        return true;
    self->header = bl_strdup(line, error);
    self->separator = line[strcspn(line, "|\t;,")];
    return self->header && (!self->separator || name_columns(self, error));
}

/* The row of dashes under a header gives the columns' widths. */
static bool read_ruler(reader *self, const char *line, bl_error *error)
{
    if (line[strspn(line, "- ")])
        return bl_fail(error, "a row of dashes should follow the header; export with %s",
                       self->form->command);
    for (size_t i = 0; line[i] && self->column_count < BL_EXPORT_FIELDS_MAX; i++)
        if (line[i] == '-' && line[i + 1] != '-')
            self->ends[self->column_count++] = i + 1;
    return name_columns(self, error);
}

static bool read_row(reader *self, char *line, bl_error *error)
{
    char *cells[BL_EXPORT_FIELDS_MAX];
    size_t count = split(self, line, cells);
    if (count != self->column_count)
        return bl_fail(error, "the row does not have the header's %zu columns; export with %s",
                       self->column_count, self->form->command);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_field(&self->record, self->columns[i], cells[i], error);
    return ok;
}

static bool read_line(reader *self, char *line, bl_error *error)
{
    if (!line[strspn(line, " \t|,;")] || line[strspn(line, " \t")] == '#')
        return true;
    if (self->header)
        return self->column_count ? read_row(self, line, error) : read_ruler(self, line, error);
    return self->record.is_dumped || is_dump_line(line) ? read_dump_line(&self->record, line, error)
                                                        : read_header(self, line, error);
}

bool bl_export_read(bl_text *text, const bl_export_form *form, void *context, bl_error *error)
{
    reader self = {.form = form};
    char *line = NULL;
    size_t length;
    bool ok = true;
    while (ok && (ok = bl_text_read_line(text, &line, &length, error)) && line) {
        self.record.line = bl_text_line_number(text);
        self.record.count = 0;
        ok = (read_line(&self, line, error) &&
              (self.record.count == 0 || form->read(context, &self.record, error))) ||
             bl_text_blame(text, error);
    }
    free(self.header);
    return ok;
}

const bl_export_field *bl_export_find(const bl_export_record *record, const char *keys)
{
    for (size_t i = 0; i < record->count; i++)
        if (bl_slurm_list_has(keys, record->fields[i].key))
            return &record->fields[i];
    return NULL;
}

bool bl_export_is_whole(const char *text, bl_error *error)
{
    return !*text || text[strlen(text) - 1] != '+' ||
           bl_fail(error, "%.60s was cut short; export again with -P", text);
}

bool bl_export_is_unset(const char *text)
{
    return bl_slurm_list_has("-1,UNLIMITED,INFINITE,NONE,4294967295,4294967294", text);
}

bool bl_export_duration(const char *text, bl_time unit, bl_time *duration, bl_error *error)
{
    int64_t count;
    if (text[strspn(text, "0123456789")])
        return bl_parse_duration(text, duration, error);
    if (!bl_slurm_count(text, UINT32_MAX, &count, error))
        return false;
    *duration = count * unit;
    return true;
}
