#include "workloads/formats/sacct/rows.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "workloads/formats/sacct/resources.h"
#include "workloads/formats/sacct/tasks.h"
#include "workloads/formats/sacct/times.h"
#include "workloads/formats/sacct/usage.h"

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

static inline bool has_state(const bl_sacct_row *row, const char *state)
{
    return bl_sacct_starts_with(row->cells[BL_SACCT_STATE], state);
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

static bool add_step(const bl_sacct_log *log, const bl_sacct_row *row, bl_job *job, bl_error *error)
{
    if (job && !bl_sacct_add_usage(row, job->memory, log->sums_cpu, &job->used, error))
        return bl_sacct_blame(log->builder, error);
    if (job)
        bl_sacct_take_step_energy(row, job);
    log->builder->minor_rows++;
    return bl_builder_drop(log->builder, "step", "a step within a job", error);
}

static bool never_started(const bl_sacct_row *row, const bl_sacct_times *times)
{
    const char *nodes = row->cells[BL_SACCT_NODE_LIST];
    return (*row->cells[BL_SACCT_START] && times->stamps[BL_STAMP_START] < 0) ||
           (times->elapsed <= 0 &&
            (strcasecmp(nodes, "None assigned") == 0 || strcmp(nodes, "(null)") == 0));
}

/* When the row's job was taken out of the queue without having run; negative if it was not, or if
 * it was held all the while and so never joined the queue. */
static bl_time cancel_time(const bl_sacct_row *row, const bl_sacct_times *times)
{
    bool is_cancelled = *row->cells[BL_SACCT_STATE]
                            ? has_state(row, "CANCELLED") || has_state(row, "DEADLINE")
                            : never_started(row, times);
    bool was_held = *row->cells[BL_SACCT_ELIGIBLE] && times->stamps[BL_STAMP_ELIGIBLE] < 0;
    if (!is_cancelled || was_held || (times->elapsed > 0 && !never_started(row, times)))
        return BL_NOT_RECORDED;
    /* Up to 21.08, Slurm gives such a job the same Start as End. */
    return times->stamps[BL_STAMP_END] >= 0 ? times->stamps[BL_STAMP_END]
                                            : times->stamps[BL_STAMP_START];
}

static bool is_running(const bl_sacct_row *row, const bl_sacct_times *times)
{
    if (*row->cells[BL_SACCT_STATE])
        return has_state(row, "RUNNING") || has_state(row, "SUSPENDED");
    return *row->cells[BL_SACCT_END] && times->stamps[BL_STAMP_END] < 0;
}

static bool tally_clock(bl_builder *builder, const bl_sacct_times *times, bl_error *error)
{
    bl_time unexplained = bl_sacct_unexplained_time(times);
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

static bl_record make_record(const bl_sacct_row *row, const bl_sacct_times *times,
                             const bl_sacct_resources *resources)
{
    bl_record record = BL_BLANK_RECORD;
    record.submit = times->stamps[BL_STAMP_SUBMIT];
    record.eligible = BL_MAX(times->stamps[BL_STAMP_ELIGIBLE], record.submit);
    if (times->stamps[BL_STAMP_START] >= 0 && record.eligible >= 0)
        record.wait = times->stamps[BL_STAMP_START] - record.eligible;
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
    record.used.watts = bl_mean_watts(bl_sacct_row_joules(row), times->elapsed);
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
    bl_sacct_times times;
    if (!bl_sacct_read_times(row, builder->zone, &times, error))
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
    if (!bl_sacct_read_resources(row, &resources, error))
        return bl_sacct_blame(builder, error);
    bl_record record = make_record(row, &times, &resources);
    bl_label array = array_of(row, id);
    record.id = id;
    record.array = array.text;
    if (!bl_sacct_read_needs(builder, &log->needs, row, &record, error) ||
        !bl_sacct_add_usage(row, record.memory, true, &record.used, error))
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
