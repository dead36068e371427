/* `qstat -f -F json` of PBS Pro and OpenPBS. It has the attributes of the accounting log, some
 * under other names, and with its times as dates on the clocks of the host where qstat ran. */
#include <string.h>

#include "workloads/formats/accounting.h"
#include "workloads/formats/json_jobs.h"
#include "workloads/formats/pbs/job.h"

static const char *const other_names[BL_PBS_KEY_COUNT] = {
    [BL_PBS_USER] = "Job_Owner", [BL_PBS_GROUP] = "egroup", [BL_PBS_ACCOUNT] = "Account_Name",
    [BL_PBS_NAME] = "Job_Name",  [BL_PBS_START] = "stime",  [BL_PBS_END] = "obittime",
};

/* A job with room for the values that JSON does not have as the log's text. */
typedef struct spelled_job {
    bl_pbs_job job;
    bl_label numbers[BL_PBS_KEY_COUNT];
} spelled_job;

static const char *name_of(size_t key)
{
    return other_names[key] ? other_names[key] : bl_pbs_keys[key];
}

/* qstat writes whatever looks like a number as one, even a job's name. */
static void spell(spelled_job *out, size_t key, const cJSON *item)
{
    out->job.values[key] = bl_field_of_json(item, &out->numbers[key]);
}

static bool spell_dates(bl_builder *builder, spelled_job *out, bl_error *error)
{
    bl_time previous = 0;
    for (size_t key = BL_PBS_CREATED; key <= BL_PBS_END; key++) {
        const char *date = out->job.values[key];
        bl_instant instant;
        if (!*date)
            continue;
        if (!bl_builder_check_stamp(builder, date, error) ||
            !bl_parse_date(date, builder->zone, &instant, error))
            return bl_fail_in(error, "%s", name_of(key));
        previous = bl_instant_after(instant, previous);
        out->numbers[key] = bl_labelf("%lld", (long long)(previous / BL_SECOND));
        out->job.values[key] = out->numbers[key].text;
    }
    return true;
}

static bool add_attempt(bl_builder *builder, bl_logged_attempt attempt, bl_error *error)
{
    const char *owner = attempt.record.user;
    char *user = bl_format(error, "%.*s", (int)strcspn(owner, "@"), owner);
    attempt.record.user = user;
    bool ok = user && bl_builder_check_limits(builder, &attempt.record, 0, error) &&
              bl_attempt_add(builder, &attempt, error);
    free(user);
    return ok;
}

static bool add_started_or_ended(bl_builder *builder, const char *id, const cJSON *tree,
                                 bool is_running, bl_error *error)
{
    spelled_job out = {.job.is_pro = true};
    bl_pbs_job *job = &out.job;
    for (size_t key = 0; key < BL_PBS_KEY_COUNT; key++)
        spell(&out, key, bl_json_at(tree, name_of(key)));
    /* A job that was deleted while it waited was last modified then. */
    if (!*job->values[BL_PBS_START] && !*job->values[BL_PBS_END])
        spell(&out, BL_PBS_END, bl_json_at(tree, "mtime"));
    /* Unlike the dates, the walltime is proof against suspensions and changes of the clocks. */
    if (*job->values[BL_PBS_START] && (is_running || *job->values[BL_PBS_USED_TIME]))
        job->values[BL_PBS_END] = "";
    if (!spell_dates(builder, &out, error) || !bl_pbs_read_job(builder, id, job, error))
        return false;
    /* A hold takes the etime away. */
    job->attempt.is_held = !*job->values[BL_PBS_ELIGIBLE];
    if (is_running) {
        job->attempt.record.drop_reason = "running";
        job->attempt.record.drop_meaning = "still running when the log was exported";
    }
    return add_attempt(builder, job->attempt, error);
}

static bool add_by_state(bl_builder *builder, const char *id, const cJSON *tree, bl_error *error)
{
    const char *state = bl_json_text(tree, "job_state");
    if (strstr(id, "[]"))
        return bl_builder_drop(builder, BL_PBS_ARRAY_PARENT, error);
    if (strlen(state) != 1 || !strchr("QHWTMRSUEFX", *state))
        return bl_fail(error, "job_state: '%.20s' is not the state of a job", state);
    if (*state == 'M')
        return bl_builder_drop(builder, "moved", "moved to another server", error);
    if (strchr("QHWT", *state))
        return bl_builder_drop(builder, "never_started", "still waiting", error);
    return add_started_or_ended(builder, id, tree, strchr("RSU", *state) != NULL, error);
}

static bool blame(const bl_builder *builder, bl_error *error)
{
    bl_error_append(error, ". Export again with: qstat -x -t -f -F json, or give the server's "
                           "accounting logs");
    return bl_fail_in(error, "%s:%zu", bl_text_name(builder->text), builder->line);
}

static bool add_job(void *builder, const char *id, const cJSON *tree, bl_error *error)
{
    return add_by_state(builder, id, tree, error) || blame(builder, error);
}

static bool read_jobs(bl_builder *builder, bl_error *error)
{
    bl_workload *workload = builder->workload;
    bl_json_jobs jobs = {.key = "Jobs", .add = add_job, .blame = blame, .context = builder};
    builder->is_in_order_of_ends = builder->may_repeat = true;
    if (!bl_json_jobs_read(builder, &jobs, error))
        return false;
    bool lacks_tasks = bl_tally_count(&workload->dropped, "array_parent") > 0 &&
                       bl_names_count(&workload->names.arrays) == 1;
    return (!lacks_tasks || bl_note(&workload->notes, error,
                                    "qstat shows job arrays but none of their tasks, so their work "
                                    "is missing. Export again with -t.")) &&
           (workload->jobs.count > 0 ||
            bl_note(&workload->notes, error,
                    "qstat shows finished jobs only with -x, and only if the server has "
                    "job_history_enable set."));
}

static bool recognise(const char *start)
{
    return start[strspn(start, " \t\r\n")] == '{' &&
           (strstr(start, "\"pbs_version\"") ||
            (strstr(start, "\"Jobs\"") && strstr(start, "\"Job_Owner\"")));
}

const bl_reader bl_qstat_json_reader = {
    .component = {.name = "qstat-json", .summary = "qstat -f -F json of PBS Pro or OpenPBS"},
    .recognise = recognise,
    .read = read_jobs,
};
