/* Our own jobs CSV, which jobs_csv_writer.c writes. */
#include <string.h>

#include "sim/base/csv.h"
#include "workloads/extras.h"
#include "workloads/reader.h"

enum {
    ID,
    SUBMIT,
    RUNTIME,
    CORES,
    LIMIT,
    NODES,
    MEMORY,
    GPUS,
    USER,
    ACCOUNT,
    QUEUE,
    APP,
    WAIT,
    FEATURES,
    CPU_TIME,
    PEAK_MEMORY,
    BYTES_READ,
    BYTES_WRITTEN,
    AFTER,
    THINK,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {
    "job_id",   "submit",      "runtime",    "cores",         "limit", "nodes", "memory",
    "gpus",     "user",        "account",    "queue",         "app",   "wait",  "features",
    "cpu_time", "peak_memory", "bytes_read", "bytes_written", "after", "think"};
static const char *const required[] = {"job_id", "submit", "runtime", "cores", NULL};

static bool read_optional(bl_csv *csv, size_t column,
                          bool (*get)(bl_csv *, size_t, int64_t *, bl_error *), int64_t *value,
                          bl_error *error)
{
    return !*bl_csv_text(csv, column) || get(csv, column, value, error);
}

/* A wide job's CPU time, in plain seconds, may be past the limit of a duration. */
static bool read_cpu_time(bl_csv *csv, size_t column, float *cpu_seconds, bl_error *error)
{
    const char *text = bl_csv_text(csv, column);
    if (!*text)
        return true;
    bool whole = !text[strspn(text, "0123456789")];
    int64_t value;
    if (!(whole ? bl_csv_integer : bl_csv_duration)(csv, column, &value, error))
        return false;
    *cpu_seconds = whole ? (float)value : (float)bl_seconds(value);
    return true;
}

static bool read_usage(bl_csv *csv, const size_t *columns, bl_usage *used, bl_error *error)
{
    float *sizes[] = {&used->peak_memory, &used->bytes_read, &used->bytes_written};
    for (size_t i = 0; i < BL_COUNT(sizes); i++) {
        int64_t bytes = -1;
        if (!read_optional(csv, columns[PEAK_MEMORY + i], bl_csv_size, &bytes, error))
            return false;
        *sizes[i] = (float)bytes;
    }
    return read_cpu_time(csv, columns[CPU_TIME], &used->cpu_seconds, error);
}

static bool read_record(bl_csv *csv, const size_t *columns, bl_record *record, bl_error *error)
{
    record->id = bl_csv_text(csv, columns[ID]);
    record->user = bl_csv_text(csv, columns[USER]);
    record->account = bl_csv_text(csv, columns[ACCOUNT]);
    record->queue = bl_csv_text(csv, columns[QUEUE]);
    record->app = bl_csv_text(csv, columns[APP]);
    record->features = bl_csv_text(csv, columns[FEATURES]);
    record->after = bl_csv_text(csv, columns[AFTER]);
    return read_usage(csv, columns, &record->used, error) &&
           read_optional(csv, columns[THINK], bl_csv_duration, &record->think, error) &&
           read_optional(csv, columns[SUBMIT], bl_csv_duration, &record->submit, error) &&
           read_optional(csv, columns[RUNTIME], bl_csv_duration, &record->runtime, error) &&
           read_optional(csv, columns[LIMIT], bl_csv_duration, &record->limit, error) &&
           read_optional(csv, columns[WAIT], bl_csv_duration, &record->wait, error) &&
           read_optional(csv, columns[CORES], bl_csv_integer, &record->cores, error) &&
           read_optional(csv, columns[NODES], bl_csv_integer, &record->nodes, error) &&
           read_optional(csv, columns[GPUS], bl_csv_integer, &record->gpus, error) &&
           read_optional(csv, columns[MEMORY], bl_csv_size, &record->memory, error);
}

/* Gives each column that is named, and is not one of ours, its place among the extras. */
static bool place_extras(const bl_csv *csv, const size_t *columns, bl_extras *extras,
                         bl_name *places, bl_error *error)
{
    for (size_t column = 0; column < bl_csv_column_count(csv); column++) {
        const char *name = bl_csv_column_name(csv, column);
        bool extra = *name;
        for (size_t field = 0; field < FIELD_COUNT; field++)
            extra &= columns[field] != column;
        if (extra && !bl_extras_add_column(extras, name, &places[column], error))
            return false;
    }
    return true;
}

static bool read_job(bl_builder *builder, bl_csv *csv, const size_t *columns, const bl_name *places,
                     bl_error *error)
{
    bl_workload *workload = builder->workload;
    bl_name id = (bl_name)bl_names_count(&workload->names.ids);
    bl_record record = BL_BLANK_RECORD;
    if (!read_record(csv, columns, &record, error) || !bl_builder_add(builder, &record, error))
        return false;
    bool has_id = id < bl_names_count(&workload->names.ids);
    for (size_t column = 0; has_id && column < bl_csv_column_count(csv); column++)
        if (places[column] &&
            !bl_extras_set(&workload->extras, id, places[column], bl_csv_text(csv, column), error))
            return false;
    return true;
}

static bool read_jobs(bl_builder *builder, bl_error *error)
{
    bl_csv *csv = bl_csv_open(builder->text, required, error);
    if (!csv)
        return false;
    size_t columns[FIELD_COUNT];
    for (size_t field = 0; field < FIELD_COUNT; field++)
        columns[field] = bl_csv_column(csv, field_names[field]);
    bl_name *places = bl_alloc(bl_csv_column_count(csv), sizeof *places, error);
    bool ok = places && place_extras(csv, columns, &builder->workload->extras, places, error);
    for (bool found = true; ok && found;)
        ok = bl_csv_next(csv, &found, error) &&
             (!found || read_job(builder, csv, columns, places, error));
    free(places);
    bl_csv_close(csv);
    return ok;
}

static bool recognise(const char *start)
{
    return bl_csv_recognise(start, required);
}

const bl_reader bl_jobs_csv_reader = {
    .component = {.name = "csv",
                  .summary = "A table with job_id, submit, runtime and cores, as `convert` writes"},
    .recognise = recognise,
    .read = read_jobs,
};
