#include "workloads/formats/job_columns.h"

#include <string.h>
#include <strings.h>

#include "base/chars.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "base/units.h"

typedef enum kind {
    TEXT,
    TIME,
    SIZE,
    NUMBER
} kind;

static const struct {
    const char *name;
    kind kind;
} ours[BL_COLUMN_COUNT] = {
    {"job_id", TEXT},     {"submit", TIME},        {"runtime", TIME},  {"cores", NUMBER},
    {"limit", TIME},      {"nodes", NUMBER},       {"memory", SIZE},   {"gpus", NUMBER},
    {"user", TEXT},       {"account", TEXT},       {"queue", TEXT},    {"app", TEXT},
    {"wait", TIME},       {"features", TEXT},      {"cpu_time", TIME}, {"peak_memory", SIZE},
    {"bytes_read", SIZE}, {"bytes_written", SIZE}, {"after", TEXT},    {"think", TIME},
    {"start", TIME},      {"end", TIME},           {"array", TEXT},    {"cancel", TIME},
    {"qos", TEXT},        {"billing", TEXT},       {"gpu_type", TEXT}, {"consumed_energy", NUMBER}};

const char *bl_job_column_name(size_t column)
{
    if (column < BL_COLUMN_FIRST_NEED)
        return ours[column].name;
    const bl_resource_type *type = bl_extra_type(column - BL_COLUMN_FIRST_NEED);
    return type ? type->name : NULL;
}

static const char *const with_runtime[] = {"job_id", "submit", "runtime", "cores", NULL};
static const char *const with_end[] = {"job_id", "submit", "start", "end", "cores", NULL};

/* The option, taken apart. */
typedef struct request {
    const char *theirs[BL_COLUMN_COUNT]; /* NULL where it says nothing */
    bl_chars header;                     /* of a file that has none */
} request;

static bool find_ours(const char *name, size_t *column, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    const char *known;
    for (*column = 0; *column < BL_COLUMN_COUNT && (known = bl_job_column_name(*column));
         ++*column) {
        if (strcasecmp(name, known) == 0)
            return true;
        bl_suggestion_offer(&suggestion, known);
    }
    return bl_fail_unknown(&suggestion, "column", error);
}

static bool read_unit(const char *text, kind of, double *unit, bl_error *error)
{
    static const char *const words[][2] = {
        {"milliseconds", "ms"}, {"seconds", "s"}, {"minutes", "m"}, {"hours", "h"}, {"days", "d"}};
    for (size_t i = 0; of == TIME && i < BL_COUNT(words); i++)
        if (strcasecmp(text, words[i][0]) == 0)
            text = words[i][1];
    bl_label one = bl_labelf("1%s", text);
    int64_t value = 0;
    if (of == NUMBER && bl_parse_real(text, unit, error) && *unit > 0)
        return true;
    if ((of != TIME && of != SIZE) || strpbrk(text, "0123456789") || !*text ||
        !(of == TIME ? bl_parse_duration : bl_parse_size)(one.text, &value, error) || value <= 0)
        return bl_fail(
            error,
            "'%.40s' is not a unit for it; times take ms, s, min, h or d, sizes KB, MB or "
            "GB, and counts a factor such as 36 or 0.001",
            text);
    *unit = (double)value;
    return true;
}

static bool extend_header(request *self, const char *name, bl_error *error)
{
    return bl_chars_add(&self->header, name, error) && bl_chars_add(&self->header, ",", error);
}

/* OURS=THEIRS or OURS, then perhaps :UNIT. In a list, - is a column to pass over. */
static bool read_item(request *self, char *item, bool renames, double *units, bl_error *error)
{
    char *unit = strrchr(item, ':');
    if (unit)
        *unit++ = '\0';
    const char *name = bl_strip(strsep(&item, "="), " ");
    if (!renames && (!*name || strcmp(name, "-") == 0))
        return extend_header(self, "", error);
    size_t column;
    if (!find_ours(name, &column, error))
        return false;
    if (self->theirs[column])
        return bl_fail(error, "%s is given twice", name);
    self->theirs[column] = item ? bl_strip(item, " ") : name;
    if (unit && !read_unit(bl_strip(unit, " "), ours[column].kind, &units[column], error))
        return bl_fail_in(error, "%s", name);
    return renames || extend_header(self, name, error);
}

static bl_csv *open_as_asked(bl_text *text, request *self, char *option, double *units,
                             bl_error *error)
{
    bool renames = strchr(option, '=');
    for (char *item; (item = strsep(&option, ","));)
        if (!read_item(self, item, renames, units, error)) {
            bl_error_prefix(error, "--columns");
            return NULL;
        }
    if (self->header.count > 0) {
        self->header.items[self->header.count - 1] = '\0';
        return bl_csv_open_headless(text, self->header.items, error);
    }
    const char *required[BL_COLUMN_COUNT + 1] = {0};
    for (size_t column = 0, count = 0; column < BL_COLUMN_COUNT; column++)
        if (self->theirs[column])
            required[count++] = self->theirs[column];
    return bl_csv_open(text, required, error);
}

static bool place(const bl_csv *csv, const request *self, bl_job_columns *columns, bl_error *error)
{
    size_t *at = columns->at;
    for (size_t i = 0; i < BL_COLUMN_COUNT; i++) {
        const char *name = bl_job_column_name(i);
        columns->namesakes[i] = name ? bl_csv_column(csv, name) : BL_CSV_ABSENT;
        columns->is_named[i] = self->theirs[i] != NULL;
        at[i] = self->theirs[i] ? bl_csv_column(csv, self->theirs[i]) : columns->namesakes[i];
    }
    if (columns->units[BL_COLUMN_CANCEL] == 0)
        columns->units[BL_COLUMN_CANCEL] = columns->units[BL_COLUMN_SUBMIT];
    /* Beside a run time, a start and an end that were not asked for are extras like any other. */
    for (size_t i = BL_COLUMN_START; i <= BL_COLUMN_END; i++)
        if (at[BL_COLUMN_RUNTIME] != BL_CSV_ABSENT && !self->theirs[i])
            at[i] = columns->namesakes[i] = BL_CSV_ABSENT;
    bool has_span = at[BL_COLUMN_START] != BL_CSV_ABSENT && at[BL_COLUMN_END] != BL_CSV_ABSENT;
    const char *lack = NULL;
    if (at[BL_COLUMN_SUBMIT] == BL_CSV_ABSENT)
        lack = "submit";
    else if (at[BL_COLUMN_RUNTIME] == BL_CSV_ABSENT && !has_span)
        lack = "runtime, or start and end";
    else if (at[BL_COLUMN_CORES] == BL_CSV_ABSENT)
        lack = "cores, which may be a column of nodes or GPUs";
    return !lack || bl_fail(error, "--columns must also give %s", lack);
}

bl_csv *bl_job_columns_open(bl_text *text, const char *option, bl_job_columns *columns,
                            bl_error *error)
{
    request self = {0};
    *columns = (bl_job_columns){0};
    char *copy = option ? bl_strdup(option, error) : NULL;
    bl_csv *csv = NULL;
    if (copy)
        csv = open_as_asked(text, &self, copy, columns->units, error);
    else if (!option)
        csv = bl_csv_open(
            text, bl_csv_recognise(bl_text_peek(text), with_end) ? with_end : with_runtime, error);
    if (csv && !place(csv, &self, columns, error)) {
        bl_csv_close(csv);
        csv = NULL;
    }
    free(self.header.items);
    free(copy);
    return csv;
}

bool bl_job_columns_recognise(const char *start)
{
    return bl_csv_recognise(start, with_runtime) || bl_csv_recognise(start, with_end);
}
