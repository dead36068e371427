/* Our own jobs CSV, which jobs_csv_writer.c writes, and any table that --columns maps onto it. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/mangled.h"
#include "base/units.h"
#include "sim/columns.h"
#include "workloads/formats/job_columns.h"
#include "workloads/formats/table.h"

#define UNIX_TIMES_FROM (INT64_C(100000000) * BL_SECOND)

/* A file may use a column such as `cancel` or `licenses` for a purpose of its own, as tables
 * written before those had a meaning do. So a cell that cannot be what we mean by it leaves its job
 * as it is, and leads to a note. */
typedef struct evidence {
    bool has_clear_cell;
    size_t odd_cells;
    char *complaint; /* about the first odd cell; NULL if there is none */
} evidence;

/* Whether the plain numbers that stand for moments are a spreadsheet's serial dates. */
typedef struct serial_evidence {
    bool has_other_number, has_fraction, is_sure;
} serial_evidence;

typedef struct table {
    bl_builder *builder;
    bl_csv *csv;
    bl_job_columns columns;
    bl_name *places; /* of each of the file's columns among the extras; 0 for none */
    serial_evidence serial;
    evidence columns_seen[BL_COLUMN_COUNT];
    bool cancel_has_gaps; /* some row leaves `cancel` empty */
    bl_needs_text needs;
    bl_gpu_item gpus; /* as the row's `gres` has them */
} table;

typedef bool cell_reader(bl_csv *csv, size_t column, int64_t *value, bl_error *error);

static const char *text_of(const table *self, bl_job_column column)
{
    return bl_csv_text(self->csv, self->columns.at[column]);
}

/* Other programs' tables have many ways to say that a number is unknown. */
static bool means_unknown(const char *text)
{
    static const char *const marks[] = {"-",         "-1",   "-1.0", "-1,0", "NA",
                                        "N/A",       "NaN",  "null", "None", "Unknown",
                                        "UNLIMITED", "#N/A", "<NA>", "NaT",  "\\N"};
    for (size_t i = 0; i < BL_COUNT(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return false;
}

/* Most of the columns that we know are absent from any one file, and most cells are numbers. */
static inline bool is_missing(const table *self, bl_job_column column)
{
    if (self->columns.at[column] == BL_CSV_ABSENT)
        return true;
    const char *text = text_of(self, column);
    return !*text || ((*text < '0' || *text > '9') && means_unknown(text));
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

/* Plain seconds may be negative, which the cleaning rules deal with. */
static bool read_signed_time(bl_csv *csv, size_t column, bl_time *time, bl_error *error)
{
    return *bl_csv_text(csv, column) == '-'
               ? bl_table_scaled(csv, column, BL_SECOND, BL_TIME_MAX, time, error)
               : bl_csv_duration(csv, column, time, error);
}

static bool read_duration(table *self, bl_job_column column, bl_time *value, bl_error *error)
{
    return read_cell(self, column, read_signed_time, BL_TIME_MAX, value, error);
}

static bool read_count(table *self, bl_job_column column, int64_t *value, bl_error *error)
{
    double unit = self->columns.units[column], number;
    if (unit == 0 || unit >= 1 || is_missing(self, column))
        return read_cell(self, column, bl_csv_integer, BL_CORES_MAX, value, error);
    /* In a unit such as millicores, a job that asks for part of a thing holds all of it. */
    if (!bl_csv_real(self->csv, self->columns.at[column], &number, error))
        return false;
    double amount = fmin(fmax(number * unit, 0), 2.0 * BL_CORES_MAX);
    *value = (int64_t)ceil(amount * (1 - 1e-12));
    return (double)*value <= amount * (1 + 1e-12) ||
           bl_builder_adjust(self->builder, "rounded_up",
                             "a part of a core, node or GPU, taken as a whole one", error);
}

static bool read_size(table *self, bl_job_column column, int64_t *bytes, bl_error *error)
{
    return read_cell(self, column, bl_csv_size, BL_SIZE_MAX, bytes, error);
}

/* Refuses a plain number that cannot be the moment that it stands for, and weighs any other. */
static bool weigh_moment(table *self, bl_job_column column, bl_time event, bl_time time,
                         bl_error *error)
{
    const char *text = text_of(self, column);
    if (is_missing(self, column))
        return true;
    bl_serial_evidence serial = bl_serial_evidence_of(text);
    self->serial.has_other_number |= serial == BL_NOT_SERIAL;
    self->serial.has_fraction |= time % BL_SECOND != 0;
    self->serial.is_sure |= serial == BL_SURELY_SERIAL;
    bool is_suspect = serial == BL_NOT_SERIAL ? bl_is_rounded_time(text)
                                              : event >= UNIX_TIMES_FROM && time < event;
    return !is_suspect ||
           bl_table_check_stamp(self->builder, self->csv, self->columns.at[column], error);
}

/* A date, or the time since any origin, known to be no sooner than `event`. */
static bool read_moment(table *self, bl_job_column column, bl_time event, bl_time *time,
                        bl_error *error)
{
    if (bl_date_form_of(text_of(self, column)) == BL_NOT_A_DATE)
        return read_duration(self, column, time, error) &&
               (column == BL_COLUMN_CANCEL || weigh_moment(self, column, event, *time, error));
    self->serial.has_other_number = true;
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
           read_cell(self, BL_COLUMN_THINK, bl_csv_duration, BL_TIME_MAX, &record->think, error);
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
    *used = (bl_usage){(float)bl_seconds(time), (float)peak, (float)read, (float)written, -1, -1};
    return true;
}

/* Takes the outcome of reading a cell, which has left `error` set unless it `is_valid`. */
static bool weigh_cell(table *self, bl_job_column column, bool is_valid, bool is_clear,
                       bl_error *error)
{
    evidence *seen = &self->columns_seen[column];
    seen->has_clear_cell |= self->columns.is_named[column] || (is_valid && is_clear);
    if (is_valid)
        return true;
    if (self->columns.is_named[column] || self->builder->faults.is_fatal ||
        bl_error_is_memory(error))
        return false;
    return seen->odd_cells++ > 0 || (seen->complaint = bl_strdup(error->message, error));
}

/* A row with a cancel time and no run time is of a job that never ran. */
static bool read_cancel(table *self, bl_record *record, bl_error *error)
{
    if (is_missing(self, BL_COLUMN_CANCEL) || record->submit < 0) {
        self->cancel_has_gaps = true;
        return true;
    }
    const char *text = text_of(self, BL_COLUMN_CANCEL);
    bl_time when = 0;
    bool is_valid = read_moment(self, BL_COLUMN_CANCEL, record->submit, &when, error);
    if (is_valid && when < record->submit) {
        bl_error_set(error, "'%.60s' is before the job's submit time, on whose clock it is", text);
        is_valid = bl_csv_blame(self->csv, self->columns.at[BL_COLUMN_CANCEL], error);
    }
    bool never_ran = is_valid && record->runtime <= 0 && bl_record_cancel(record, when);
    if (is_valid) {
        record->flags |= BL_JOB_IMPATIENT;
        record->patience = when - record->submit;
    }
    bool could_be_flag = strcmp(text, "0") == 0 || strcmp(text, "1") == 0;
    return weigh_cell(self, BL_COLUMN_CANCEL, is_valid, never_ran || !could_be_flag, error);
}

static bool read_billing(table *self, bl_record *record, bl_error *error)
{
    if (is_missing(self, BL_COLUMN_BILLING))
        return true;
    int64_t billing;
    bool is_valid = bl_csv_integer(self->csv, self->columns.at[BL_COLUMN_BILLING], &billing, error);
    if (is_valid)
        record->used.billing = (float)billing;
    return weigh_cell(self, BL_COLUMN_BILLING, is_valid, false, error);
}

static bool read_energy(table *self, bl_record *record, bl_error *error)
{
    if (is_missing(self, BL_COLUMN_ENERGY))
        return true;
    size_t column = self->columns.at[BL_COLUMN_ENERGY];
    double unit = self->columns.units[BL_COLUMN_ENERGY], joules = 0;
    bool is_valid = bl_csv_real(self->csv, column, &joules, error);
    joules *= unit > 0 ? unit : 1;
    if (is_valid && !(joules >= 0 && joules <= BL_JOULES_MAX)) {
        bl_error_set(error, "%g joules is out of range; give 0 to %g", joules, BL_JOULES_MAX);
        is_valid = bl_csv_blame(self->csv, column, error);
    }
    if (is_valid)
        record->used.watts = bl_mean_watts(joules, record->runtime);
    return weigh_cell(self, BL_COLUMN_ENERGY, is_valid, true, error);
}

/* [TYPE:]COUNT or TYPE, for each node. The columns `gpus` and `gpu_type` come first. */
static bool take_gpus(char *text, bl_record *record, bl_error *error)
{
    char *rest = text, *type = strsep(&rest, ":=");
    bool is_count = !rest && !type[strspn(type, "0123456789")];
    const char *number = is_count ? type : rest ? rest : "1";
    int64_t count;
    if (!bl_parse_integer(number, &count, error) || count < 0 || count > BL_CORES_MAX)
        return bl_fail(error, "'%.60s' is not a number of GPUs, as in gpu:2 or gpu:a100:2", number);
    if (record->gpus <= 0)
        record->gpus = count * BL_MIN(BL_MAX(record->nodes, 1), BL_CORES_MAX);
    if (!is_count && !record->gpu_type)
        record->gpu_type = type;
    return true;
}

static bool read_gres(table *self, const bl_resource_type *type, const char *text,
                      bl_record *record, bl_error *error)
{
    char *others = bl_strdup(text, error);
    size_t gpu_items = others ? bl_gres_take_gpus(others, &self->gpus) : 0;
    bool ok = others &&
              (gpu_items <= 1 || bl_fail(error, "a job may ask for only one type of GPU")) &&
              (gpu_items == 0 || take_gpus(self->gpus.text, record, error)) &&
              bl_needs_read(&self->needs, type, others, error);
    free(others);
    return ok;
}

static bool read_needs(table *self, bl_record *record, bl_error *error)
{
    const bl_resource_type *type;
    self->needs.count = 0;
    for (bl_job_column column = BL_COLUMN_FIRST_NEED;
         (type = bl_extra_type(column - BL_COLUMN_FIRST_NEED)); column++) {
        if (is_missing(self, column))
            continue;
        const char *text = text_of(self, column);
        bool is_valid =
            strcmp(text, "0") == 0 ||
            (strcmp(type->name, "gres") == 0 ? read_gres(self, type, text, record, error)
                                             : bl_needs_read(&self->needs, type, text, error)) ||
            bl_csv_blame(self->csv, self->columns.at[column], error);
        if (!weigh_cell(self, column, is_valid, !type->is_family || strchr(text, ':'), error))
            return false;
    }
    record->needs = bl_chars_text(&self->needs);
    return true;
}

static void forget_cancel_times(bl_jobs *jobs, size_t first)
{
    for (size_t i = first; i < jobs->count; i++) {
        jobs->items[i].flags &= (uint16_t)~BL_JOB_IMPATIENT;
        jobs->items[i].patience = 0;
    }
}

/* Says which columns were not understood. The file's jobs begin at `first_job`. */
static bool settle_columns(table *self, size_t first_job, bl_error *error)
{
    bl_workload *workload = self->builder->workload;
    const evidence *cancel = &self->columns_seen[BL_COLUMN_CANCEL];
    if (!cancel->has_clear_cell && (cancel->complaint || !self->cancel_has_gaps) &&
        workload->jobs.count > first_job) {
        forget_cancel_times(&workload->jobs, first_job);
        if (!cancel->complaint &&
            !bl_note(
                &workload->notes, error,
                "%s: the column cancel holds only 0 and 1, which are not taken for times. Write "
                "1s if they are.",
                bl_text_name(self->builder->text)))
            return false;
    }
    for (size_t column = 0; column < BL_COLUMN_COUNT; column++)
        if (self->columns_seen[column].complaint &&
            !bl_note(&workload->notes, error,
                     "%s. Such cells (%s in all) have no effect on the schedule, and are kept only "
                     "for formulas.",
                     self->columns_seen[column].complaint,
                     bl_human_count((double)self->columns_seen[column].odd_cells).text))
            return false;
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
    record->array = is_missing(self, BL_COLUMN_ARRAY) ? NULL : text_of(self, BL_COLUMN_ARRAY);
    record->gpu_type =
        is_missing(self, BL_COLUMN_GPU_TYPE) ? NULL : text_of(self, BL_COLUMN_GPU_TYPE);
    record->qos = is_missing(self, BL_COLUMN_QOS) ? NULL : text_of(self, BL_COLUMN_QOS);
    return read_usage(self, &record->used, error) && read_billing(self, record, error) &&
           read_times(self, record, error) && read_energy(self, record, error) &&
           read_cancel(self, record, error) &&
           read_count(self, BL_COLUMN_CORES, &record->cores, error) &&
           read_count(self, BL_COLUMN_NODES, &record->nodes, error) &&
           read_count(self, BL_COLUMN_GPUS, &record->gpus, error) &&
           read_size(self, BL_COLUMN_MEMORY, &record->memory, error) &&
           read_needs(self, record, error);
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
        for (size_t field = 0; field < BL_COLUMN_ARRAY; field++)
            extra &= self->columns.at[field] != column && self->columns.namesakes[field] != column;
        if (extra && !bl_extras_add_column(&self->builder->workload->extras, name,
                                           &self->places[column], error))
            return false;
        if (column == self->columns.at[BL_COLUMN_CANCEL])
            self->builder->workload->extras.cancel = self->places[column];
        if (column == self->columns.at[BL_COLUMN_BILLING])
            self->builder->workload->extras.billing = self->places[column];
        if (column == self->columns.at[BL_COLUMN_ENERGY])
            self->builder->workload->extras.energy = self->places[column];
    }
    return self->places != NULL;
}

/* They could be seconds, and the builder only notes them, unless the table is another program's or
 * has run times that they would make nonsense of. */
static bool check_serial_dates(const table *self, bl_error *error)
{
    const bl_builder *builder = self->builder;
    bool spans_are_serial =
        self->serial.is_sure && self->columns.at[BL_COLUMN_RUNTIME] == BL_CSV_ABSENT;
    if (builder->knows_time_unit || self->serial.has_other_number || !self->serial.has_fraction ||
        !(spans_are_serial || builder->options->columns))
        return true;
    return bl_fail(
        error,
        "%s: the times look like a spreadsheet's day numbers, or serial dates; save them as "
        "dates, or if they are seconds, put :s after submit's column in --columns",
        bl_text_name(builder->text));
}

static bool read_job(void *state, bl_error *error)
{
    table *self = state;
    bl_workload *workload = self->builder->workload;
    bl_name id = (bl_name)bl_names_count(&workload->names.ids);
    bl_record record = BL_BLANK_RECORD;
    if (!read_record(self, &record, error) || !bl_builder_add(self->builder, &record, error))
        return false;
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
    size_t first_job = builder->workload->jobs.count;
    self.csv = bl_job_columns_open(builder->text, builder->options->columns, &self.columns, error);
    builder->knows_time_unit = self.columns.units[BL_COLUMN_SUBMIT] > 0;
    bool ok =
        self.csv && place_extras(&self, error) &&
        bl_table_read(builder, self.csv, self.columns.at[BL_COLUMN_ID], read_job, &self, error) &&
        check_serial_dates(&self, error) && settle_columns(&self, first_job, error);
    for (size_t column = 0; column < BL_COLUMN_COUNT; column++)
        free(self.columns_seen[column].complaint);
    free(self.needs.items);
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
