#include "workloads/formats/sacct/rows.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "workloads/formats/sacct/tasks.h"

/* Slurm writes an unset time as 0, or as one of the two highest 32-bit numbers. */
#define FIRST_UNSET_TIME (INT64_C(4294967294) * BL_SECOND)

enum {
    SUBMIT,
    ELIGIBLE,
    START,
    END,
    STAMP_COUNT
};

/* All are BL_NOT_RECORDED where the row has none. */
typedef struct job_times {
    bl_time stamps[STAMP_COUNT];
    bl_time elapsed, suspended, limit;
} job_times;

void bl_sacct_log_free(bl_sacct_log *log)
{
    free(log->needs.items);
    bl_sacct_commands_free(&log->commands);
}

bool bl_sacct_blame(const bl_builder *builder, bl_error *error)
{
    return bl_fail_in(error, "%s:%zu", bl_text_name(builder->text), builder->line);
}

bool bl_sacct_ask_for_export(const bl_builder *builder, bl_error *error)
{
    bl_error_append(
        error,
        ". Export the jobs with this command, using your own dates, and without "
        "SubmitLine before Slurm 21.08:\n"
        "  TZ=UTC SLURM_TIME_FORMAT=%%s sacct -a -X -D -P --noconvert -S 2025-01-01 -E 2025-04-01 "
        "-o "
        "JobID,Cluster,User,Account,Partition,QOS,Submit,Eligible,Start,End,ElapsedRaw,Suspended,"
        "TimelimitRaw,State,NNodes,NCPUS,ReqMem,ReqTRES,AllocTRES,Reservation,Constraints,Flags,"
        "NodeList,"
        "JobName,SubmitLine > jobs.txt");
    return bl_sacct_blame(builder, error);
}

static bool read_duration(const bl_sacct_row *row, bl_sacct_field field, bl_time unit,
                          bl_time *duration, bl_error *error)
{
    return !*row->cells[field] || bl_sacct_duration(row->cells[field], unit, duration, error) ||
           bl_sacct_blame_field(field, error);
}

/* Reads the field only if no earlier one gave the amount. */
static bool read_amount(const bl_sacct_row *row, bl_sacct_field field, int64_t *amount,
                        bl_error *error)
{
    return *amount > 0 || !*row->cells[field] ||
           bl_sacct_amount(row->cells[field], 1, amount, error) ||
           bl_sacct_blame_field(field, error);
}

static inline bool has_state(const bl_sacct_row *row, const char *state)
{
    return bl_sacct_starts_with(row->cells[BL_SACCT_STATE], state);
}

/* How much longer the job was on its nodes, by the clock, than its durations say. */
static bl_time unexplained_time(const job_times *times)
{
    if (times->stamps[START] < 0 || times->stamps[END] < 0 || times->elapsed < 0)
        return 0;
    return times->stamps[END] - times->stamps[START] - times->elapsed - BL_MAX(times->suspended, 0);
}

static int count_contradictions(const job_times *times)
{
    int count = unexplained_time(times) != 0;
    bl_time latest = 0;
    for (size_t i = 0; i < STAMP_COUNT; i++) {
        count += times->stamps[i] >= 0 && times->stamps[i] < latest ? 2 : 0;
        latest = BL_MAX(latest, times->stamps[i]);
    }
    return count;
}

/* A stamp in the hour that repeats when clocks go back has two readings. This tries each set of
 * readings, and takes the earliest of those that contradict each other least. */
static void choose_readings(const bl_instant *instants, job_times *times)
{
    job_times trial = *times;
    for (unsigned later = 1; later < 1U << STAMP_COUNT; later++) {
        for (size_t i = 0; i < STAMP_COUNT; i++)
            trial.stamps[i] = later >> (END - i) & 1 ? instants[i].later : instants[i].earlier;
        if (count_contradictions(&trial) < count_contradictions(times))
            *times = trial;
    }
}

static bool read_stamp(const char *text, const bl_zone *zone, bl_instant *instant, bl_error *error)
{
    *instant = (bl_instant){0};
    if (!bl_sacct_is_blank(text) && strcmp(text, "0") != 0 &&
        !bl_parse_date(text, zone, instant, error))
        return false;
    if (instant->earlier > 0 && instant->earlier < BL_DAY && !strchr(text, ':'))
        return bl_fail(error, "'%.60s' is neither a date nor a Unix time", text);
    /* Time 0 printed in another zone is still on the first day of 1970. */
    if (instant->earlier < BL_DAY || instant->earlier >= FIRST_UNSET_TIME)
        *instant = (bl_instant){BL_NOT_RECORDED, BL_NOT_RECORDED};
    return true;
}

static bool read_times(const bl_sacct_row *row, const bl_zone *zone, job_times *times,
                       bl_error *error)
{
    times->elapsed = times->suspended = times->limit = BL_NOT_RECORDED;
    if (!read_duration(row, BL_SACCT_ELAPSED, BL_SECOND, &times->elapsed, error) ||
        !read_duration(row, BL_SACCT_ELAPSED_RAW, BL_SECOND, &times->elapsed, error) ||
        !read_duration(row, BL_SACCT_SUSPENDED, BL_SECOND, &times->suspended, error) ||
        !read_duration(row, BL_SACCT_LIMIT, BL_MINUTE, &times->limit, error) ||
        !read_duration(row, BL_SACCT_LIMIT_RAW, BL_MINUTE, &times->limit, error))
        return false;
    bl_instant instants[STAMP_COUNT];
    bool repeats = false;
    for (unsigned i = 0; i < STAMP_COUNT; i++) {
        const char *const *cell = &row->cells[BL_SACCT_SUBMIT + i];
        if (i > 0 && strcmp(cell[0], cell[-1]) == 0) /* most jobs are eligible when submitted */
            instants[i] = instants[i - 1];
        else if (!read_stamp(*cell, zone, &instants[i], error))
            return bl_sacct_blame_field(BL_SACCT_SUBMIT + i, error);
        times->stamps[i] = instants[i].earlier;
        repeats |= instants[i].earlier != instants[i].later;
    }
    if (repeats)
        choose_readings(instants, times);
    if (times->elapsed < 0 && times->stamps[START] >= 0 && times->stamps[END] >= 0)
        times->elapsed = times->stamps[END] - times->stamps[START] - BL_MAX(times->suspended, 0);
    return true;
}

/* AllocGRES is a total, whereas ReqGRES is for each node, as in sbatch --gres. */
static bool read_gres(const bl_sacct_row *row, bl_sacct_resources *job, bl_error *error)
{
    if (!bl_sacct_gres(row->cells[BL_SACCT_ALLOC_GRES], &job->gpus, error))
        return bl_sacct_blame_field(BL_SACCT_ALLOC_GRES, error);
    if (job->gpus > 0)
        return true;
    if (!bl_sacct_gres(row->cells[BL_SACCT_REQ_GRES], &job->gpus, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_GRES, error);
    if (job->gpus <= BL_CORES_MAX && job->nodes > 0 && job->nodes <= BL_CORES_MAX)
        job->gpus *= job->nodes;
    return true;
}

/* What the job was given, and failing that what it asked for. */
static bool read_resources(const bl_sacct_row *row, bl_sacct_resources *job, bl_error *error)
{
    bl_sacct_resources asked = {0};
    if (!bl_sacct_tres(row->cells[BL_SACCT_ALLOC_TRES], job, error))
        return bl_sacct_blame_field(BL_SACCT_ALLOC_TRES, error);
    bool has_allocation = job->cores > 0 && job->nodes > 0 && job->memory > 0;
    if (!has_allocation && !bl_sacct_tres(row->cells[BL_SACCT_REQ_TRES], &asked, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_TRES, error);
    if (!read_amount(row, BL_SACCT_CPUS, &job->cores, error) ||
        !read_amount(row, BL_SACCT_REQ_CPUS, &job->cores, error) ||
        !read_amount(row, BL_SACCT_NODES, &job->nodes, error) ||
        !read_amount(row, BL_SACCT_ALLOC_NODES, &job->nodes, error) ||
        !read_amount(row, BL_SACCT_REQ_NODES, &job->nodes, error))
        return false;
    job->cores = job->cores ? job->cores : asked.cores;
    job->nodes = job->nodes ? job->nodes : asked.nodes;
    job->gpus = job->gpus ? job->gpus : asked.gpus;
    if (!job->memory && !bl_sacct_requested_memory(row->cells[BL_SACCT_REQ_MEM], job, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_MEM, error);
    job->memory = job->memory ? job->memory : asked.memory;
    return job->gpus > 0 || read_gres(row, job, error);
}

/* A field such as Licenses comes first, because the TRES have only what the site accounts for. It
 * cannot be read if it was cut short, or offers a choice such as `a|b`. */
static bool read_need(bl_sacct_log *log, const bl_sacct_row *row, size_t n, int64_t nodes,
                      bl_error *error)
{
    const bl_resource_type *type = bl_extra_type(n);
    const char *listed = row->cells[BL_SACCT_FIRST_NEED + n];
    bool is_listed = !bl_sacct_is_blank(listed);
    if (is_listed && bl_needs_read(&log->needs, type, listed, error))
        return true;
    if (is_listed && bl_error_is_memory(error))
        return false;
    size_t before = log->needs.count;
    /* A job that has whole nodes is given all that is on them. */
    bool heeds_request = type->scope == BL_ON_NODES && *row->cells[BL_SACCT_REQ_TRES];
    for (bl_sacct_field field = heeds_request ? BL_SACCT_REQ_TRES : BL_SACCT_ALLOC_TRES;
         field <= BL_SACCT_REQ_TRES && log->needs.count == before; field++)
        if (!bl_sacct_tres_needs(row->cells[field], type, nodes, &log->needs, error))
            return bl_sacct_blame_field(field, error);
    return !is_listed || log->needs.count > before ||
           bl_builder_adjust(
               log->builder, "unread_resources",
               "a list such as Licenses is cut short or offers a choice, and is left out", error);
}

static bool read_needs(bl_sacct_log *log, const bl_sacct_row *row, bl_record *record,
                       bl_error *error)
{
    log->needs.count = 0;
    bool tres_have_extras =
        strchr(row->cells[BL_SACCT_ALLOC_TRES], '/') || strchr(row->cells[BL_SACCT_REQ_TRES], '/');
    for (size_t n = 0; bl_extra_type(n); n++)
        if ((tres_have_extras || *row->cells[BL_SACCT_FIRST_NEED + n]) &&
            !read_need(log, row, n, record->nodes, error))
            return false;
    record->needs = bl_needs_so_far(&log->needs);
    return true;
}

/* sacct gives a step's memory for one task: the largest, and the mean. The tasks need not peak
 * together, so their sum is taken to be within the job's `memory`, if that is known. */
static bool read_peak(const bl_sacct_row *row, int64_t memory, float *peak, bl_error *error)
{
    int64_t largest = 0, mean = 0, tasks = 0;
    if (!read_amount(row, BL_SACCT_MAX_RSS, &largest, error) ||
        !read_amount(row, BL_SACCT_MEAN_RSS, &mean, error) ||
        !read_amount(row, BL_SACCT_TASKS, &tasks, error))
        return false;
    float sum = (float)tasks * (float)(mean > 0 ? mean : largest);
    *peak = fmaxf((float)largest, fminf(sum, (float)(memory > 0 ? memory : BL_SIZE_MAX)));
    return true;
}

/* Takes in what the row says was used. Zeros are passed over, as sacct -X prints them for what it
 * did not measure. */
static bool add_usage(const bl_sacct_row *row, int64_t memory, bool adds_cpu, bl_usage *used,
                      bl_error *error)
{
    float peak;
    bl_time cpu = 0;
    if (!read_peak(row, memory, &peak, error) ||
        !read_duration(row, BL_SACCT_TOTAL_CPU, BL_SECOND, &cpu, error))
        return false;
    if (peak > 0)
        used->peak_memory = BL_MAX(used->peak_memory, peak);
    if (cpu > 0 && adds_cpu)
        used->cpu_seconds = BL_MAX(used->cpu_seconds, 0) + (float)bl_seconds(cpu);
    return true;
}

/* The job that the row with this id, up to `length`, would be a step of; NULL if it was dropped. */
static bl_job *job_of_step(const bl_sacct_log *log, const char *id, size_t length)
{
    if (!log->takes_steps)
        return NULL;
    const bl_workload *workload = log->builder->workload;
    bl_job *job = &workload->jobs.items[workload->jobs.count - 1];
    const char *own = bl_names_text(&workload->names.ids, job->id);
    return strncmp(own, id, length) == 0 && !own[length] ? job : NULL;
}

/* ConsumedEnergy comes last, as it is rounded. */
static double joules_of(const bl_sacct_row *row)
{
    double joules = bl_sacct_joules(row->cells[BL_SACCT_ENERGY_RAW]);
    joules = joules > 0 ? joules : bl_sacct_tres_joules(row->cells[BL_SACCT_ALLOC_TRES]);
    return joules > 0 ? joules : bl_sacct_joules(row->cells[BL_SACCT_ENERGY]);
}

/* Each step is given all that its nodes drew while it ran, so steps cannot be added up. One stands
 * for its job only if it spans it: the external step does, and on one node the batch step. */
static void take_step_energy(const bl_sacct_row *row, bl_job *job)
{
    const char *step = strchrnul(bl_sacct_row_id(row), '.');
    if (job->used.watts < 0 &&
        (strcmp(step, ".extern") == 0 || (job->nodes == 1 && strcmp(step, ".batch") == 0)))
        job->used.watts = bl_mean_watts(joules_of(row), job->runtime);
}

static bool add_step(const bl_sacct_log *log, const bl_sacct_row *row, bl_job *job, bl_error *error)
{
    if (job && !add_usage(row, job->memory, log->sums_cpu, &job->used, error))
        return bl_sacct_blame(log->builder, error);
    if (job)
        take_step_energy(row, job);
    log->builder->minor_rows++;
    return bl_builder_drop(log->builder, "step", "a step within a job", error);
}

static bool never_started(const bl_sacct_row *row, const job_times *times)
{
    const char *nodes = row->cells[BL_SACCT_NODE_LIST];
    return (*row->cells[BL_SACCT_START] && times->stamps[START] < 0) ||
           (times->elapsed <= 0 &&
            (strcasecmp(nodes, "None assigned") == 0 || strcmp(nodes, "(null)") == 0));
}

/* When the row's job was taken out of the queue without having run; negative if it was not, or if
 * it was held all the while and so never joined the queue. */
static bl_time cancel_time(const bl_sacct_row *row, const job_times *times)
{
    bool is_cancelled = *row->cells[BL_SACCT_STATE]
                            ? has_state(row, "CANCELLED") || has_state(row, "DEADLINE")
                            : never_started(row, times);
    bool was_held = *row->cells[BL_SACCT_ELIGIBLE] && times->stamps[ELIGIBLE] < 0;
    if (!is_cancelled || was_held || (times->elapsed > 0 && !never_started(row, times)))
        return BL_NOT_RECORDED;
    /* Up to 21.08, Slurm gives such a job the same Start as End. */
    return times->stamps[END] >= 0 ? times->stamps[END] : times->stamps[START];
}

static bool is_running(const bl_sacct_row *row, const job_times *times)
{
    if (*row->cells[BL_SACCT_STATE])
        return has_state(row, "RUNNING") || has_state(row, "SUSPENDED");
    return *row->cells[BL_SACCT_END] && times->stamps[END] < 0;
}

static bool tally_clock(bl_builder *builder, const job_times *times, bl_error *error)
{
    bl_time unexplained = unexplained_time(times);
    if (llabs(unexplained) == BL_HOUR)
        return bl_builder_adjust(builder, "clock_change",
                                 "its start and end are an hour off its Elapsed, which is used",
                                 error) &&
               (builder->zone ||
                bl_note(&builder->workload->notes, error,
                        "Some jobs seem to span a change of the clocks. Give the log's zone with "
                        "--timezone, or waits across the change are an hour off."));
    return (times->suspended <= 0 && unexplained < BL_MINUTE) ||
           bl_builder_adjust(builder, "suspended", "time spent suspended is left out", error);
}

static bool tally_kind(bl_builder *builder, const bl_sacct_row *row, const char *id,
                       bl_error *error)
{
    if (strchr(id, '+') &&
        !bl_builder_adjust(builder, "het_component",
                           "part of a heterogeneous job, replayed on its own", error))
        return false;
    return !has_state(row, "REQUEUED") ||
           bl_builder_adjust(builder, "requeued", "a requeued attempt, replayed as a job", error);
}

static bool note_clusters(bl_sacct_log *log, const char *cluster, bl_error *error)
{
    if (!*log->cluster)
        memcpy(log->cluster, cluster, strnlen(cluster, sizeof log->cluster - 1));
    return !*cluster || strncmp(log->cluster, cluster, sizeof log->cluster - 1) == 0 ||
           bl_note(&log->builder->workload->notes, error,
                   "The log holds jobs of several clusters, which are replayed as one machine. "
                   "Export one cluster with sacct -M NAME.");
}

static bool was_backfilled(const bl_sacct_row *row)
{
    for (const char *at = row->cells[BL_SACCT_FLAGS]; *at; at++)
        if (bl_sacct_starts_with(at, "backfill"))
            return true;
    return false;
}

static bl_record make_record(const bl_sacct_row *row, const job_times *times,
                             const bl_sacct_resources *resources)
{
    bl_record record = BL_BLANK_RECORD;
    record.submit = times->stamps[SUBMIT];
    record.eligible = BL_MAX(times->stamps[ELIGIBLE], record.submit);
    if (times->stamps[START] >= 0 && record.eligible >= 0)
        record.wait = times->stamps[START] - record.eligible;
    record.runtime = times->elapsed;
    record.limit = times->limit;
    record.cores = resources->cores;
    record.nodes = resources->nodes;
    record.gpus = resources->gpus;
    record.memory = resources->memory;
    record.user = row->cells[BL_SACCT_USER];
    record.account = row->cells[BL_SACCT_ACCOUNT];
    record.queue = row->cells[BL_SACCT_PARTITION];
    record.qos = row->cells[BL_SACCT_QOS];
    record.used.billing = resources->has_billing ? (float)resources->billing : -1;
    record.used.watts = bl_mean_watts(joules_of(row), times->elapsed);
    record.app = row->cells[BL_SACCT_NAME];
    record.hosts = row->cells[BL_SACCT_NODE_LIST];
    record.features = row->cells[BL_SACCT_CONSTRAINTS];
    record.flags = was_backfilled(row) ? BL_JOB_BACKFILLED : 0;
    if (is_running(row, times)) {
        record.drop_reason = "running";
        record.drop_meaning = "still running when the log was exported";
    }
    return record;
}

/* The 812 of 812_3; "" for a job that is in no array. */
static bl_label array_of(const bl_sacct_row *row, const char *id)
{
    const char *mark = strchr(id, '_'), *named = row->cells[BL_SACCT_ARRAY_ID];
    if (mark)
        return bl_labelf("%.*s", (int)(mark - id), id);
    return *named && strcmp(named, "0") != 0 ? bl_labelf("%s", named) : (bl_label){""};
}

/* Adds the cancelled job, or one for each task if its id is a range. */
static bool add_cancelled(bl_builder *builder, bl_record record, bl_error *error)
{
    /* A job that may run in any of several partitions lists them all until it starts. */
    char queue[256];
    snprintf(queue, sizeof queue, "%.*s", (int)strcspn(record.queue, ","), record.queue);
    record.queue = queue;
    const char *range = strchr(record.id, '[');
    if (!range)
        return bl_builder_add(builder, &record, error);
    for (bl_sacct_tasks tasks = {.rest = range + 1}; bl_sacct_next_task(&tasks);) {
        bl_label id = bl_labelf("%s_%lld", record.array, (long long)tasks.task);
        record.id = id.text;
        if (!bl_builder_add(builder, &record, error))
            return false;
    }
    return !strchr(range, '%') ||
           bl_note(
               &builder->workload->notes, error,
               "Some cancelled arrays could run only a few tasks at once, which is replayed only "
               "on a Slurm machine; elsewhere --limit per=array,jobs=N sets one such limit for "
               "all arrays.");
}

static bool drop_unstarted(bl_builder *builder, const char *id, bl_error *error)
{
    return strchr(id, '[') ? bl_builder_drop(builder, "array_range",
                                             "a range of array tasks that never started", error)
                           : bl_builder_drop(builder, "never_started", "never started", error);
}

static bool add_job(bl_sacct_log *log, const bl_sacct_row *row, const char *id, bl_error *error)
{
    bl_builder *builder = log->builder;
    job_times times;
    if (!read_times(row, builder->zone, &times, error))
        return bl_sacct_blame(builder, error);
    bool is_range = strchr(id, '[');
    if (has_state(row, "PENDING") && !is_range)
        return bl_builder_drop(builder, "pending", "still waiting when the log was exported",
                               error);
    bool is_unstarted = is_range || never_started(row, &times);
    bl_time cancel =
        builder->options->replay_cancelled ? cancel_time(row, &times) : BL_NOT_RECORDED;
    if (is_unstarted && cancel < 0)
        return drop_unstarted(builder, id, error);
    bl_sacct_resources resources = {0};
    if (!read_resources(row, &resources, error))
        return bl_sacct_blame(builder, error);
    bl_record record = make_record(row, &times, &resources);
    bl_label array = array_of(row, id);
    record.id = id;
    record.array = array.text;
    if (!read_needs(log, row, &record, error) ||
        !add_usage(row, record.memory, true, &record.used, error))
        return bl_sacct_blame(builder, error);
    builder->may_repeat = *id != '\0';
    if (bl_record_cancel(&record, cancel))
        return add_cancelled(builder, record, error);
    if (is_unstarted)
        return drop_unstarted(builder, id, error);
    size_t earlier = builder->workload->jobs.count;
    if (!bl_builder_add(builder, &record, error))
        return false;
    log->takes_steps = builder->workload->jobs.count > earlier;
    log->sums_cpu = record.used.cpu_seconds < 0;
    return !log->takes_steps ||
           (tally_clock(builder, &times, error) && tally_kind(builder, row, id, error) &&
            note_clusters(log, row->cells[BL_SACCT_CLUSTER], error));
}

static bool add_row(bl_sacct_log *log, const bl_sacct_row *row, bl_error *error)
{
    const char *id = bl_sacct_row_id(row);
    size_t length = strcspn(id, ".,[");
    if (id[length] == '[') {
        if (!log->builder->options->replay_cancelled || !bl_sacct_tasks_are_known(id + length + 1))
            return drop_unstarted(log->builder, id, error);
        log->takes_steps = false;
        return add_job(log, row, id, error);
    }
    bl_job *job = job_of_step(log, id, length);
    /* A spreadsheet turns step 812.0 into 812,0 or 812, or job 812 into 812.0; only jobs have a
     * user. */
    bool has_user = *row->cells[BL_SACCT_USER] != '\0';
    bool is_decimal_id = has_user && !job && strcmp(id + length, ".0") == 0;
    if ((id[length] && !is_decimal_id) || (job && job->user && !has_user))
        return add_step(log, row, job, error);
    log->takes_steps = false;
    return add_job(log, row, id, error);
}

bool bl_sacct_add_row(bl_sacct_log *log, const bl_sacct_row *row, bl_error *error)
{
    if (!bl_sacct_check_numbers(log->builder, row, error))
        return bl_sacct_blame(log->builder, error);
    bl_workload *workload = log->builder->workload;
    size_t earlier = workload->jobs.count;
    return (add_row(log, row, error) &&
            bl_sacct_add_ask(workload, earlier, row, &log->commands, error)) ||
           bl_builder_skip(log->builder, BL_BAD_VALUE, error);
}
