/* The cleaning rules that every log format shares. */
#include <string.h>

#include "base/units.h"
#include "workloads/host_lists.h"
#include "workloads/links.h"
#include "workloads/reader.h"

#define NO_REQUEST_WARNING_FRACTION 0.05
#define OVERRAN "cut_to_limit", "ran longer than its requested time"

static size_t record_line(const bl_builder *builder)
{
    return builder->line ? builder->line : bl_text_line_number(builder->text);
}

bool bl_builder_drop(bl_builder *builder, const char *reason, const char *meaning, bl_error *error)
{
    builder->workload->records++;
    return bl_tally_add(&builder->workload->dropped, reason, meaning, record_line(builder), error);
}

bool bl_builder_adjust(bl_builder *builder, const char *reason, const char *meaning,
                       bl_error *error)
{
    return bl_tally_add(&builder->workload->adjusted, reason, meaning, record_line(builder), error);
}

bool bl_record_cancel(bl_record *record, bl_time when)
{
    if (record->submit < 0 || when <= BL_MAX(record->submit, record->eligible))
        return false;
    record->flags |= BL_JOB_IMPATIENT | BL_JOB_NEVER_RAN;
    record->patience = when - record->submit;
    /* A replay stops it when its patience runs out, so that can stand in for a missing limit. */
    record->runtime = record->limit > 0 ? record->limit : record->patience;
    record->wait = BL_NOT_RECORDED;
    record->used = BL_USAGE_UNKNOWN;
    return true;
}

bool bl_builder_check_limits(bl_builder *builder, const bl_record *record, size_t held,
                             bl_error *error)
{
    if (BL_MAX(record->cores, BL_MAX(record->gpus, record->nodes)) > BL_CORES_MAX)
        return bl_fail(error, "the job is too wide; the limit is %s cores, GPUs or nodes",
                       bl_human_count(BL_CORES_MAX).text);
    if (record->memory > BL_SIZE_MAX)
        return bl_fail(error, "the job's memory is too large; the limit is 64 PiB");
    if (builder->workload->jobs.count + held < BL_JOBS_MAX)
        return true;
    bl_error_set(error, "there are too many jobs; the limit is %s",
                 bl_human_count(BL_JOBS_MAX).text);
    return bl_builder_refuse(builder);
}

/* Numbers a job by what marks it as the same one in two exports. Its id alone would not do: ids
 * wrap around, and every SWF file counts from 1. */
static bool fingerprint(bl_names *prints, const char *id, bl_time submit, bl_time runtime,
                        int64_t cores, bl_name *name, bl_error *error)
{
    struct {
        int64_t submit, runtime, cores;
        char id[128];
    } print = {submit, runtime, cores, ""};

    size_t id_length = id ? strnlen(id, sizeof print.id) : 0;
    if (id_length > 0)
        memcpy(print.id, id, id_length);
    return bl_names_intern(prints, (const char *)&print, sizeof print - sizeof print.id + id_length,
                           name, error);
}

static bool find_repeat(bl_builder *builder, const bl_record *record, bool *found, bl_error *error)
{
    size_t known = builder->may_repeat ? bl_names_count(&builder->fingerprints)
                                       : builder->earlier_fingerprints;
    bl_name name;
    if (!fingerprint(&builder->fingerprints, record->id,
                     builder->epoch * BL_SECOND + record->submit, record->runtime, record->cores,
                     &name, error))
        return false;
    *found = name < known;
    return true;
}

static bool name_gpu_type(bl_wish_table *table, const char *type, bl_job *job, bl_error *error)
{
    bl_wishes wishes = {0};
    return bl_names_intern_given(&table->texts, type, &wishes.gpu_type, error) &&
           bl_wishes_intern(table, &wishes, &job->wishes, error);
}

static bool name_job(bl_job_names *names, const bl_record *record, bl_job *job, bl_error *error)
{
    return (!record->id || !*record->id ||
            bl_names_append(&names->ids, record->id, strlen(record->id), &job->id, error)) &&
           bl_names_intern_given(&names->users, record->user, &job->user, error) &&
           bl_names_intern_given(&names->accounts, record->account, &job->account, error) &&
           bl_names_intern_given(&names->queues, record->queue, &job->queue, error) &&
           bl_names_intern_given(&names->apps, record->app, &job->app, error) &&
           bl_names_intern_given(&names->features, record->features, &job->features, error) &&
           bl_names_intern_given(&names->qos, record->qos, &job->qos, error) &&
           bl_names_intern_given(&names->arrays, record->array, &job->array, error) &&
           bl_names_intern_given(&names->needs, record->needs, &job->needs, error) &&
           (!record->gpu_type || record->gpus <= 0 ||
            name_gpu_type(&names->wishes, record->gpu_type, job, error));
}

static bool tally_limit(bl_builder *builder, const bl_record *record, bl_error *error)
{
    if (record->limit <= 0)
        return bl_builder_adjust(builder, "no_request", "no requested time; the run time stands in",
                                 error);
    return record->runtime <= record->limit || bl_builder_adjust(builder, OVERRAN, error);
}

static bool tally_wait(bl_builder *builder, const bl_record *record, bl_error *error)
{
    if (record->flags & BL_JOB_NEVER_RAN)
        return bl_builder_adjust(builder, "never_ran",
                                 "cancelled while it waited; its limit stands in for its run time",
                                 error);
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
        .patience = record->patience,
        .memory = BL_MAX(record->memory, 0),
        .cores = (int32_t)record->cores,
        .gpus = (int32_t)BL_MAX(record->gpus, 0),
        .nodes = (int32_t)BL_MAX(record->nodes, 0),
        .flags = record->limit > 0 ? record->flags : record->flags | BL_JOB_NO_REQUEST,
        .used = record->used,
    };
    if (!name_job(&workload->names, record, job, error) ||
        (builder->options->keeps_hosts &&
         !bl_keep_hosts(&workload->hosts, job->id, record->hosts, error)))
        return false;
    workload->records++;
    if (record->drop_reason) {
        bl_postponed_drop drop = {record->drop_reason, record->drop_meaning, record_line(builder)};
        return bl_vec_push(&builder->postponed, drop, error);
    }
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
    if (!bl_builder_check_limits(builder, record, 0, error))
        return bl_fail_in(error, "%s:%zu", bl_text_name(builder->text), record_line(builder));
    if (record->app) /* Many logs have a new name for each job, and so a large table of them. */
        bl_names_expect(&builder->workload->names.apps, record->app);
    bool repeated = false;
    bool searches = !record->drop_reason && (builder->removes_overlaps || builder->may_repeat);
    if (searches && !find_repeat(builder, record, &repeated, error))
        return false;
    return repeated ? bl_builder_drop(builder, BL_DUPLICATE, error) : keep(builder, record, error);
}

bool bl_builder_extend(bl_builder *builder, size_t place, const bl_record *part, bool is_requested,
                       bl_error *error)
{
    bl_job *job = &builder->workload->jobs.items[place];
    bool was_within = job->runtime <= job->limit;
    job->runtime = BL_MIN(job->runtime + BL_MAX(part->runtime, 0), BL_TIME_MAX);
    job->limit = is_requested ? job->limit : job->runtime;
    if (job->used.cpu_seconds >= 0 && part->used.cpu_seconds > 0)
        job->used.cpu_seconds += part->used.cpu_seconds;
    job->used.peak_memory = BL_MAX(job->used.peak_memory, part->used.peak_memory);
    return !was_within || job->runtime <= job->limit || bl_builder_adjust(builder, OVERRAN, error);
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
                       "Only some of the files say when their time 0 is, so times in the others "
                       "are taken as they stand.");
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
    builder->line = 0;
    builder->may_repeat = builder->knows_time_unit = false;
    builder->held_rows = builder->minor_rows = 0;
    builder->faults = (bl_file_faults){0};
    builder->earlier_records = builder->workload->records;
    builder->earlier_jobs = builder->workload->jobs.count;
    builder->earlier_unreplayed = builder->workload->unreplayed.count;
    builder->earlier_fingerprints = bl_names_count(&builder->fingerprints);
    return true;
}

/* Overlapping exports can show one attempt several times: running in some, and perhaps finished in
 * one. Those rows have the same id and submit time, which make its key. */
typedef struct attempts {
    bl_names keys;
    bl_name *of_unreplayed;
    bl_time *longest; /* by key: the run time of its best row; BL_NEVER if one finished */
} attempts;

static bool rank_attempts(const bl_workload *workload, attempts *seen, bl_error *error)
{
    size_t open = workload->unreplayed.count;
    for (size_t i = 0; i < open + workload->jobs.count; i++) {
        const bl_job *job =
            i < open ? &workload->unreplayed.items[i] : &workload->jobs.items[i - open];
        bl_name key;
        if (!fingerprint(&seen->keys, bl_names_text(&workload->names.ids, job->id), job->submit, 0,
                         job->id ? 0 : (int64_t)i, &key, error))
            return false;
        if (i < open)
            seen->of_unreplayed[i] = key;
        if (key <= open)
            seen->longest[key] = BL_MAX(seen->longest[key], i < open ? job->runtime : BL_NEVER);
    }
    return true;
}

/* Counts the unreplayed jobs, and removes those that another row shows finished or further on. */
static bool settle_unreplayed(bl_builder *builder, bl_error *error)
{
    bl_workload *workload = builder->workload;
    size_t count = workload->unreplayed.count, kept = 0;
    if (count == 0)
        return true;
    attempts seen = {.of_unreplayed = bl_alloc(count, sizeof(bl_name), error),
                     .longest = bl_alloc(count + 1, sizeof(bl_time), error)};
    bool ok = seen.of_unreplayed && seen.longest && rank_attempts(workload, &seen, error);
    for (size_t i = 0; ok && i < count; i++) {
        bl_postponed_drop drop = builder->postponed.items[i];
        bl_time *longest = &seen.longest[seen.of_unreplayed[i]];
        if (workload->unreplayed.items[i].runtime == *longest) {
            workload->unreplayed.items[kept++] = workload->unreplayed.items[i];
            *longest = BL_NEVER;
        } else {
            drop = (bl_postponed_drop){BL_DUPLICATE, drop.line};
        }
        ok = bl_tally_add(&workload->dropped, drop.reason, drop.meaning, drop.line, error);
    }
    workload->unreplayed.count = kept;
    bl_names_free(&seen.keys);
    free(seen.of_unreplayed);
    free(seen.longest);
    return ok;
}

static int lower_id_first(const void *left, const void *right, void *ids)
{
    const bl_job *a = left, *b = right;
    int order = strverscmp(bl_names_text(ids, a->id), bl_names_text(ids, b->id));
    return order ? order : BL_COMPARE(a->id, b->id);
}

/* Unlike a job with no run time, these put a load on the machine. */
static bool note_incomplete(bl_workload *workload, bl_error *error)
{
    size_t count = bl_tally_count(&workload->dropped, "no_size") +
                   bl_tally_count(&workload->dropped, "no_submit");
    return count == 0 || bl_note(&workload->notes, error,
                                 "Left out for want of a size or a submit time: %s that ran. "
                                 "`inspect` gives the lines.",
                                 bl_human_tally((double)count, "job").text);
}

/* Stops, and is false, at a job that is out of order. Most logs so need only one pass. */
static bool number_jobs(bl_jobs *jobs)
{
    for (size_t i = 0; i < jobs->count; i++) {
        if (i > 0 && jobs->items[i].eligible < jobs->items[i - 1].eligible)
            return false;
        jobs->items[i].origin = (uint32_t)i;
    }
    return true;
}

bool bl_builder_finish(bl_builder *builder, bl_error *error)
{
    bl_workload *workload = builder->workload;
    if (!settle_unreplayed(builder, error) || !note_incomplete(workload, error))
        return false;
    if (builder->is_in_order_of_ends && workload->jobs.count > 1)
        qsort_r(workload->jobs.items, workload->jobs.count, sizeof(bl_job), lower_id_first,
                &workload->names.ids);
    if (!number_jobs(&workload->jobs)) {
        if (!bl_jobs_sort(&workload->jobs, error))
            return false;
        (void)number_jobs(&workload->jobs);
    }
    double jobs = (double)workload->jobs.count;
    double unrequested = (double)bl_tally_count(&workload->adjusted, "no_request");
    return unrequested <= NO_REQUEST_WARNING_FRACTION * jobs ||
           bl_note(
               &workload->notes, error,
               "%s of jobs have no requested time, so their run time stands in. Unless "
               "--estimates replaces it, that is an exact estimate, which no real scheduler has.",
               bl_human_percent(unrequested / jobs).text);
}

void bl_builder_free(bl_builder *builder)
{
    bl_names_free(&builder->fingerprints);
    free(builder->postponed.items);
}
