#include "workloads/formats/swf_writer.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "workloads/links.h"
#include "workloads/needs.h"

enum {
    STATUS_CANCELLED = 5
};

typedef struct name_column {
    const bl_names *names;
    bool numeric; /* all of them, so that they can be written as they are */
} name_column;

typedef struct name_columns {
    name_column ids, users, accounts, apps, queues;
} name_columns;

static name_column column_of(const bl_names *names)
{
    name_column column = {names, true};
    for (bl_name name = 1; column.numeric && name < bl_names_count(names); name++) {
        const char *text = bl_names_text(names, name);
        column.numeric = *text && text[strspn(text, "0123456789")] == '\0';
    }
    return column;
}

static void write_name(FILE *out, name_column column, bl_name name)
{
    if (name == 0)
        fputs(" -1", out);
    else if (column.numeric)
        fprintf(out, " %s", bl_names_text(column.names, name));
    else
        fprintf(out, " %" PRIu32, name);
}

static void write_queue(FILE *out, bl_name number, const char *name)
{
    const char *quote = strpbrk(name, " \"(") ? "\"" : "";
    fprintf(out, "; Queue: %" PRIu32 " %s", number, quote);
    for (; *name; name++)
        fputc(iscntrl((unsigned char)*name) ? '_' : *name, out);
    fprintf(out, "%s\n", quote);
}

static void write_header(FILE *out, const bl_workload *workload, name_column queues)
{
    fputs("; Version: 2.2\n; Conversion: batchlab\n", out);
    if (workload->synthetic)
        fputs("; Synthetic: Yes\n; Note: These jobs come from a model, not from a real machine.\n",
              out);
    fprintf(out, "; MaxJobs: %zu\n; MaxRecords: %zu\n; Preemption: No\n", workload->jobs.count,
            workload->jobs.count);
    if (workload->epoch != 0)
        fprintf(out, "; UnixStartTime: %" PRId64 "\n", workload->epoch);
    if (workload->utc_offset != 0)
        fprintf(out, "; TimeZone: %" PRId32 "\n", workload->utc_offset);
    if (workload->procs > 0)
        fprintf(out, "; MaxProcs: %" PRId32 "\n", workload->procs);
    for (bl_name queue = 1; !queues.numeric && queue < bl_names_count(queues.names); queue++)
        write_queue(out, queue, bl_names_text(queues.names, queue));
}

static bl_label per_processor(double total, double divisor)
{
    return total < 0 ? (bl_label){"-1"} : bl_exact_real(total / divisor);
}

static void write_id(FILE *out, const bl_job *jobs, size_t position, name_column ids)
{
    if (ids.numeric && jobs[position].id)
        fputs(bl_names_text(ids.names, jobs[position].id), out);
    else
        fprintf(out, "%zu", position + 1);
}

/* Fields 2 to 15. */
static void write_job(FILE *out, const bl_job *job, const name_columns *columns)
{
    double cores = job->cores;
    if (job->flags & BL_JOB_NEVER_RAN)
        fprintf(out, " %s %s -1 -1", bl_exact_seconds(job->eligible).text,
                bl_exact_seconds(job->submit + job->patience - job->eligible).text);
    else
        fprintf(out, " %s %s %s %" PRId32, bl_exact_seconds(job->eligible).text,
                bl_exact_seconds(job->wait < 0 ? -BL_SECOND : job->wait).text,
                bl_exact_seconds(job->runtime).text, job->cores);
    fprintf(out, " %s %s %" PRId32 " %s %s %d", per_processor(job->used.cpu_seconds, cores).text,
            per_processor(job->used.peak_memory, cores * BL_KIB).text, job->cores,
            bl_exact_seconds(job->limit).text,
            per_processor(job->memory > 0 ? (double)job->memory : -1, cores * BL_KIB).text,
            job->flags & BL_JOB_NEVER_RAN ? STATUS_CANCELLED : -1);
    write_name(out, columns->users, job->user);
    write_name(out, columns->accounts, job->account);
    write_name(out, columns->apps, job->app);
    write_name(out, columns->queues, job->queue);
}

/* Fields 16 to 18. *next is the first dependency that has not been written. */
static void write_links(FILE *out, const bl_job *jobs, size_t position, name_column ids,
                        const bl_dependencies *links, size_t *next)
{
    bl_time think = -BL_SECOND;
    fputs(" -1 ", out);
    for (; *next < links->count && links->items[*next].job == position; ++*next) {
        if (think >= 0)
            fputc('&', out);
        write_id(out, jobs, links->items[*next].after, ids);
        think = links->items[*next].think;
    }
    fprintf(out, "%s %s\n", think < 0 ? "-1" : "", bl_exact_seconds(think).text);
}

/* Other formats allow more, and so do the times of several files together. */
static bool check_readable(const bl_workload *workload, bl_error *error)
{
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        double kib = fmax((double)job->memory, (double)job->used.peak_memory) / BL_KIB;
        double largest = fmax(kib, (double)job->used.cpu_seconds) / job->cores;
        if (fmax(largest, bl_seconds(job->eligible)) > bl_seconds(BL_TIME_MAX))
            return bl_fail(error,
                           "job %.60s: its submit time, or its CPU time or KiB of memory for each "
                           "processor, is past SWF's limit of 10^10; correct it or leave it out",
                           bl_names_text(&workload->names.ids, job->id));
    }
    return true;
}

bool bl_swf_write(FILE *out, const bl_workload *workload, bl_error *error)
{
    const bl_job_names *names = &workload->names;
    name_columns columns = {column_of(&names->ids), column_of(&names->users),
                            column_of(&names->accounts), column_of(&names->apps),
                            column_of(&names->queues)};
    const bl_job *jobs = workload->jobs.items;
    bl_dependencies links = {0};
    size_t unresolved, next_link = 0;
    if (!check_readable(workload, error) ||
        !bl_links_resolve(workload, jobs, workload->jobs.count, &links, &unresolved, error)) {
        free(links.items);
        return false;
    }
    write_header(out, workload, columns.queues);
    for (size_t i = 0; i < workload->jobs.count && !ferror(out); i++) {
        write_id(out, jobs, i, columns.ids);
        write_job(out, &jobs[i], &columns);
        write_links(out, jobs, i, columns.ids, &links, &next_link);
    }
    free(links.items);
    return true;
}

static bool note_loss(bl_notes *notes, const char *what, size_t jobs, bl_error *error)
{
    return jobs == 0 ||
           bl_note(notes, error, "SWF has no place for the %s of %s; a .csv file would keep them.",
                   what, bl_human_tally((double)jobs, "job").text);
}

static size_t count_needing(const bl_workload *workload, const bl_resource_type *type)
{
    size_t count = 0;
    for (size_t i = 0; i < workload->jobs.count; i++)
        count += bl_needs_have(bl_names_text(&workload->names.needs, workload->jobs.items[i].needs),
                               type);
    return count;
}

bool bl_swf_note_losses(const bl_workload *workload, bl_notes *notes, bl_error *error)
{
    size_t gpus = 0, arrays = 0, impatient = 0, never_ran = 0;
    for (size_t i = 0; i < workload->jobs.count; i++) {
        const bl_job *job = &workload->jobs.items[i];
        gpus += job->gpus > 0;
        arrays += job->array != 0;
        impatient += (job->flags & BL_JOB_IMPATIENT) != 0;
        never_ran += (job->flags & BL_JOB_NEVER_RAN) != 0;
    }
    const bl_resource_type *type;
    for (size_t n = 0; (type = bl_extra_type(n)); n++)
        if (!note_loss(notes, type->noun, count_needing(workload, type), error))
            return false;
    return note_loss(notes, "GPUs", gpus, error) && note_loss(notes, "arrays", arrays, error) &&
           note_loss(notes, "cancel times", impatient - never_ran, error) &&
           (never_ran == 0 || bl_note(notes, error,
                                      "The file has status 5 for %s that never ran; read it with "
                                      "--replay-cancelled, or such jobs are dropped.",
                                      bl_human_tally((double)never_ran, "job").text));
}
