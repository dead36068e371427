#include "workloads/formats/jobs_csv_writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/csv_write.h"
#include "base/units.h"
#include "workloads/extras.h"
#include "workloads/links.h"

/* The groups of columns that are written only if some job has them. */
typedef struct optional_columns {
    bool features, usage, links;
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
            bl_exact_seconds(job->runtime).text, job->cores, bl_exact_seconds(job->limit).text);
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
    BL_VEC(char) list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        for (const char *id = bl_names_text(&workload->predecessors, links[i].after); ok && *id;
             id++)
            ok = bl_vec_push(&list, *id, error);
        ok = ok && bl_vec_push(&list, i + 1 < count ? '&' : '\0', error);
    }
    fputc(',', out);
    bl_csv_write_text(out, ok && count ? list.items : "");
    fprintf(out, ",%s", count ? bl_exact_seconds(links->think).text : "");
    free(list.items);
    return ok;
}

static optional_columns write_header(FILE *out, const bl_workload *workload)
{
    optional_columns has = {.features = bl_names_count(&workload->names.features) > 1,
                            .links = workload->links.count > 0};
    for (size_t i = 0; !has.usage && i < workload->jobs.count; i++) {
        bl_usage used = workload->jobs.items[i].used;
        has.usage = used.cpu_seconds >= 0 || used.peak_memory >= 0 || used.bytes_read >= 0 ||
                    used.bytes_written >= 0;
    }
    fprintf(out,
            "job_id,submit,runtime,cores,limit,nodes,memory,gpus,user,account,queue,app,wait%s%s%s",
            has.features ? ",features" : "",
            has.usage ? ",cpu_time,peak_memory,bytes_read,bytes_written" : "",
            has.links ? ",after,think" : "");
    for (bl_name column = 1; column < bl_names_count(&workload->extras.columns); column++)
        write_name(out, &workload->extras.columns, column);
    fputc('\n', out);
    return has;
}

/* Other formats allow more, and so do the times of several files together. */
static bool check_readable(const bl_workload *workload, bl_error *error)
{
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        if (job->eligible > BL_TIME_MAX || (double)job->used.cpu_seconds > bl_seconds(BL_NEVER) ||
            job->used.peak_memory > (float)BL_SIZE_MAX)
            return bl_fail(error,
                           "job %.60s: its submit time, CPU time or peak memory is too large to be "
                           "read again; correct it or leave it out",
                           bl_names_text(&workload->names.ids, job->id));
    }
    return true;
}

bool bl_jobs_csv_write(FILE *out, const bl_workload *workload, bl_error *error)
{
    if (!check_readable(workload, error))
        return false;
    optional_columns has = write_header(out, workload);
    for (size_t i = 0; i < workload->jobs.count && !ferror(out); i++) {
        const bl_job *job = &workload->jobs.items[i];
        write_job(out, job, i, &workload->names);
        if (has.features)
            write_name(out, &workload->names.features, job->features);
        if (has.usage)
            write_usage(out, job->used);
        if (has.links && !write_links(out, workload, job, error))
            return false;
        for (bl_name column = 1; column < bl_names_count(&workload->extras.columns); column++) {
            fputc(',', out);
            bl_csv_write_text(out, bl_extras_text(&workload->extras, job->id, column));
        }
        fputc('\n', out);
    }
    return true;
}
