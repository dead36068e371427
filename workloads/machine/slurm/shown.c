#include "workloads/machine/slurm/shown.h"

#include <string.h>

#include "base/chars.h"
#include "base/text.h"

#define BLANKS " \t"
#define BYTES_MAX ((size_t)256 << 20)

typedef struct reading {
    bl_slurm_lines *lines;
    bl_text *file;
    bool in_config;
    bl_chars record;   /* its lines so far, joined; empty between records */
    size_t first_line; /* of the record */
} reading;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_nothing(const char *value)
{
    return !*value || starts_with(value, "(null") || strcmp(value, "N/A") == 0;
}

static bl_slurm_line *add_line(const reading *self, size_t number, const char *text,
                               bl_error *error)
{
    if (!bl_vec_push(self->lines, (bl_slurm_line){.is_shown = true}, error))
        return NULL;
    bl_slurm_line *line = &self->lines->items[self->lines->count - 1];
    line->place = bl_format(error, "%s:%zu", bl_text_name(self->file), number);
    line->text = bl_strdup(text, error);
    return line->place && line->text ? line : NULL;
}

/* `Key = value`, perhaps with a unit after it. */
static bool add_setting(const reading *self, const char *text, bl_error *error)
{
    size_t key_length = strcspn(text, "=" BLANKS);
    const char *value = strchr(text, '=') + 1;
    value += strspn(value, BLANKS);
    if (is_nothing(value) || key_length == 0)
        return true;
    bl_slurm_line *line = add_line(self, bl_text_line_number(self->file), text, error);
    if (!line)
        return false;
    bl_slurm_pair pair = {line->text, line->text + (value - text)};
    line->text[key_length] = '\0';
    pair.value[strcspn(pair.value, BLANKS)] = '\0';
    return bl_vec_push(&line->pairs, pair, error);
}

/* Free text may hold anything, but all that matters comes before it. The name of the system is the
 * exception, and its words have no equals sign. */
static bool end_record(reading *self, bl_error *error)
{
    if (self->record.count == 0)
        return true;
    self->record.items[self->record.count - 1] = '\0';
    self->record.count = 0;
    bl_slurm_line *line = add_line(self, self->first_line, self->record.items, error);
    if (!line)
        return false;
    for (char *rest = line->text; rest;) {
        char *value = strsep(&rest, BLANKS);
        const char *key = strsep(&value, "=");
        if (value && bl_slurm_list_has("Reason,Comment,Extra", key))
            break;
        if (value && (line->pairs.count == 0 || !is_nothing(value)) &&
            !bl_vec_push(&line->pairs, ((bl_slurm_pair){key, value}), error))
            return false;
    }
    return true;
}

static bool extend_record(reading *self, const char *text, bl_error *error)
{
    if (self->record.count == 0)
        self->first_line = bl_text_line_number(self->file);
    return bl_chars_add(&self->record, text, error) && bl_chars_add(&self->record, " ", error);
}

/* A reservation of cores has a line for each of its nodes. */
static bool begins_record(const char *text)
{
    return (starts_with(text, "NodeName=") && !strstr(text, " CoreIDs=")) ||
           starts_with(text, "PartitionName=") || starts_with(text, "ReservationName=");
}

static bool read_line(reading *self, const char *text, bl_error *error)
{
    text += strspn(text, BLANKS);
    if (starts_with(text, BL_SHOWN_CONFIG_TITLE) || begins_record(text)) {
        self->in_config = !begins_record(text);
        return end_record(self, error) && (self->in_config || extend_record(self, text, error));
    }
    if (self->record.count > 0)
        return extend_record(self, text, error);
    /* The settings of plug-ins follow under titles of their own. */
    self->in_config &= !strstr(text, "Configuration:");
    return !self->in_config || !strchr(text, '=') || add_setting(self, text, error);
}

bool bl_slurm_shown_read(bl_slurm_lines *lines, const char *path, bl_error *error)
{
    reading self = {.lines = lines, .file = bl_text_open(path, error)};
    bool ok = self.file != NULL;
    char *text;
    for (size_t bytes = 0, length;
         ok && (ok = bl_text_read_line(self.file, &text, &length, error)) && text;
         bytes += length + 1)
        ok = bytes <= BYTES_MAX
                 ? read_line(&self, text, error)
                 : bl_fail(error, "%s: the limit for scontrol's output is 256 MiB", path);
    ok = ok && end_record(&self, error);
    free(self.record.items);
    bl_text_close(self.file);
    return ok;
}
