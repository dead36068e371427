/* Grid Engine's accounting file, as in accounting(5). A record is fields between colons, to which
 * Univa's releases add more, or since Open Cluster Scheduler 9 an object of JSON on one line. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/units.h"
#include "workloads/formats/accounting.h"
#include "workloads/formats/attempts.h"

#define DIGITS "0123456789"

/* Places among the colons. */
enum {
    QUEUE = 0,
    GROUP = 2,
    OWNER,
    JOB_NAME,
    JOB_NUMBER,
    ACCOUNT,
    PRIORITY,
    SUBMITTED,
    START,
    END,
    PROJECT = 31,
    SLOTS = 34,
    TASK,
    CPU,
    CATEGORY = 39,
    IO_WAIT,
    PE_TASK,
    PEAK_MEMORY,
    FIELD_COUNT
};

/* Of the fields that are used. They are their paths in JSON too. */
static const char *const names[FIELD_COUNT] = {
    [QUEUE] = "qname",
    [GROUP] = "group",
    [OWNER] = "owner",
    [JOB_NAME] = "job_name",
    [JOB_NUMBER] = "job_number",
    [ACCOUNT] = "account",
    [SUBMITTED] = "submission_time",
    [START] = "start_time",
    [END] = "end_time",
    [PROJECT] = "project",
    [SLOTS] = "slots",
    [TASK] = "task_number",
    [CPU] = "usage.eusage.cpu",
    [CATEGORY] = "category",
    [PE_TASK] = "pe_taskid",
    [PEAK_MEMORY] = "usage.eusage.maxvmem",
};

/* A tightly integrated parallel job has a record for each of its tasks, before its own. */
typedef struct engine_log {
    bl_attempts attempts;
    bl_names parallel_jobs;
    BL_VEC(double) task_cpu; /* for job 1, 2, ...: the seconds that are yet to be added to it */
} engine_log;

static bool is_given(const char *value)
{
    return *value && strcmp(value, "NONE") != 0;
}

/* What the first of `resources` is set to in a category such as `-q a -l h_rt=60,gpu=1 -pe smp 4`;
 * "" if none is. Soft requests, which come last, are passed over. */
static bl_label requested(const char *category, const char *const *resources)
{
    const char *soft = strstr(category, "-soft");
    for (; *resources; resources++) {
        size_t length = strlen(*resources);
        for (const char *at = category; (at = strstr(at, *resources)) && (!soft || at < soft); at++)
            if (at > category && strchr(" ,", at[-1]) && at[length] == '=')
                return bl_labelf("%.*s", (int)strcspn(at + length + 1, " ,"), at + length + 1);
    }
    return (bl_label){""};
}

#define REQUESTED(category, ...) requested(category, (const char *const[]){__VA_ARGS__, NULL})

/* As in sge_types(1), k, m, g and t are powers of 1000, and their capitals of 1024. */
static double bytes_of(bl_fields *fields, const char *text)
{
    static const char prefixes[] = "kKmMgGtT";
    double amount;
    if (!*text || strcasecmp(text, "infinity") == 0)
        return 0;
    const char *end = bl_scan_real(text, &amount);
    if (end && !*end)
        return amount;
    const char *prefix = end && !end[1] ? strchr(prefixes, *end) : NULL;
    if (!prefix) {
        bl_field_reject(fields, "the memory in category", text, "a size such as 4G");
        return 0;
    }
    for (ptrdiff_t place = prefix - prefixes; place >= 0; place -= 2)
        amount *= place % 2 ? 1024 : 1000;
    return amount;
}

static bool read_request(bl_fields *fields, const char *category, bl_logged_attempt *attempt)
{
    bl_record *record = &attempt->record;
    bl_label limit = REQUESTED(category, "h_rt", "s_rt");
    bl_label gpus = REQUESTED(category, "gpu", "gpus", "ngpus", "gpu_card");
    bl_label memory = REQUESTED(category, "m_mem_free", "h_vmem", "mem_free", "virtual_free",
                                "h_rss", "h_data", "mem", "s_vmem");
    bl_label exclusive = REQUESTED(category, "exclusive", "excl");
    if (strcasecmp(limit.text, "infinity") != 0)
        record->limit = bl_field_duration(fields, "the time in category", limit.text);
    record->memory = bl_whole_amount(bytes_of(fields, memory.text) * (double)record->cores);
    double count;
    if (bl_scan_real(gpus.text, &count))
        record->gpus = bl_whole_amount(ceil(count));
    else if (*gpus.text && strcasecmp(gpus.text, "false") != 0)
        attempt->remarks |= BL_HAS_UNREAD_RESOURCES;
    if (strcasecmp(exclusive.text, "true") == 0 || strcmp(exclusive.text, "1") == 0)
        record->flags |= BL_JOB_EXCLUSIVE;
    if (fields->failed)
        return false;
    return record->cores <= 1 || (record->memory == 0 && record->gpus == 0) ||
           bl_note(
               &fields->builder->workload->notes, fields->error,
               "A parallel job's memory is taken to be for each slot, and its GPUs for the whole "
               "job. The site's consumables (qconf -sc) may count them otherwise.");
}

static const char *account_of(const char *const *values)
{
    if (is_given(values[PROJECT]))
        return values[PROJECT];
    return is_given(values[ACCOUNT]) && strcmp(values[ACCOUNT], "sge") != 0 ? values[ACCOUNT]
                                                                            : values[GROUP];
}

static bool add_task(bl_builder *builder, const char *id, double cpu, bl_error *error)
{
    engine_log *log = builder->kept;
    bl_name job;
    if (!bl_names_intern(&log->parallel_jobs, id, strlen(id), &job, error) ||
        !bl_vec_extend(&log->task_cpu, job, error))
        return false;
    log->task_cpu.items[job - 1] += cpu;
    return bl_builder_drop(builder, "step", "a step within a job", error);
}

static double take_task_cpu(engine_log *log, const char *id)
{
    bl_name job = bl_names_find(&log->parallel_jobs, id);
    if (!job)
        return 0;
    double cpu = log->task_cpu.items[job - 1];
    log->task_cpu.items[job - 1] = 0;
    return cpu;
}

static bool add_job(bl_builder *builder, const char *const *values, bl_error *error)
{
    engine_log *log = builder->kept;
    bl_fields fields = {builder, error, false};
    bl_logged_attempt attempt = {.record = BL_BLANK_RECORD};
    bl_record *record = &attempt.record;
    long long number = bl_field_count(&fields, names[JOB_NUMBER], values[JOB_NUMBER]);
    long long task = bl_field_count(&fields, names[TASK], values[TASK]);
    bl_time submit = bl_field_stamp(&fields, names[SUBMITTED], values[SUBMITTED]);
    attempt.start = bl_field_stamp(&fields, names[START], values[START]);
    attempt.end = bl_field_stamp(&fields, names[END], values[END]);
    record->cores = bl_field_count(&fields, names[SLOTS], values[SLOTS]);
    double cpu = bl_field_real(&fields, "cpu", values[CPU]);
    int64_t peak = bl_whole_amount(bl_field_real(&fields, "maxvmem", values[PEAK_MEMORY]));
    if (!read_request(&fields, values[CATEGORY], &attempt))
        return false;
    bl_label array = bl_labelf("%lld", number);
    bl_label id = task > 0 ? bl_labelf("%lld.%lld", number, task) : array;
    if (is_given(values[PE_TASK]))
        return add_task(builder, id.text, cpu, error);
    /* A job that is deleted while it waits gets no record, so this is a start that failed. */
    if (attempt.start == 0)
        return bl_builder_drop(builder, BL_NEVER_STARTED, error);
    record->id = id.text;
    record->array = task > 0 ? array.text : NULL;
    record->user = values[OWNER];
    record->account = account_of(values);
    record->queue = values[QUEUE];
    record->app = values[JOB_NAME];
    record->submit = submit > 0 ? submit : BL_NOT_RECORDED;
    record->runtime = attempt.end - attempt.start;
    cpu += take_task_cpu(log, id.text);
    record->used.cpu_seconds =
        *values[CPU] && cpu >= 0 ? (float)fmin(cpu, (double)BL_SIZE_MAX) : -1;
    record->used.peak_memory = peak > 0 ? (float)peak : -1;
    return bl_attempts_hold(&log->attempts, builder, &attempt, error);
}

static bool read_object(bl_builder *builder, const char *line, bl_error *error)
{
    errno = 0;
    cJSON *tree = bl_json_parse_bytes(line, strlen(line));
    if (!tree)
        return errno == ENOMEM ? bl_fail_memory(error) : bl_fail(error, "it is not valid JSON");
    const char *values[FIELD_COUNT];
    bl_label numbers[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        values[i] = names[i] ? bl_field_of_json(bl_json_at(tree, names[i]), &numbers[i]) : "";
    bool ok = add_job(builder, values, error);
    cJSON_Delete(tree);
    return ok;
}

/* A category may hold colons, as in h_rt=1:00:00. It ends at the one before iow, a number with a
 * point. */
static char *cut_category(char **rest)
{
    char *category = *rest;
    for (char *colon = category; (colon = strchr(colon, ':')); colon++) {
        const char *point = colon + 1 + strspn(colon + 1, DIGITS);
        if (*point == '.' && point[1 + strspn(point + 1, DIGITS)] == ':') {
            *colon = '\0';
            *rest = colon + 1;
            return category;
        }
    }
    return strsep(rest, ":");
}

static bool read_record(bl_builder *builder, char *line, bl_error *error)
{
    if (*line == '{')
        return read_object(builder, line, error);
    const char *values[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!line)
            return bl_fail(error, "the record is cut short: it has %zu fields, and needs %d", i,
                           FIELD_COUNT);
        values[i] = i == CATEGORY ? cut_category(&line) : strsep(&line, ":");
    }
    return add_job(builder, values, error);
}

/* Any spelling of a number will do, so that the reader can say what is wrong with it. */
static bool starts_record(const char *line)
{
    if (*line == '{') {
        size_t length = strcspn(line, "\r\n");
        return memmem(line, length, "\"job_number\"", strlen("\"job_number\"")) &&
               memmem(line, length, "\"qname\"", strlen("\"qname\""));
    }
    for (size_t i = 0; i < SLOTS; i++) {
        size_t length = strcspn(line, ":\r\n");
        bool is_number = length > 0 && strspn(line, DIGITS "-+.,Ee ") == length;
        if (line[length] != ':' || (!is_number && (i == JOB_NUMBER || (i >= PRIORITY && i <= END))))
            return false;
        line += length + 1;
    }
    return true;
}

static const bl_line_format format = {
    .starts_record = starts_record,
    .read_record = read_record,
    .expected = "has 43 fields or more between colons, of which the sixth is the job's number",
    .unsplit = BL_BAD_ROW,
    .unread = BL_BAD_VALUE,
};

static bool read_log(bl_builder *builder, bl_error *error)
{
    if (!builder->kept)
        builder->kept = bl_alloc(1, sizeof(engine_log), error);
    return builder->kept && bl_accounting_read(builder, &format, error);
}

static bool finish(bl_builder *builder, bl_error *error)
{
    engine_log *log = builder->kept;
    return bl_attempts_add_all(&log->attempts, builder, error);
}

static void forget(void *kept)
{
    engine_log *log = kept;
    bl_attempts_free(&log->attempts);
    bl_names_free(&log->parallel_jobs);
    free(log->task_cpu.items);
    free(log);
}

static bool recognise(const char *start)
{
    return bl_accounting_recognise(start, &format);
}

const bl_reader bl_grid_engine_reader = {
    .component = {.name = "grid-engine", .summary = "Grid Engine's accounting file"},
    .recognise = recognise,
    .read = read_log,
    .finish = finish,
    .forget = forget,
};
