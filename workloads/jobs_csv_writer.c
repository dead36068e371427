#include "workloads/jobs_csv_writer.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "sim/base/csv_write.h"
#include "sim/base/units.h"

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
    fprintf(out, ",%s\n", job->wait < 0 ? "" : bl_exact_seconds(job->wait).text);
}

bool bl_jobs_csv_write(FILE *out, const bl_workload *workload, bl_error *error)
{
    fputs("job_id,submit,runtime,cores,limit,nodes,memory,gpus,user,account,queue,app,wait\n", out);
    for (size_t i = 0; i < workload->jobs.count && !ferror(out); i++)
        write_job(out, &workload->jobs.items[i], i, &workload->names);
    return (fflush(out) == 0 && !ferror(out)) ||
           bl_fail(error, "cannot write the jobs: %s", strerror(errno));
}
