/* Nextflow's trace file: a row for each attempt at a task, in raw or readable units. */
#include "workloads/formats/nextflow.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/chars.h"
#include "base/units.h"
#include "workloads/formats/table.h"

enum {
    TASK_ID,
    HASH,
    PROCESS,
    NAME,
    STATUS,
    QUEUE,
    SUBMIT,
    START,
    COMPLETE,
    DURATION,
    REALTIME,
    TIME,
    CPUS,
    GPUS,
    MEMORY,
    CPU_PERCENT,
    PEAK_RSS,
    RCHAR,
    WCHAR,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {
    "task_id", "hash",     "process",  "name",     "status", "queue", "submit",
    "start",   "complete", "duration", "realtime", "time",   "cpus",  "accelerator",
    "memory",  "%cpu",     "peak_rss", "rchar",    "wchar"};

/* The columns are the user's choice, so any of these sets marks a trace. */
static const char *const signatures[][4] = {
    {"task_id", "realtime"}, {"process", "realtime"},           {"name", "realtime"},
    {"task_id", "hash"},     {"task_id", "submit", "complete"}, {"process", "submit", "complete"},
};

typedef struct trace {
    bl_builder *builder;
    bl_csv *csv;
    size_t columns[FIELD_COUNT];
    bl_chars process; /* cut from the task's name */
} trace;

static bool has(const trace *self, int field)
{
    return self->columns[field] != BL_CSV_ABSENT;
}

static const char *text_of(const trace *self, int field)
{
    const char *text = bl_csv_text(self->csv, self->columns[field]);
    return strcmp(text, "-") == 0 ? "" : text;
}

static bool is_raw(const char *text)
{
    return !text[strspn(text, "0123456789.,")];
}

/* The read_ functions leave the value as it is if the cell is missing. */

static bool read_duration(trace *self, int field, bl_time *value, bl_error *error)
{
    const char *text = text_of(self, field);
    size_t column = self->columns[field];
    return !*text ||
           (is_raw(text) ? bl_table_check_count(self->builder, self->csv, column, error) &&
                               bl_table_scaled(self->csv, column, 1, BL_TIME_MAX, value, error)
                         : bl_csv_duration(self->csv, column, value, error));
}

static bool read_date(trace *self, int field, bl_instant *instant, bl_error *error)
{
    const char *text = text_of(self, field);
    if (!is_raw(text))
        return bl_table_date(self->builder, self->csv, self->columns[field], instant, error);
    bl_time time = 0;
    if (!bl_table_check_stamp(self->builder, self->csv, self->columns[field], error) ||
        !read_duration(self, field, &time, error))
        return false;
    instant->earlier = instant->later = time > 0 ? time : BL_NOT_RECORDED;
    return true;
}

static bool read_size(trace *self, int field, int64_t *bytes, bl_error *error)
{
    return !*text_of(self, field) ||
           (bl_table_check_count(self->builder, self->csv, self->columns[field], error) &&
            bl_csv_size(self->csv, self->columns[field], bytes, error));
}

static bool read_count(trace *self, int field, int64_t *count, bl_error *error)
{
    return !*text_of(self, field) || bl_csv_integer(self->csv, self->columns[field], count, error);
}

static bool read_busy_cores(trace *self, double *cores, bl_error *error)
{
    const char *text = text_of(self, CPU_PERCENT);
    if (!*text)
        return true;
    bl_label number = bl_labelf("%.*s", (int)strcspn(text, "%"), text);
    char *comma = strchr(number.text, ',');
    if (comma)
        *comma = '.';
    if (!bl_parse_real(number.text, cores, error))
        return bl_csv_blame(self->csv, self->columns[CPU_PERCENT], error);
    *cores = fmin(*cores / 100, BL_CORES_MAX);
    return true;
}

/* A task's `duration` is from submission to completion, and its `realtime` is that of its script.
 */
static bool read_times(trace *self, bl_task *task, bl_time *realtime, bl_error *error)
{
    bl_instant submit, start, complete;
    bl_time duration = BL_NOT_RECORDED;
    if (!read_date(self, SUBMIT, &submit, error) || !read_date(self, START, &start, error) ||
        !read_date(self, COMPLETE, &complete, error) ||
        !read_duration(self, DURATION, &duration, error) ||
        !read_duration(self, REALTIME, realtime, error))
        return false;
    /* A submit time in the hour that repeats has two readings, and the task's duration tells which
     * is meant. */
    bool dated = duration >= 0 && complete.earlier >= 0;
    task->submit =
        dated ? bl_instant_after(submit, complete.earlier - duration - BL_MINUTE) : submit.earlier;
    task->start = task->complete = BL_NOT_RECORDED;
    if (start.earlier >= 0)
        task->start = bl_instant_after(start, BL_MAX(task->submit, 0) - BL_MINUTE);
    bl_time earliest_end = BL_MAX(BL_MAX(task->submit, task->start), 0) + BL_MAX(*realtime, 0);
    if (complete.earlier >= 0)
        task->complete = bl_instant_after(complete, earliest_end - BL_MINUTE);
    else if (duration >= 0 && task->submit >= 0)
        task->complete = task->submit + duration;
    /* With no start, as in the default columns, all but the script's own time counts as waiting. */
    if (task->start < 0 && task->submit >= 0 && task->complete >= 0 && *realtime >= 0)
        task->start = BL_MAX(task->submit, task->complete - *realtime);
    return true;
}

/* A task holds its resources from start to completion. Both are noticed late, so the script's own
 * time can be the longer. */
static void time_record(const bl_task *task, bl_time realtime, bl_record *record)
{
    record->submit = task->submit >= 0 ? task->submit : task->start;
    record->runtime = realtime;
    if (task->start >= 0 && task->submit >= 0)
        record->wait = task->start - task->submit;
    if (task->start >= 0 && task->complete >= 0)
        record->runtime = BL_MAX(realtime, task->complete - task->start);
}

/* Counts a fault that leaves the task in the log. The first of its kind, which is in `error`,
 * becomes a note. */
static bool put_up_with(trace *self, const char *reason, const char *meaning, bl_error *error)
{
    bl_workload *workload = self->builder->workload;
    if (self->builder->faults.is_fatal || bl_error_is_memory(error))
        return false;
    const bl_error fault = *error;
    return (bl_tally_count(&workload->adjusted, reason) > 0 ||
            bl_note(&workload->notes, error, "A task is kept although %s. The first is %s", meaning,
                    fault.message)) &&
           bl_builder_adjust(self->builder, reason, meaning, error);
}

/* A task costs the same whatever it was measured to use, so a fault here does not cost the row. */
static bool read_use(trace *self, bl_usage *used, bl_task *task, bl_time realtime, bl_error *error)
{
    int64_t peak = -1, read = -1, written = -1;
    double busy = -1;
    if (!read_busy_cores(self, &busy, error) || !read_size(self, PEAK_RSS, &peak, error) ||
        !read_size(self, RCHAR, &read, error) || !read_size(self, WCHAR, &written, error))
        return put_up_with(self, "bad_measurement", "its measured use cannot be read", error);
    double cpu_seconds = busy >= 0 && realtime >= 0 ? busy * bl_seconds(realtime) : -1;
    *used = (bl_usage){(float)cpu_seconds, (float)peak, (float)read, (float)written, -1, -1};
    task->busy_cores = (float)busy;
    task->peak_memory = (float)peak;
    return true;
}

static bool read_resources(trace *self, bl_record *record, bl_task *task, bl_time realtime,
                           bl_error *error)
{
    if (!read_count(self, CPUS, &record->cores, error) ||
        !read_count(self, GPUS, &record->gpus, error) ||
        !read_size(self, MEMORY, &record->memory, error) ||
        !read_use(self, &record->used, task, realtime, error))
        return false;
    if (!*text_of(self, CPUS))
        record->cores = has(self, CPUS) ? 1 : BL_MAX(llroundf(task->busy_cores), 1);
    task->cores = has(self, CPUS) ? (int32_t)BL_MAX(BL_MIN(record->cores, BL_CORES_MAX), 0) : -1;
    task->memory = record->memory;
    return true;
}

/* A name is `PROCESS (tag)`. */
static bool read_process(trace *self, bl_record *record, bl_error *error)
{
    const char *name = text_of(self, has(self, PROCESS) ? PROCESS : NAME);
    const char *no_break_space = strstr(name, "\u00a0");
    size_t length = strcspn(name, " ");
    if (no_break_space)
        length = BL_MIN(length, (size_t)(no_break_space - name));
    self->process.count = 0;
    if (!bl_chars_add_part(&self->process, name, length, error))
        return false;
    record->app = self->process.items;
    return true;
}

static bool read_status(trace *self, bl_record *record, bl_task *task, bl_error *error)
{
    const char *status = text_of(self, STATUS);
    if (!*status || strcasecmp(status, "COMPLETED") == 0) {
        task->succeeded = true;
    } else if (strcasecmp(status, "CACHED") == 0) {
        record->flags |= BL_JOB_CACHED;
        record->drop_reason = BL_NEXTFLOW_CACHED;
        record->drop_meaning = "its result came from an earlier run";
    } else if (strcasecmp(status, "NEW") == 0 || strcasecmp(status, "SUBMITTED") == 0 ||
               strcasecmp(status, "RUNNING") == 0) {
        record->drop_reason = BL_NEXTFLOW_UNFINISHED;
        record->drop_meaning = "it had not ended when the pipeline stopped";
    } else if (strcasecmp(status, "FAILED") != 0 && strcasecmp(status, "ABORTED") != 0) {
        bl_error_set(error, "'%.60s' is none of Nextflow's, such as COMPLETED or CACHED", status);
        (void)bl_csv_blame(self->csv, self->columns[STATUS], error);
        return put_up_with(self, "unknown_status", "its status is unknown, and is taken as FAILED",
                           error);
    }
    return true;
}

static bool has_requests(const trace *self)
{
    return has(self, CPUS) && has(self, MEMORY);
}

static bool add_task(bl_builder *builder, const bl_record *record, bl_task task, bl_error *error)
{
    bl_workload *workload = builder->workload;
    size_t repeats = bl_tally_count(&workload->dropped, "duplicate");
    if (!bl_builder_add(builder, record, error))
        return false;
    /* Times that the trace lacks are those of the task's job. */
    task.submit = record->submit;
    if (task.start < 0 && record->runtime >= 0)
        task.start = record->submit;
    if (task.complete < 0 && task.start >= 0 && record->runtime >= 0)
        task.complete = task.start + record->runtime;
    return record->flags & BL_JOB_CACHED ||
           bl_tally_count(&workload->dropped, "duplicate") > repeats ||
           bl_vec_push(&workload->tasks, task, error);
}

static bool read_task(void *state, bl_error *error)
{
    trace *self = state;
    bl_record record = BL_BLANK_RECORD;
    bl_time realtime = BL_NOT_RECORDED;
    record.id = text_of(self, has(self, TASK_ID) ? TASK_ID : HASH);
    record.queue = text_of(self, QUEUE);
    bl_task task = {.busy_cores = -1, .peak_memory = -1};
    if (!read_times(self, &task, &realtime, error) ||
        !read_duration(self, TIME, &record.limit, error) ||
        !read_resources(self, &record, &task, realtime, error) ||
        !read_process(self, &record, error) || !read_status(self, &record, &task, error))
        return false;
    time_record(&task, realtime, &record);
    if (!add_task(self->builder, &record, task, error))
        return false;
    return has_requests(self) || record.runtime <= 0 ||
           bl_builder_adjust(self->builder, BL_NEXTFLOW_NO_REQUESTS,
                             "the trace lacks its requested cpus or memory", error);
}

static bool check_columns(const trace *self, bl_error *error)
{
    const char *lack = NULL;
    if (!has(self, SUBMIT) && !has(self, START))
        lack = "has no submit times";
    else if (!has(self, REALTIME) && !(has(self, START) && has(self, COMPLETE)))
        lack = "has no run times";
    if (lack)
        return bl_fail(error, "%s: the trace %s. " BL_NEXTFLOW_SETTINGS,
                       bl_text_name(self->builder->text), lack);
    bool infers_waits = !has(self, START) && (has(self, DURATION) || has(self, COMPLETE));
    if (infers_waits &&
        !bl_note(
            &self->builder->workload->notes, error,
            "The trace has no start times, so a task's wait is its duration less its realtime, "
            "which includes the staging of its files."))
        return false;
    return has_requests(self) ||
           bl_note(&self->builder->workload->notes, error,
                   "The trace lacks requests, so %s%s%s. " BL_NEXTFLOW_SETTINGS,
                   has(self, CPUS) ? "" : "each task gets the cores that it kept busy (at least 1)",
                   has(self, CPUS) || has(self, MEMORY) ? "" : " and ",
                   has(self, MEMORY) ? "" : "no memory is reserved");
}

static const char *const *signature_of(const char *start)
{
    for (size_t i = 0; i < BL_COUNT(signatures); i++)
        if (bl_csv_recognise(start, signatures[i]))
            return signatures[i];
    return NULL;
}

static bool read_trace(bl_builder *builder, bl_error *error)
{
    const char *const *signature = signature_of(bl_text_peek(builder->text));
    trace self = {.builder = builder,
                  .csv = bl_csv_open(builder->text, signature ? signature : signatures[0], error)};
    if (!self.csv)
        return false;
    for (size_t field = 0; field < FIELD_COUNT; field++)
        self.columns[field] = bl_csv_column(self.csv, field_names[field]);
    bool ok = check_columns(&self, error) &&
              bl_table_read(builder, self.csv, self.columns[TASK_ID], read_task, &self, error);
    if (!ok && (bl_csv_column(self.csv, "script") != BL_CSV_ABSENT ||
                bl_csv_column(self.csv, "env") != BL_CSV_ABSENT))
        bl_error_append(error,
                        ". The script and env fields break rows; leave them out of the trace");
    free(self.process.items);
    bl_csv_close(self.csv);
    return ok;
}

static bool recognise(const char *start)
{
    return signature_of(start) != NULL;
}

const bl_reader bl_nextflow_reader = {
    .component = {.name = BL_NEXTFLOW_FORMAT, .summary = "A Nextflow trace, raw or readable"},
    .recognise = recognise,
    .read = read_trace,
};
