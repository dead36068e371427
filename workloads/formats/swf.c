/* The Standard Workload Format 2.2 of the Parallel Workloads Archive. */
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "workloads/formats/swf_header.h"
#include "workloads/formats/swf_row.h"
#include "workloads/reader.h"

#define PART "job_part", "part of a preempted job, whose first part or summary line stands for it"
#define WORK_WARNING_FRACTION 0.1

enum field {
    ID,
    SUBMIT,
    WAIT,
    RUNTIME,
    ALLOCATED,
    CPU_TIME,
    USED_MEMORY,
    REQUESTED,
    LIMIT,
    MEMORY,
    STATUS,
    USER,
    GROUP,
    APP,
    QUEUE,
    PARTITION,
    PRECEDING,
    THINK,
};

enum status {
    FIRST_PART = 2,
    LAST_PART = 4,
    CANCELLED = 5,
};

static const char *const field_names[] = {
    "job number",           "submit time",      "wait",        "run time",
    "allocated processors", "CPU time",         "used memory", "requested processors",
    "requested time",       "requested memory", "status",      [THINK] = "think time",
};

/* A preempted job whose last part has not been read yet. */
typedef struct open_job {
    bool is_open, is_requested;
    size_t place;         /* among the workload's jobs, plus 1; 0 if it is not there */
    bl_time submit, wait; /* for a later part, if the first had no run time */
} open_job;

typedef struct swf_file {
    bl_builder *builder;
    bl_swf_header header;
    bl_swf_row row;        /* the line being read */
    size_t first_count;    /* the fields of the first record */
    bl_names preempted;    /* the ids of jobs in parts */
    BL_VEC(open_job) open; /* by that name, less 1 */
    double requested_work, allocated_work;
} swf_file;

static bool refuse_field(const bl_swf_row *row, size_t field, const char *fault, bl_error *error)
{
    return bl_fail(error, "field %zu (%s) is '%.40s', which is %s", field + 1, field_names[field],
                   bl_swf_text(row, field), fault);
}

static bool check_count(const swf_file *file, const bl_swf_row *row, bl_error *error)
{
    if (row->count < BL_SWF_FIELDS)
        return bl_fail(error,
                       "an SWF record has %d fields separated by blanks, but this line has %zu; "
                       "complete it, or start it with ';' to skip it",
                       BL_SWF_FIELDS, row->count);
    if (file->first_count > 0 && row->count >= file->first_count + BL_SWF_FIELDS - 1)
        return bl_fail(error,
                       "the line has %zu fields, as if two records had run together; split it",
                       row->count);
    return true;
}

static bool check_values(const swf_file *file, const bl_swf_row *row, bl_error *error)
{
    const uint32_t numeric = (2U << STATUS) - (1U << SUBMIT);
    for (uint32_t fields = row->unusual & numeric; fields; fields &= fields - 1) {
        size_t field = (size_t)__builtin_ctz(fields);
        double value = row->values[field];
        bool is_size = field == ALLOCATED || field == REQUESTED;
        if ((isnan(value) || (is_size && value != floor(value))) &&
            !bl_builder_check_count(file->builder, bl_swf_text(row, field), error))
            return bl_fail_in(error, "field %zu (%s)", field + 1, field_names[field]);
        if (isnan(value))
            return refuse_field(row, field,
                                "not a number; write it like 12 or 0.75, or -1 if unknown", error);
        if (fabs(value) > bl_seconds(BL_TIME_MAX))
            return refuse_field(row, field, "too large; the limit is 10^10", error);
        if (is_size && value != (double)(int64_t)value)
            return refuse_field(row, field, "not a whole number", error);
    }
    return true;
}

/* Rounds to a millisecond, but never a positive time to none. */
static bl_time to_time(double seconds)
{
    if (seconds <= 0)
        return (bl_time)floor(seconds * (double)BL_SECOND);
    bl_time time = (bl_time)(seconds * (double)BL_SECOND + 0.5);
    return BL_MAX(time, 1);
}

/* Negative is unknown. Tools that hold every column as a real write user 7 as 7.0. */
static const char *to_name(const bl_swf_row *row, enum field field)
{
    if (row->values[field] < 0)
        return NULL;
    char *text = bl_swf_text(row, field), *point = text;
    if (!(row->unusual >> field & 1))
        return text;
    while (*point >= '0' && *point <= '9')
        point++;
    if (*point == '.' && point > text && point[1 + strspn(point + 1, "0")] == '\0')
        *point = '\0';
    return text;
}

static float job_total(double per_processor, double factor)
{
    return per_processor < 0 ? -1 : (float)(per_processor * factor);
}

/* Jobs count from 1, and some logs write 0 for none. "3&4" is no number, and names two. */
static bool read_link(const bl_swf_row *row, bl_record *record, bl_error *error)
{
    if (row->values[PRECEDING] <= 0)
        return true;
    double think = row->values[THINK];
    if (!(think <= bl_seconds(BL_TIME_MAX)))
        return refuse_field(row, THINK, "not a number up to 10^10; write -1 if unknown", error);
    record->after = to_name(row, PRECEDING);
    record->think = to_time(fmax(think, 0));
    return true;
}

/* Only the first part of a preempted job need have a submit time. The others add to its run. */
static bool add_part(swf_file *file, bl_record *record, bool is_last, bl_error *error)
{
    bl_builder *builder = file->builder;
    const bl_jobs *jobs = &builder->workload->jobs;
    bl_name name;
    if (!bl_names_intern(&file->preempted, record->id, strlen(record->id), &name, error) ||
        !bl_vec_extend(&file->open, name, error))
        return false;
    open_job *job = &file->open.items[name - 1];
    if (!job->is_open)
        *job = (open_job){.submit = record->submit, .wait = record->wait};
    job->is_open = !is_last;
    if (job->place)
        return bl_builder_extend(builder, job->place - 1, record, job->is_requested, error) &&
               bl_builder_drop(builder, PART, error);
    size_t before = jobs->count;
    record->submit = job->submit;
    record->wait = job->wait;
    if (!bl_builder_add(builder, record, error))
        return false;
    job->place = jobs->count > before ? jobs->count : 0;
    job->is_requested = record->limit > 0;
    if (record->runtime > 0)
        job->submit = BL_NOT_RECORDED;
    return true;
}

/* A job has the size that it requested, as the literature has it, but the difference is counted. */
static bool compare_sizes(swf_file *file, const double *values, double size, bl_error *error)
{
    double allocated = values[ALLOCATED] > 0 ? values[ALLOCATED] : size;
    if (values[RUNTIME] <= 0 || size <= 0)
        return true;
    file->requested_work += size * values[RUNTIME];
    file->allocated_work += allocated * values[RUNTIME];
    return allocated == size ||
           bl_builder_adjust(file->builder, "other_allocation",
                             "its allocated size differs from the requested one, which is used",
                             error);
}

static bool note_sizes(const swf_file *file, bl_error *error)
{
    return fabs(file->allocated_work - file->requested_work) <=
               WORK_WARNING_FRACTION * file->requested_work ||
           bl_note(
               &file->builder->workload->notes, error,
               "Jobs have the sizes that they requested (field 8), which make %s CPU-hours. "
               "Those that they were allocated (field 5) make %s; to use them, put -1 in field 8.",
               bl_human_amount(file->requested_work / bl_seconds(BL_HOUR)).text,
               bl_human_amount(file->allocated_work / bl_seconds(BL_HOUR)).text);
}

static bool add_row(swf_file *file, const bl_swf_row *row, bl_error *error)
{
    const double *values = row->values;
    bool is_part = values[STATUS] >= FIRST_PART && values[STATUS] <= LAST_PART;
    if (is_part && file->header.repeats_parts)
        return bl_builder_drop(file->builder, PART, error);
    double size = values[REQUESTED] > 0 ? values[REQUESTED] : values[ALLOCATED];
    double memory = values[MEMORY] * size * BL_KIB;
    const char *queue = to_name(row, QUEUE);
    bl_record record = {
        .submit = to_time(values[SUBMIT]),
        .eligible = BL_NOT_RECORDED,
        .runtime = to_time(values[RUNTIME]),
        .limit = to_time(values[LIMIT]),
        .wait = values[WAIT] == -1 ? BL_NOT_RECORDED : to_time(values[WAIT]),
        .cores = (int64_t)size,
        .memory = memory > 0 ? llround(fmin(memory, 2 * BL_SIZE_MAX)) : 0,
        .id = to_name(row, ID),
        .user = to_name(row, USER),
        .account = to_name(row, GROUP),
        .app = to_name(row, APP),
        .queue = queue ? bl_swf_header_queue(&file->header, queue) : NULL,
        .used = {job_total(values[CPU_TIME], size), job_total(values[USED_MEMORY], size * BL_KIB),
                 -1, -1, -1, -1},
    };
    /* The format defines a wait only for jobs that start. The archive's logs give one that did not
     * start the time until it was cancelled. */
    if (values[STATUS] == CANCELLED && record.runtime <= 0 && record.wait > 0 &&
        file->builder->options->replay_cancelled)
        (void)bl_record_cancel(&record, record.submit + record.wait);
    if (!read_link(row, &record, error))
        return bl_text_blame(file->builder->text, error);
    return (is_part && record.id ? add_part(file, &record, values[STATUS] != FIRST_PART, error)
                                 : bl_builder_add(file->builder, &record, error)) &&
           compare_sizes(file, values, size, error);
}

static bool skip_line(const swf_file *file, bl_row_fault fault, bl_error *error)
{
    (void)bl_text_blame(file->builder->text, error);
    return bl_builder_skip(file->builder, fault, error);
}

static bool read_line(swf_file *file, char *line, bl_error *error)
{
    bl_builder *builder = file->builder;
    bl_swf_row *row = &file->row;
    char *comment = bl_swf_split(line, row);
    if (row->count == 0)
        return !comment || bl_swf_header_read(&file->header, comment, error) ||
               bl_text_blame(builder->text, error);
    if (!check_count(file, row, error))
        return skip_line(file, BL_BAD_ROW, error);
    if (file->first_count == 0)
        file->first_count = row->count;
    builder->epoch = BL_MAX(file->header.epoch, 0);
    if (!check_values(file, row, error))
        return skip_line(file, BL_BAD_VALUE, error);
    return add_row(file, row, error) || bl_builder_skip(builder, BL_BAD_VALUE, error);
}

static void describe_workload(bl_workload *workload, const bl_swf_header *header)
{
    int64_t procs = header->max_procs > 0 ? header->max_procs : header->max_nodes;
    workload->procs = (int32_t)BL_MAX(workload->procs, procs);
    workload->synthetic |= header->synthetic;
    if (header->utc_offset != 0)
        workload->utc_offset = (int32_t)header->utc_offset;
}

static bool apply_zone(bl_workload *workload, const bl_swf_header *header, bl_error *error)
{
    if (!*header->zone.text)
        return true;
    bl_error unknown;
    bl_zone *zone = bl_zone_open(header->zone.text, &unknown);
    if (!zone && bl_error_is_memory(&unknown))
        return bl_fail_memory(error);
    if (!zone)
        return bl_note(&workload->notes, error,
                       "The header's TimeZoneString, %s, is not a known zone and is ignored.",
                       header->zone.text);
    workload->utc_offset = bl_zone_offset(zone, header->epoch * BL_SECOND);
    bl_zone_close(zone);
    return true;
}

static bool read_swf(bl_builder *builder, bl_error *error)
{
    swf_file file = {.builder = builder};
    char *line;
    size_t length;
    bool ok;
    do
        ok = bl_text_read_line(builder->text, &line, &length, error) &&
             (!line || read_line(&file, line, error));
    while (ok && line);
    describe_workload(builder->workload, &file.header);
    ok = ok && apply_zone(builder->workload, &file.header, error) && note_sizes(&file, error);
    bl_swf_header_free(&file.header);
    bl_names_free(&file.preempted);
    free(file.open.items);
    return ok;
}

static bool starts_with_numbers(const char *line)
{
    for (int field = ID; field <= ALLOCATED; field++) {
        double value;
        line = bl_scan_real(line + strspn(line, " \t"), &value);
        if (!line || !bl_swf_is_blank(*line))
            return false;
    }
    return true;
}

/* Lenient, so that a faulty file gets the reader's precise message. */
static bool recognise_swf(const char *start)
{
    for (const char *line = start;; line += strcspn(line, "\r\n")) {
        line += strspn(line, " \t\r\n");
        if (!bl_swf_starts_comment(*line))
            return starts_with_numbers(line);
        /* A spreadsheet's row of empty cells starts with a semicolon too, but has no `Key:`. */
        if (*line == ';' && line[1 + strcspn(line + 1, ":;\r\n")] == ':')
            return true;
    }
}

const bl_reader bl_swf_reader = {
    .component = {.name = "swf",
                  .summary = "Standard Workload Format, as in the Parallel Workloads Archive"},
    .recognise = recognise_swf,
    .read = read_swf,
};
