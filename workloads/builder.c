/* The cleaning rules that every log format shares. */
#include <string.h>

#include "sim/base/units.h"
#include "workloads/links.h"
#include "workloads/reader.h"

#define NO_REQUEST_WARNING_SHARE 0.05

bool bl_builder_drop(bl_builder *builder, const char *reason, const char *meaning, bl_error *error)
{
    builder->workload->records++;
    return bl_tally_add(&builder->workload->dropped, reason, meaning,
                        bl_text_line_number(builder->text), error);
}

bool bl_builder_adjust(bl_builder *builder, const char *reason, const char *meaning,
                       bl_error *error)
{
    return bl_tally_add(&builder->workload->adjusted, reason, meaning,
                        bl_text_line_number(builder->text), error);
}

static bool check_limits(const bl_builder *builder, const bl_record *record, bl_error *error)
{
    if (BL_MAX(record->cores, BL_MAX(record->gpus, record->nodes)) > BL_CORES_MAX)
        return bl_fail(error, "the job is too wide; the limit is %s cores, GPUs or nodes",
                       bl_human_count(BL_CORES_MAX).text);
    if (record->memory > BL_SIZE_MAX)
        return bl_fail(error, "the job's memory is too large; the limit is 64 PiB");
    if (builder->workload->jobs.count == BL_JOBS_MAX)
        return bl_fail(error, "there are too many jobs; the limit is %s",
                       bl_human_count(BL_JOBS_MAX).text);
    return true;
}

/* Ids alone would not do: they wrap around, and every SWF file counts from 1. */
static bool find_in_earlier_file(bl_builder *builder, const bl_record *record, bool *found,
                                 bl_error *error)
{
    struct {
        int64_t submit, runtime, cores;
        char id[128];
    } print = {builder->epoch * BL_SECOND + record->submit, record->runtime, record->cores, ""};

    size_t id_length = record->id ? strnlen(record->id, sizeof print.id) : 0;
    if (id_length > 0)
        memcpy(print.id, record->id, id_length);
    bl_name name;
    if (!bl_names_intern(&builder->fingerprints, (const char *)&print,
                         sizeof print - sizeof print.id + id_length, &name, error))
        return false;
    *found = name < builder->earlier_fingerprints;
    return true;
}

static bool intern(bl_names *names, const char *text, bl_name *name, bl_error *error)
{
    return !text || bl_names_intern(names, text, strlen(text), name, error);
}

static bool name_job(bl_job_names *names, const bl_record *record, bl_job *job, bl_error *error)
{
    return (!record->id || !*record->id ||
            bl_names_append(&names->ids, record->id, strlen(record->id), &job->id, error)) &&
           intern(&names->users, record->user, &job->user, error) &&
           intern(&names->accounts, record->account, &job->account, error) &&
           intern(&names->queues, record->queue, &job->queue, error) &&
           intern(&names->apps, record->app, &job->app, error) &&
           intern(&names->features, record->features, &job->features, error);
}

static bool tally_limit(bl_builder *builder, const bl_record *record, bl_error *error)
{
    if (record->limit <= 0)
        return bl_builder_adjust(builder, "no_request", "no requested time; the run time stands in",
                                 error);
    return record->runtime <= record->limit ||
           bl_builder_adjust(builder, "cut_to_limit", "ran longer than its requested time", error);
}

static bool tally_wait(bl_builder *builder, const bl_record *record, bl_error *error)
{
    return record->wait >= 0 || record->wait == BL_NOT_RECORDED ||
           bl_builder_adjust(builder, "negative_wait", "a negative recorded wait, taken as 0",
                             error);
}

static bool link_job(bl_builder *builder, const bl_record *record, const bl_job *job,
                     bl_error *error)
{
    if (job->id)
        return bl_links_add(builder->workload, job->id, record->after, record->think, error);
    return !*record->after ||
           bl_builder_adjust(builder, "link_without_id",
                             "it has no id, so the jobs that it follows are forgotten", error);
}

static bool keep(bl_builder *builder, const bl_record *record, bl_error *error)
{
    bl_workload *workload = builder->workload;
    bl_jobs *jobs = record->drop_reason ? &workload->unreplayed : &workload->jobs;
    if (!bl_vec_reserve(jobs, jobs->count + 1, error))
        return false;
    bl_job *job = &jobs->items[jobs->count++];
    *job = (bl_job){
        .submit = record->submit,
        .eligible = BL_MAX(record->submit, record->eligible),
        .runtime = record->runtime,
        .limit = record->limit > 0 ? record->limit : record->runtime,
        .wait = record->wait == BL_NOT_RECORDED ? -1 : BL_MAX(record->wait, 0),
        .memory = BL_MAX(record->memory, 0),
        .cores = (int32_t)record->cores,
        .gpus = (int32_t)BL_MAX(record->gpus, 0),
        .nodes = (int32_t)BL_MAX(record->nodes, 0),
        .used = record->used,
    };
    if (!name_job(&workload->names, record, job, error))
        return false;
    if (record->drop_reason)
        return bl_builder_drop(builder, record->drop_reason, record->drop_meaning, error);
    workload->records++;
    return tally_limit(builder, record, error) && tally_wait(builder, record, error) &&
           (!record->after || link_job(builder, record, job, error));
}

bool bl_builder_add(bl_builder *builder, const bl_record *record, bl_error *error)
{
    if (record->drop_reason && (record->runtime <= 0 || record->cores <= 0 || record->submit < 0))
        return bl_builder_drop(builder, record->drop_reason, record->drop_meaning, error);
    if (record->runtime <= 0)
        return bl_builder_drop(builder, "no_runtime", "no run time", error);
    if (record->cores <= 0)
        return bl_builder_drop(builder, "no_size", "no processor count", error);
    if (record->submit < 0)
        return bl_builder_drop(builder, "no_submit", "no submit time", error);
    if (!check_limits(builder, record, error))
        return bl_text_blame(builder->text, error);
    bool repeated = false;
    if (builder->removes_overlaps && !find_in_earlier_file(builder, record, &repeated, error))
        return false;
    return repeated ? bl_builder_drop(builder, "duplicate", "already in an earlier file", error)
                    : keep(builder, record, error);
}

static void delay(bl_jobs *jobs, size_t first, size_t end, int64_t seconds)
{
    for (size_t i = first; seconds > 0 && i < end; i++) {
        jobs->items[i].submit += seconds * BL_SECOND;
        jobs->items[i].eligible += seconds * BL_SECOND;
    }
}

/* Puts this file's jobs and the earlier ones on the clock that starts first. */
static bool align_clocks(bl_builder *builder, bl_error *error)
{
    bl_workload *workload = builder->workload;
    if (builder->earlier_jobs + builder->earlier_unreplayed == 0)
        workload->epoch = builder->epoch;
    if ((workload->epoch == 0) != (builder->epoch == 0))
        return bl_note(&workload->notes, error,
                       "only some of the files say when their time 0 is, so times in the others "
                       "are taken as they stand");
    int64_t lead = builder->epoch - workload->epoch;
    delay(&workload->jobs, 0, builder->earlier_jobs, -lead);
    delay(&workload->jobs, builder->earlier_jobs, workload->jobs.count, lead);
    delay(&workload->unreplayed, 0, builder->earlier_unreplayed, -lead);
    delay(&workload->unreplayed, builder->earlier_unreplayed, workload->unreplayed.count, lead);
    workload->epoch = BL_MIN(workload->epoch, builder->epoch);
    return true;
}

bool bl_builder_end_file(bl_builder *builder, bl_error *error)
{
    if (!align_clocks(builder, error))
        return false;
    builder->epoch = 0;
    builder->earlier_jobs = builder->workload->jobs.count;
    builder->earlier_unreplayed = builder->workload->unreplayed.count;
    builder->earlier_fingerprints = bl_names_count(&builder->fingerprints);
    return true;
}

bool bl_builder_finish(bl_builder *builder, bl_error *error)
{
    bl_workload *workload = builder->workload;
    if (!bl_jobs_sort(&workload->jobs, error))
        return false;
    for (size_t i = 0; i < workload->jobs.count; i++)
        workload->jobs.items[i].origin = (uint32_t)i;
    double jobs = (double)workload->jobs.count;
    double unrequested = (double)bl_tally_count(&workload->adjusted, "no_request");
    return unrequested <= NO_REQUEST_WARNING_SHARE * jobs ||
           bl_note(
               &workload->notes, error,
               "%s of jobs have no requested time, so their run time stands in. Unless "
               "--estimates replaces it, that is an exact estimate, which no real scheduler has.",
               bl_human_percent(unrequested / jobs).text);
}

void bl_builder_free(bl_builder *builder)
{
    bl_names_free(&builder->fingerprints);
}
