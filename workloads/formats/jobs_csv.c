/* Our own jobs CSV, which jobs_csv_writer.c writes, and any table that --columns maps onto it. */
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "workloads/extras.h"
#include "workloads/formats/job_columns.h"
#include "workloads/formats/table.h"

typedef struct table {
    bl_builder *builder;
    bl_csv *csv;
    bl_job_columns columns;
    bl_name *places;             /* of each of the file's columns among the extras; 0 for none */
    size_t submits, day_numbers; /* submit times, and those that could be a spreadsheet's dates */
    bool has_day_fraction;
} table;

typedef bool cell_reader(bl_csv *csv, size_t column, int64_t *value, bl_error *error);

static const char *text_of(const table *self, bl_job_column column)
{
    return bl_csv_text(self->csv, self->columns.at[column]);
}

/* Other programs' tables have many ways to say that a number is unknown. */
static bool is_missing(const table *self, bl_job_column column)
{
    static const char *const marks[] = {"-",   "-1",   "-1.0", "-1,0",    "NA",       "N/A",
                                        "NaN", "null", "None", "Unknown", "UNLIMITED"};
    const char *text = text_of(self, column);
    for (size_t i = 0; self->builder->options->columns && *text && i < BL_COUNT(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return !*text;
}

/* The column's unit applies to plain numbers only. A missing cell leaves the value as it is. */
static bool read_cell(table *self, bl_job_column column, cell_reader *read, int64_t largest,
                      int64_t *value, bl_error *error)
{
    if (is_missing(self, column))
        return true;
    const char *text = text_of(self, column);
    double unit = self->columns.units[column];
    size_t at = self->columns.at[column];
    if (unit > 0 && !text[strspn(text, "0123456789.,eE+-")])
        return bl_table_scaled(self->csv, at, unit, largest, value, error);
    return read(self->csv, at, value, error);
}

static bool read_duration(table *self, bl_job_column column, bl_time *value, bl_error *error)
{
    return read_cell(self, column, bl_csv_duration, BL_TIME_MAX, value, error);
}

static bool read_count(table *self, bl_job_column column, int64_t *value, bl_error *error)
{
    return read_cell(self, column, bl_csv_integer, BL_CORES_MAX, value, error);
}

static bool read_size(table *self, bl_job_column column, int64_t *bytes, bl_error *error)
{
    return read_cell(self, column, bl_csv_size, BL_SIZE_MAX, bytes, error);
}

/* A date, or the time since any origin, known to be no sooner than `event`. */
static bool read_moment(table *self, bl_job_column column, bl_time event, bl_time *time,
                        bl_error *error)
{
    if (bl_date_form_of(text_of(self, column)) == BL_NOT_A_DATE)
        return read_duration(self, column, time, error);
    bl_instant instant;
    if (!bl_table_date(self->builder, self->csv, self->columns.at[column], &instant, error))
        return false;
    *time = bl_instant_after(instant, event);
    return true;
}

static bool read_times(table *self, bl_record *record, bl_error *error)
{
    bl_time start = BL_NOT_RECORDED, end = BL_NOT_RECORDED;
    if (!read_moment(self, BL_COLUMN_SUBMIT, 0, &record->submit, error) ||
        !read_moment(self, BL_COLUMN_START, record->submit, &start, error) ||
        !read_moment(self, BL_COLUMN_END, start, &end, error))
        return false;
    if (start >= 0 && end >= 0)
        record->runtime = end - start;
    if (start >= 0 && record->submit >= 0)
        record->wait = start - record->submit;
    return read_duration(self, BL_COLUMN_RUNTIME, &record->runtime, error) &&
           read_duration(self, BL_COLUMN_WAIT, &record->wait, error) &&
           read_duration(self, BL_COLUMN_LIMIT, &record->limit, error) &&
           read_duration(self, BL_COLUMN_THINK, &record->think, error);
}

/* A wide job's CPU time, in plain seconds, may be past the limit of a duration. */
static bool read_cpu_time(bl_csv *csv, size_t column, bl_time *time, bl_error *error)
{
    const char *text = bl_csv_text(csv, column);
    return text[strspn(text, "0123456789")]
               ? bl_csv_duration(csv, column, time, error)
               : bl_table_scaled(csv, column, BL_SECOND, BL_NEVER, time, error);
}

static bool read_usage(table *self, bl_usage *used, bl_error *error)
{
    int64_t time = -BL_SECOND, peak = -1, read = -1, written = -1;
    if (!read_cell(self, BL_COLUMN_CPU_TIME, read_cpu_time, BL_NEVER, &time, error) ||
        !read_size(self, BL_COLUMN_PEAK_MEMORY, &peak, error) ||
        !read_size(self, BL_COLUMN_BYTES_READ, &read, error) ||
        !read_size(self, BL_COLUMN_BYTES_WRITTEN, &written, error))
        return false;
    *used = (bl_usage){(float)bl_seconds(time), (float)peak, (float)read, (float)written};
    return true;
}

static bool read_record(table *self, bl_record *record, bl_error *error)
{
    record->id = text_of(self, BL_COLUMN_ID);
    record->user = text_of(self, BL_COLUMN_USER);
    record->account = text_of(self, BL_COLUMN_ACCOUNT);
    record->queue = text_of(self, BL_COLUMN_QUEUE);
    record->app = text_of(self, BL_COLUMN_APP);
    record->features = text_of(self, BL_COLUMN_FEATURES);
    record->after = text_of(self, BL_COLUMN_AFTER);
    return read_usage(self, &record->used, error) && read_times(self, record, error) &&
           read_count(self, BL_COLUMN_CORES, &record->cores, error) &&
           read_count(self, BL_COLUMN_NODES, &record->nodes, error) &&
           read_count(self, BL_COLUMN_GPUS, &record->gpus, error) &&
           read_size(self, BL_COLUMN_MEMORY, &record->memory, error);
}

/* Gives each column that is named, and is not one of ours, its place among the extras. A column
 * that has one of our names but was replaced by another is left out. */
static bool place_extras(table *self, bl_error *error)
{
    size_t count = bl_csv_column_count(self->csv);
    self->places = bl_alloc(count, sizeof *self->places, error);
    for (size_t column = 0; self->places && column < count; column++) {
        const char *name = bl_csv_column_name(self->csv, column);
        bool extra = *name;
        for (size_t field = 0; field < BL_COLUMN_COUNT; field++)
            extra &= self->columns.at[field] != column && self->columns.namesakes[field] != column;
        if (extra && !bl_extras_add_column(&self->builder->workload->extras, name,
                                           &self->places[column], error))
            return false;
    }
    return self->places != NULL;
}

/* A spreadsheet's date, saved without its format, is days since 1900: these are 1990 to 2050. */
static void watch_for_day_numbers(table *self, bl_time submit)
{
    self->submits += submit >= 0;
    self->day_numbers += submit >= 32874 * BL_SECOND && submit < 54789 * BL_SECOND;
    self->has_day_fraction |= submit > 0 && submit % BL_SECOND != 0;
}

static bool refuse_day_numbers(const table *self, bl_error *error)
{
    return !self->builder->options->columns || self->columns.units[BL_COLUMN_SUBMIT] > 0 ||
           !self->has_day_fraction || self->day_numbers < self->submits ||
           bl_fail(error,
                   "%s: the submit times look like a spreadsheet's day numbers; save them as "
                   "dates, or if they are seconds, put :s after their column in --columns",
                   bl_text_name(self->builder->text));
}

static bool read_job(void *state, bl_error *error)
{
    table *self = state;
    bl_workload *workload = self->builder->workload;
    bl_name id = (bl_name)bl_names_count(&workload->names.ids);
    bl_record record = BL_BLANK_RECORD;
    if (!read_record(self, &record, error) || !bl_builder_add(self->builder, &record, error))
        return false;
    watch_for_day_numbers(self, record.submit);
    bool has_id = id < bl_names_count(&workload->names.ids);
    for (size_t column = 0; has_id && column < bl_csv_column_count(self->csv); column++)
        if (self->places[column] && !bl_extras_set(&workload->extras, id, self->places[column],
                                                   bl_csv_text(self->csv, column), error))
            return false;
    return true;
}

static bool read_jobs(bl_builder *builder, bl_error *error)
{
    table self = {.builder = builder};
    self.csv = bl_job_columns_open(builder->text, builder->options->columns, &self.columns, error);
    bool ok =
        self.csv && place_extras(&self, error) &&
        bl_table_read(builder, self.csv, self.columns.at[BL_COLUMN_ID], read_job, &self, error) &&
        refuse_day_numbers(&self, error);
    free(self.places);
    bl_csv_close(self.csv);
    return ok;
}

const bl_reader bl_jobs_csv_reader = {
    .component = {.name = "csv",
                  .summary =
                      "A table with job_id, submit, runtime and cores, or any with --columns"},
    .recognise = bl_job_columns_recognise,
    .read = read_jobs,
};
