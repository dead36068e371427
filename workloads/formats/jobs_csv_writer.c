#include "workloads/formats/jobs_csv_writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/chars.h"
#include "base/csv_write.h"
#include "base/units.h"
#include "sim/columns.h"
#include "workloads/formats/job_columns.h"
#include "workloads/links.h"

/* The groups of columns that are written only if some job has them. */
typedef struct optional_columns {
    bool features, usage, links;
    bool column[BL_COLUMN_COUNT]; /* for those from BL_COLUMN_ARRAY on */
    /* Of each such column that is written, the extra with its name, which is then left out; or 0.
     */
    bl_name namesakes[BL_COLUMN_COUNT];
} optional_columns;

static void write_amount(FILE *out, int64_t amount)
{
    fputc(',', out);
    if (amount > 0)
        fprintf(out, "%" PRId64, amount);
}

static void write_name(FILE *out, const bl_names *names, bl_name name)
{
    fputc(',', out);
    bl_csv_write_text(out, bl_names_text(names, name));
}

static void write_job(FILE *out, const bl_job *job, size_t position, const bl_job_names *names)
{
    if (job->id)
        bl_csv_write_text(out, bl_names_text(&names->ids, job->id));
    else
        fprintf(out, "%zu", position + 1);
    fprintf(out, ",%s,%s,%" PRId32 ",%s", bl_exact_seconds(job->eligible).text,
            job->flags & BL_JOB_NEVER_RAN ? "" : bl_exact_seconds(job->runtime).text, job->cores,
            bl_exact_seconds(job->limit).text);
    write_amount(out, job->nodes);
    write_amount(out, job->memory);
    write_amount(out, job->gpus);
    write_name(out, &names->users, job->user);
    write_name(out, &names->accounts, job->account);
    write_name(out, &names->queues, job->queue);
    write_name(out, &names->apps, job->app);
    fprintf(out, ",%s", job->wait < 0 ? "" : bl_exact_seconds(job->wait).text);
}

static void write_usage(FILE *out, bl_usage used)
{
    const float amounts[] = {used.cpu_seconds, used.peak_memory, used.bytes_read,
                             used.bytes_written};
    for (size_t i = 0; i < BL_COUNT(amounts); i++) {
        double amount = (double)amounts[i];
        fputc(',', out);
        if (amount >= 0)
            fprintf(out, "%.*f", i == 0 && amount != floor(amount) ? 3 : 0, amount);
    }
}

static bool write_links(FILE *out, const bl_workload *workload, const bl_job *job, bl_error *error)
{
    size_t count;
    const bl_link *links = bl_links_of(workload, job, &count);
    bl_chars list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = bl_chars_add(&list, i ? "&" : "", error) &&
             bl_chars_add(&list, bl_names_text(&workload->predecessors, links[i].after), error);
    fputc(',', out);
    bl_csv_write_text(out, bl_chars_text(&list));
    fprintf(out, ",%s", count ? bl_exact_seconds(links->think).text : "");
    free(list.items);
    return ok;
}

static bl_name gpu_type_of(const bl_workload *workload, const bl_job *job)
{
    return bl_job_wishes(&workload->names, job)->gpu_type;
}

static optional_columns choose_columns(const bl_workload *workload)
{
    optional_columns has = {.links = workload->links.count > 0};
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        has.features |= job->features != 0;
        has.column[BL_COLUMN_GPU_TYPE] |= gpu_type_of(workload, job) != 0;
        has.usage |= job->used.cpu_seconds >= 0 || job->used.peak_memory >= 0 ||
                     job->used.bytes_read >= 0 || job->used.bytes_written >= 0;
        has.column[BL_COLUMN_ARRAY] |= job->array != 0;
        has.column[BL_COLUMN_QOS] |= job->qos != 0;
        has.column[BL_COLUMN_BILLING] |= job->used.billing >= 0;
        has.column[BL_COLUMN_ENERGY] |= bl_job_measured_watts(job) > 0;
        has.column[BL_COLUMN_CANCEL] |= (job->flags & BL_JOB_IMPATIENT) != 0;
        const char *needs = bl_names_text(&workload->names.needs, job->needs);
        for (size_t n = 0; *needs && bl_extra_type(n); n++)
            has.column[BL_COLUMN_FIRST_NEED + n] |= bl_needs_have(needs, bl_extra_type(n));
    }
    for (size_t column = BL_COLUMN_ARRAY; column < BL_COLUMN_COUNT; column++)
        if (has.column[column])
            has.namesakes[column] = bl_extras_find(&workload->extras, bl_job_column_name(column));
    return has;
}

static bool writes_extra(const optional_columns *has, bl_name extra)
{
    for (size_t column = BL_COLUMN_ARRAY; column < BL_COLUMN_COUNT; column++)
        if (has->namesakes[column] == extra)
            return false;
    return true;
}

static void write_header(FILE *out, const bl_workload *workload, const optional_columns *has)
{
    fprintf(out,
            "job_id,submit,runtime,cores,limit,nodes,memory,gpus,user,account,queue,app,wait%s%s%s",
            has->features ? ",features" : "",
            has->usage ? ",cpu_time,peak_memory,bytes_read,bytes_written" : "",
            has->links ? ",after,think" : "");
    for (size_t column = BL_COLUMN_ARRAY; column < BL_COLUMN_COUNT; column++)
        if (has->column[column])
            fprintf(out, ",%s", bl_job_column_name(column));
    for (bl_name extra = 1; extra < bl_names_count(&workload->extras.columns); extra++)
        if (writes_extra(has, extra))
            write_name(out, &workload->extras.columns, extra);
    fputc('\n', out);
}

/* A cancel time of 0 or 1 gets its unit, lest it be read as a flag. */
static void write_cancel(FILE *out, const bl_job *job)
{
    bl_time when = job->submit + job->patience;
    fputc(',', out);
    if (job->flags & BL_JOB_IMPATIENT)
        fprintf(out, "%s%s", bl_exact_seconds(when).text, when <= BL_SECOND ? "s" : "");
}

/* The watts are a float, so further digits would be noise. */
static void write_energy(FILE *out, const bl_job *job)
{
    double joules = bl_job_measured_watts(job) * bl_seconds(job->runtime);
    fputc(',', out);
    if (joules > 0)
        fprintf(out, joules < 1e6 ? "%.7g" : "%.0f", joules);
}

static bool write_needs(FILE *out, const char *needs, const optional_columns *has, bl_error *error)
{
    for (size_t n = 0; bl_extra_type(n); n++) {
        if (!has->column[BL_COLUMN_FIRST_NEED + n])
            continue;
        char *spelled = bl_needs_spell(needs, bl_extra_type(n), error);
        if (!spelled)
            return false;
        fputc(',', out);
        bl_csv_write_text(out, spelled);
        free(spelled);
    }
    return true;
}

/* Other formats allow more, and so do the times of several files together. */
static bool check_readable(const bl_workload *workload, bl_error *error)
{
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        if (BL_MAX(job->eligible, job->submit + job->patience) > BL_TIME_MAX ||
            (double)job->used.cpu_seconds > bl_seconds(BL_NEVER) ||
            job->used.peak_memory > (float)BL_SIZE_MAX)
            return bl_fail(
                error,
                "job %.60s: its submit or cancel time, CPU time or peak memory is too large to be "
                "read again; correct it or leave it out",
                bl_names_text(&workload->names.ids, job->id));
    }
    return true;
}

bool bl_jobs_csv_write(FILE *out, const bl_workload *workload, bl_error *error)
{
    if (!check_readable(workload, error))
        return false;
    optional_columns has = choose_columns(workload);
    write_header(out, workload, &has);
    for (size_t i = 0; i < workload->jobs.count && !ferror(out); i++) {
        const bl_job *job = &workload->jobs.items[i];
        write_job(out, job, i, &workload->names);
        if (has.features)
            write_name(out, &workload->names.features, job->features);
        if (has.usage)
            write_usage(out, job->used);
        if (has.links && !write_links(out, workload, job, error))
            return false;
        if (has.column[BL_COLUMN_ARRAY])
            write_name(out, &workload->names.arrays, job->array);
        if (has.column[BL_COLUMN_CANCEL])
            write_cancel(out, job);
        if (has.column[BL_COLUMN_QOS])
            write_name(out, &workload->names.qos, job->qos);
        if (has.column[BL_COLUMN_BILLING])
            fprintf(out, job->used.billing < 0 ? "," : ",%.0f", (double)job->used.billing);
        if (has.column[BL_COLUMN_GPU_TYPE])
            write_name(out, &workload->names.wishes.texts, gpu_type_of(workload, job));
        if (has.column[BL_COLUMN_ENERGY])
            write_energy(out, job);
        if (!write_needs(out, bl_names_text(&workload->names.needs, job->needs), &has, error))
            return false;
        for (bl_name extra = 1; extra < bl_names_count(&workload->extras.columns); extra++) {
            if (!writes_extra(&has, extra))
                continue;
            fputc(',', out);
            bl_csv_write_text(out, bl_extras_text(&workload->extras, job->id, extra));
        }
        fputc('\n', out);
    }
    return true;
}
