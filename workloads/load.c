#include "workloads/load.h"

#include <errno.h>
#include <string.h>

#include "workloads/reader.h"

/* A file goes to the first reader that recognises it. */
static const bl_component *const readers[] = {
    &bl_jobs_csv_reader.component,
    &bl_sacct_json_reader.component,
    &bl_batsim_jobs_reader.component,
    &bl_batsim_reader.component,
    &bl_nextflow_reader.component,
    &bl_pbs_reader.component,
    &bl_qstat_json_reader.component,
    &bl_lsf_reader.component,
    &bl_grid_engine_reader.component,
    &bl_jobcomp_reader.component,
    &bl_sacct_reader.component,
    &bl_swf_reader.component,
    NULL,
};

const bl_catalog bl_reader_catalog = {.kind = "log format", .components = readers};

typedef struct reading {
    bl_builder builder;
    void *kept[BL_COUNT(readers)]; /* each reader's builder->kept */
    size_t file, file_count;
} reading;

static void report_progress(void *context, double of_file)
{
    const reading *self = context;
    bl_progress_report(self->builder.options->progress,
                       ((double)self->file + of_file) / (double)self->file_count);
}

static const bl_reader *recognise(const bl_text *text, const char *columns, bl_error *error)
{
    const char *start = bl_text_peek(text);
    /* sacct has no column called runtime or cores, and a table of jobs must have one. */
    if (columns)
        return strchr(columns, '=') || strcasestr(columns, "runtime") ||
                       strcasestr(columns, "cores")
                   ? &bl_jobs_csv_reader
                   : &bl_sacct_reader;
    for (const bl_component *const *entry = readers; *entry && errno != ENOMEM; entry++)
        if (((const bl_reader *)*entry)->recognise(start))
            return (const bl_reader *)*entry;
    start += strspn(start, " \t\r\n");
    if (!*start) {
        bl_error_set(error, "%s: the file is empty", bl_text_name(text));
        return NULL;
    }
    bl_error_set(error, "%s: it starts with '%.*s', which is not a log in a known format (",
                 bl_text_name(text), (int)BL_MIN(strcspn(start, "\r\n"), 60), start);
    for (const bl_component *const *entry = readers; *entry; entry++)
        bl_error_append(error, "%s%s", (*entry)->name, entry[1] ? ", " : ")");
    if (start[strcspn(start, ",;|\t")])
        bl_error_append(error, ". If it is a table of jobs, name its columns with --columns: "
                               "job_id=ID,submit=...,runtime=...,cores=... for a CSV, or "
                               "JobID,User,... for sacct's output without a header");
    return NULL;
}

static bool run_reader(reading *self, const bl_reader *reader, bl_error *error)
{
    size_t place = 0;
    while (readers[place] != &reader->component)
        place++;
    self->builder.kept = self->kept[place];
    bool ok = reader->read(&self->builder, error);
    self->kept[place] = self->builder.kept;
    return ok && bl_builder_judge_file(&self->builder, error) &&
           bl_builder_end_file(&self->builder, error);
}

static bool finish_readers(reading *self, bl_error *error)
{
    for (size_t i = 0; readers[i]; i++) {
        self->builder.kept = self->kept[i];
        if (self->kept[i] && !(((const bl_reader *)readers[i])->finish(&self->builder, error) &&
                               bl_builder_judge_file(&self->builder, error) &&
                               bl_builder_end_file(&self->builder, error)))
            return false;
    }
    return true;
}

static bool read_text(reading *self, bl_error *error)
{
    bl_builder *builder = &self->builder;
    const char *format = builder->options->format;
    errno = 0;
    const bl_reader *reader =
        format ? (const bl_reader *)bl_catalog_find(&bl_reader_catalog, format, error)
               : recognise(builder->text, builder->options->columns, error);
    if (!reader)
        return bl_fail_preferring_memory(error);
    if (!builder->workload->format)
        builder->workload->format = reader->component.name;
    bl_workload *workload = builder->workload;
    workload->counts_threads |= reader->counts_threads;
    int32_t earlier = workload->procs;
    workload->procs = 0;
    if (!run_reader(self, reader, error))
        return bl_fail_preferring_memory(error);
    bool differs = earlier && workload->procs && earlier != workload->procs;
    workload->procs = BL_MAX(earlier, workload->procs);
    return !differs || bl_note(&workload->notes, error,
                               "The files give different machine sizes; the largest is used unless "
                               "--procs says otherwise.");
}

bool bl_workload_read(bl_workload *workload, const char *const *paths, size_t path_count,
                      const bl_read_options *options, bl_error *error)
{
    static const bl_read_options defaults = {0};
    *workload = (bl_workload){0};
    reading self = {.builder = {.workload = workload,
                                .options = options ? options : &defaults,
                                .removes_overlaps = path_count > 1},
                    .file_count = path_count};
    const bl_progress of_file = {report_progress, &self};
    bl_builder *builder = &self.builder;
    const char *timezone = builder->options->timezone;
    bl_zone *zone = timezone ? bl_zone_open(timezone, error) : NULL;
    builder->zone = zone;
    bool ok = zone || !timezone;
    for (size_t i = 0; ok && i < path_count; i++) {
        builder->text = bl_text_open(paths[i], error);
        self.file = i;
        if (builder->text)
            bl_text_watch(builder->text, &of_file);
        ok = builder->text && read_text(&self, error) &&
             (i + 1 < path_count || finish_readers(&self, error));
        bl_text_close(builder->text);
    }
    for (size_t i = 0; readers[i]; i++)
        if (self.kept[i])
            ((const bl_reader *)readers[i])->forget(self.kept[i]);
    ok = ok && bl_builder_finish(builder, error);
    if (ok && zone && workload->jobs.count > 0)
        workload->utc_offset =
            bl_zone_offset(zone, workload->epoch * BL_SECOND + workload->jobs.items[0].submit);
    bl_zone_close(zone);
    bl_builder_free(builder);
    if (!ok)
        bl_workload_free(workload);
    return ok;
}
