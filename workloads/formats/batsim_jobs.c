/* The table of jobs that Batsim writes and evalys reads, which --jobs-out extends. */
#include <string.h>
#include <strings.h>

#include "base/mangled.h"
#include "base/units.h"
#include "workloads/formats/accounting.h"
#include "workloads/formats/table.h"

enum {
    SUBMIT,
    ELIGIBLE,
    START,
    FINISH,
    WAIT,
    RUNTIME,
    LIMIT,
    TIME_COUNT
};

enum {
    ID = TIME_COUNT,
    CORES,
    STATE,
    TURNAROUND,
    POLICY,
    USER,
    ACCOUNT,
    QUEUE,
    APP,
    PROFILE,
    MEMORY,
    GPUS,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {"submission_time",
                                                     "eligible_time",
                                                     "starting_time",
                                                     "finish_time",
                                                     "waiting_time",
                                                     "execution_time",
                                                     "requested_time",
                                                     "job_id",
                                                     "requested_number_of_resources",
                                                     "final_state",
                                                     "turnaround_time",
                                                     "policy",
                                                     "user",
                                                     "account",
                                                     "queue",
                                                     "app",
                                                     "profile",
                                                     "memory",
                                                     "gpus"};
static const char *const required[] = {"submission_time", "requested_number_of_resources", NULL};
/* Early versions of Batsim called resources processors. */
static const char *const required_of_old[] = {"submission_time", "requested_number_of_processors",
                                              NULL};

typedef struct table {
    bl_builder *builder;
    bl_csv *csv;
    size_t columns[FIELD_COUNT];
    char *policy; /* of the first row */
} table;

static const char *text_of(const table *self, int field)
{
    return bl_csv_text(self->csv, self->columns[field]);
}

static bool read_times(table *self, bl_record *record, bl_error *error)
{
    bl_time times[TIME_COUNT];
    for (int field = 0; field < TIME_COUNT; field++) {
        times[field] = -1;
        size_t column = self->columns[field];
        if (bl_is_rounded_time(text_of(self, field)) &&
            !bl_table_check_stamp(self->builder, self->csv, column, error))
            return false;
        if (*text_of(self, field) &&
            !bl_table_scaled(self->csv, column, BL_SECOND, BL_TIME_MAX, &times[field], error))
            return false;
    }
    record->submit = times[SUBMIT];
    record->eligible = BL_MAX(times[SUBMIT], times[ELIGIBLE]);
    record->limit = times[LIMIT];
    if (times[START] < 0 && times[WAIT] >= 0)
        times[START] = times[SUBMIT] + times[WAIT];
    record->runtime = times[RUNTIME];
    if (times[START] < 0)
        return true;
    record->wait = times[START] - record->eligible;
    if (record->runtime < 0)
        record->runtime = times[FINISH] - times[START];
    return true;
}

static bool read_request(table *self, bl_record *record, bl_error *error)
{
    const size_t *at = self->columns;
    return bl_csv_integer(self->csv, at[CORES], &record->cores, error) &&
           (!*text_of(self, GPUS) || bl_csv_integer(self->csv, at[GPUS], &record->gpus, error)) &&
           (!*text_of(self, MEMORY) || bl_csv_size(self->csv, at[MEMORY], &record->memory, error));
}

static bool read_job(void *state, bl_error *error)
{
    table *self = state;
    if (!self->policy && !(self->policy = bl_strdup(text_of(self, POLICY), error)))
        return false;
    if (strcmp(self->policy, text_of(self, POLICY)) != 0)
        return bl_builder_drop(self->builder, "other_policy",
                               "the same jobs under a policy other than the first", error);
    if (strcasecmp(text_of(self, STATE), "REJECTED") == 0)
        return bl_builder_drop(self->builder, BL_NEVER_STARTED, error);
    if (*self->policy && self->columns[TURNAROUND] != BL_CSV_ABSENT && !*text_of(self, TURNAROUND))
        return bl_builder_drop(self->builder, "requeued",
                               "an attempt after which the job was queued again", error);
    bl_record record = BL_BLANK_RECORD;
    record.id = text_of(self, ID);
    record.user = text_of(self, USER);
    record.account = text_of(self, ACCOUNT);
    record.queue = text_of(self, QUEUE);
    record.app = text_of(self, *text_of(self, APP) ? APP : PROFILE);
    return read_times(self, &record, error) && read_request(self, &record, error) &&
           bl_builder_add(self->builder, &record, error);
}

static bool read_jobs(bl_builder *builder, bl_error *error)
{
    const char *const *names =
        bl_csv_recognise(bl_text_peek(builder->text), required_of_old) ? required_of_old : required;
    table self = {.builder = builder, .csv = bl_csv_open(builder->text, names, error)};
    if (!self.csv)
        return false;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        self.columns[field] = bl_csv_column(self.csv, field_names[field]);
    self.columns[CORES] = bl_csv_column(self.csv, names[1]);
    bool ok = bl_table_read(builder, self.csv, self.columns[ID], read_job, &self, error);
    free(self.policy);
    bl_csv_close(self.csv);
    return ok;
}

static bool recognise(const char *start)
{
    return bl_csv_recognise(start, required) || bl_csv_recognise(start, required_of_old);
}

const bl_reader bl_batsim_jobs_reader = {
    .component = {.name = "batsim-jobs", .summary = "The jobs CSV of Batsim, or of --jobs-out"},
    .recognise = recognise,
    .read = read_jobs,
};
