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
    const char *id, *user, *account, *queue, *app, *features, *qos; /* NULL or "" if unknown */
    const char *array;    /* the job array that it is a task of; likewise */
    const char *gpu_type; /* the only one that it will take; likewise */
    const char *needs;    /* a text of sim/resource.h; likewise */
    const char *hosts;    /* those that it ran on, as for bl_keep_hosts; likewise */
    bl_time patience;     /* only with BL_JOB_IMPATIENT */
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

typedef enum bl_row_fault {
    BL_BAD_ROW,        /* it cannot be split into fields, or lacks some */
    BL_BAD_VALUE,      /* a field cannot be read */
    BL_DAMAGED_RECORD, /* either of those, by the name that results give it for PBS */
    BL_ROW_FAULT_COUNT
} bl_row_fault;

typedef struct bl_file_faults {
    size_t counts[BL_ROW_FAULT_COUNT];
    bl_error first[BL_ROW_FAULT_COUNT];
    bool is_fatal;
} bl_file_faults;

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
    bool knows_time_unit; /* so submit times that could be serial dates need no note */
    /* A file's bad rows are weighed against its records. These correct that number: the first by
     * good rows that the reader keeps for later, the second by dropped ones, such as steps, that
     * were hardly looked at. */
    size_t held_rows, minor_rows;

    /* Set by a reader whose file lists jobs as they ended. Jobs that arrive together are then put
     * in order of id, as the scheduler had them. */
    bool is_in_order_of_ends;

    /* What this file's reader keeps from one file to the next. It starts as NULL. */
    void *kept;

    /* The builder's own. */
    bool removes_overlaps;
    bl_file_faults faults;
    bl_names fingerprints;
    BL_VEC(bl_postponed_drop) postponed;
    size_t earlier_records, earlier_jobs, earlier_unreplayed,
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
    bool counts_threads; /* as in bl_workload */
} bl_reader;

/* Makes the record a job, or counts it as dropped. Errors and tallies point to `line`. Fails if
 * memory runs out or the job is past a limit. */
bool bl_builder_add(bl_builder *builder, const bl_record *record, bl_error *error);

/* The part of that which fails for a limit, for a reader that holds `held` records back. The caller
 * adds the line. */
bool bl_builder_check_limits(bl_builder *builder, const bl_record *record, size_t held,
                             bl_error *error);

#define BL_DUPLICATE "duplicate", "repeated by overlapping exports"

/* Adds a further part to the run of a job, by its place in the workload. `is_requested` says
 * whether its record had a limit. */
bool bl_builder_extend(bl_builder *builder, size_t place, const bl_record *part, bool is_requested,
                       bl_error *error);

/* For a format's own rules: the first counts a record that is not added, the second a change to one
 * that is. `reason` and `meaning` are as in bl_tally. */
bool bl_builder_drop(bl_builder *builder, const char *reason, const char *meaning, bl_error *error);
bool bl_builder_adjust(bl_builder *builder, const char *reason, const char *meaning,
                       bl_error *error);

/* Takes the failure in `error`, which names its file and line, as that of one row. The row counts
 * as dropped, and the first such message becomes a note. So a reader's loop has
 *
 *     if (!read_row(..., error) && !bl_builder_skip(builder, BL_BAD_VALUE, error))
 *         return false;
 *
 * It is false, and the error stands, if memory ran out or the file has been refused. A file with
 * more bad rows than good ones is refused at its end. Never pass it a failure to read the text. */
bool bl_builder_skip(bl_builder *builder, bl_row_fault fault, bl_error *error);

/* Makes the failure at hand that of the whole file, which bl_builder_skip passes on. It is false.
 */
#define bl_builder_refuse(builder) ((builder)->faults.is_fatal = true, false)

/* These refuse the file if a spreadsheet has changed the number, as leaving out such rows would
 * leave out just the large jobs. The caller adds the field and the line. The first is for a field
 * that the format writes as a whole number, and for any number that could not be read. The second
 * is for a date or Unix time, and refuses 01/02/2025 too. Text that is no number passes both. */
bool bl_builder_check_count(bl_builder *builder, const char *text, bl_error *error);
bool bl_builder_check_stamp(bl_builder *builder, const char *text, bl_error *error);

/* Only load.c calls these: the first two after each file, the third after the last one, and the
 * fourth in any case. The first refuses a file that is mostly bad, or notes what was left out. */
bool bl_builder_judge_file(bl_builder *builder, bl_error *error);
bool bl_builder_end_file(bl_builder *builder, bl_error *error);
bool bl_builder_finish(bl_builder *builder, bl_error *error);
void bl_builder_free(bl_builder *builder);

extern const bl_reader bl_swf_reader, bl_jobs_csv_reader;
extern const bl_reader bl_sacct_reader, bl_sacct_json_reader, bl_jobcomp_reader;
extern const bl_reader bl_batsim_jobs_reader, bl_batsim_reader, bl_nextflow_reader;
extern const bl_reader bl_pbs_reader, bl_qstat_json_reader, bl_lsf_reader, bl_grid_engine_reader;

#endif
