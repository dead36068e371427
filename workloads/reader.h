/* What a log format implements. A reader turns its file into raw records, and the builder cleans
 * them by the rules that all formats share. Readers are listed in load.c. */
#ifndef BL_WORKLOADS_READER_H
#define BL_WORKLOADS_READER_H

#include "base/date.h"
#include "base/text.h"
#include "batchlab/component.h"
#include "sim/workload.h"
#include "workloads/read_options.h"

/* A time that the log does not give. */
#define BL_NOT_RECORDED INT64_MIN

/* One job as the file has it. Start from BL_BLANK_RECORD. Its texts are borrowed, and need last
 * only until bl_builder_add returns. */
typedef struct bl_record {
    bl_time submit, eligible, runtime, limit, wait; /* each within +-BL_TIME_MAX, if recorded */
    int64_t cores, gpus, nodes, memory;             /* for the whole job; unknown unless positive */
    const char *id, *user, *account, *queue, *app, *features; /* NULL or "" if unknown */
    const char *array; /* the job array that it is a task of; likewise */
    const char *needs; /* a text of sim/resource.h; likewise */
    bl_time patience;  /* only with BL_JOB_IMPATIENT */
    bl_usage used;
    uint16_t flags;    /* bl_job_flag */
    const char *after; /* the ids of the jobs that it follows, such as "3&4"; may be NULL */
    bl_time think;     /* how long after their end */
    /* Set both, as in bl_tally, for a job that used the machine but cannot be replayed, such as one
     * still running. It counts as dropped, and goes to the workload's `unreplayed`. */
    const char *drop_reason, *drop_meaning;
} bl_record;

#define BL_BLANK_RECORD                                                                            \
    ((bl_record){.submit = BL_NOT_RECORDED,                                                        \
                 .eligible = BL_NOT_RECORDED,                                                      \
                 .runtime = BL_NOT_RECORDED,                                                       \
                 .limit = BL_NOT_RECORDED,                                                         \
                 .wait = BL_NOT_RECORDED,                                                          \
                 .used = BL_USAGE_UNKNOWN})

/* Makes the record that of a job which never started, and was cancelled at `when`. It is false, and
 * changes nothing, if the job had not joined the queue by then. */
bool bl_record_cancel(bl_record *record, bl_time when);

/* Why a job is in the workload's `unreplayed`. It is counted only at the end, because a later row
 * may show the same job finished. */
typedef struct bl_postponed_drop {
    const char *reason, *meaning;
    size_t line;
} bl_postponed_drop;

typedef struct bl_builder {
    /* Readers may set its procs, utc_offset and synthetic, and add notes. */
    bl_workload *workload;
    const bl_read_options *options;
    bl_text *text;       /* the file being read */
    const bl_zone *zone; /* of local times, for bl_parse_date; NULL for UTC */

    /* Readers may set these, which start as zeros for each file. */
    int64_t epoch;   /* the Unix time of this file's time 0 */
    size_t line;     /* where the record being passed starts; 0 for the line last read */
    bool may_repeat; /* the file may be overlapping exports joined, so look for repeats within it */

    /* Set by a reader whose file lists jobs as they ended. Jobs that arrive together are then put
     * in order of id, as the scheduler had them. */
    bool is_in_order_of_ends;

    /* What this file's reader keeps from one file to the next. It starts as NULL. */
    void *kept;

    /* The builder's own. */
    bool removes_overlaps;
    bl_names fingerprints;
    BL_VEC(bl_postponed_drop) postponed;
    size_t earlier_jobs, earlier_unreplayed,
        earlier_fingerprints; /* from the files before this one */
} bl_builder;

typedef struct bl_reader {
    bl_component component;
    /* Whether a file that starts with this text, which may end within a line, has the format. */
    bool (*recognise)(const char *start);
    /* Passes every record of builder->text to bl_builder_add or bl_builder_drop. */
    bool (*read)(bl_builder *builder, bl_error *error);
    /* These two are for a reader that sets builder->kept. The first adds the records that only all
     * the files together show. The second frees what was kept, and is called after a failure too.
     */
    bool (*finish)(bl_builder *builder, bl_error *error);
    void (*forget)(void *kept);
} bl_reader;

/* Makes the record a job, or counts it as dropped. Errors and tallies point to `line`. Fails if
 * memory runs out or the job is past a limit. */
bool bl_builder_add(bl_builder *builder, const bl_record *record, bl_error *error);

/* For a format's own rules: the first counts a record that is not added, the second a change to one
 * that is. `reason` and `meaning` are as in bl_tally. */
bool bl_builder_drop(bl_builder *builder, const char *reason, const char *meaning, bl_error *error);
bool bl_builder_adjust(bl_builder *builder, const char *reason, const char *meaning,
                       bl_error *error);

/* Only load.c calls these: the first after each file, the second after the last one, and the third
 * in any case. */
bool bl_builder_end_file(bl_builder *builder, bl_error *error);
bool bl_builder_finish(bl_builder *builder, bl_error *error);
void bl_builder_free(bl_builder *builder);

extern const bl_reader bl_swf_reader, bl_jobs_csv_reader;
extern const bl_reader bl_sacct_reader, bl_sacct_json_reader, bl_jobcomp_reader;
extern const bl_reader bl_batsim_jobs_reader, bl_batsim_reader, bl_nextflow_reader, bl_pbs_reader;

#endif
