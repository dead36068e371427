/* Our own jobs CSV, which jobs_csv_writer.c writes. */
#include "sim/base/csv.h"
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
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {
    "job_id", "submit", "runtime", "cores", "limit", "nodes", "memory",
    "gpus",   "user",   "account", "queue", "app",   "wait",  "features"};
static const char *const required[] = {"job_id", "submit", "runtime", "cores", NULL};

static bool read_optional(bl_csv *csv, size_t column,
                          bool (*get)(bl_csv *, size_t, int64_t *, bl_error *), int64_t *value,
                          bl_error *error)
{
    return !*bl_csv_text(csv, column) || get(csv, column, value, error);
}

static bool read_record(bl_csv *csv, const size_t *columns, bl_record *record, bl_error *error)
{
    record->id = bl_csv_text(csv, columns[ID]);
    record->user = bl_csv_text(csv, columns[USER]);
    record->account = bl_csv_text(csv, columns[ACCOUNT]);
    record->queue = bl_csv_text(csv, columns[QUEUE]);
    record->app = bl_csv_text(csv, columns[APP]);
    record->features = bl_csv_text(csv, columns[FEATURES]);
    return read_optional(csv, columns[SUBMIT], bl_csv_duration, &record->submit, error) &&
           read_optional(csv, columns[RUNTIME], bl_csv_duration, &record->runtime, error) &&
           read_optional(csv, columns[LIMIT], bl_csv_duration, &record->limit, error) &&
           read_optional(csv, columns[WAIT], bl_csv_duration, &record->wait, error) &&
           read_optional(csv, columns[CORES], bl_csv_integer, &record->cores, error) &&
           read_optional(csv, columns[NODES], bl_csv_integer, &record->nodes, error) &&
           read_optional(csv, columns[GPUS], bl_csv_integer, &record->gpus, error) &&
           read_optional(csv, columns[MEMORY], bl_csv_size, &record->memory, error);
}

static bool read_jobs(bl_builder *builder, bl_error *error)
{
    bl_csv *csv = bl_csv_open(builder->text, required, error);
    if (!csv)
        return false;
    size_t columns[FIELD_COUNT];
    for (size_t field = 0; field < FIELD_COUNT; field++)
        columns[field] = bl_csv_column(csv, field_names[field]);
    bool ok = true, found = true;
    while (ok && found) {
        bl_record record = BL_BLANK_RECORD;
        ok = bl_csv_next(csv, &found, error) &&
             (!found || (read_record(csv, columns, &record, error) &&
                         bl_builder_add(builder, &record, error)));
    }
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
