/* What really happened on the machine, in the form in which calibration reads it.
 *
 * The period is cut into blocks, which take turns in three parts. A job belongs to the block in
 * which it arrived:
 *
 *     | fit | check | held out | fit | check | held out | ...
 *
 * Rules are sought on the first part, and kept only if they also help on the second. The third
 * decides nothing, and so gives an honest score, but that outages, sizes and nodes are read from
 * all three. The seed says which part has the first block. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_RECORD_H
#define BL_APP_QUESTIONS_CALIBRATE_RECORD_H

#include "app/prepare/experiment.h"

/* A scheduler may take this long to notice a job or an end, so a shorter wait shows nothing. */
#define BL_NOTICE (3 * BL_MINUTE)

typedef enum bl_log_part {
    BL_FIT,
    BL_CHECK,
    BL_HELD_OUT,
    BL_PARTS,
    BL_UNSCORED = BL_PARTS, /* the job has no recorded wait, or is not measured */
} bl_log_part;

/* Sets of parts, as bits. */
enum {
    BL_SEEN_PARTS = 1 << BL_FIT | 1 << BL_CHECK,
    BL_ALL_PARTS = BL_SEEN_PARTS | 1 << BL_HELD_OUT,
};

/* A job that the log shows running. */
typedef struct bl_past_job {
    const bl_job *job;
    bl_time arrival; /* after any jobs that it is known to have waited for */
    bl_time start, end;
    bl_log_part part;
} bl_past_job;

typedef struct bl_site_record {
    const bl_experiment *experiment;
    const bl_job_names *names;
    int32_t cores;
    bl_past_job *jobs; /* by arrival */
    size_t count;
    const bl_past_job **by_start, **by_end;

    bl_time first, last; /* arrivals */
    bl_time block; /* 0 if the log is too short for blocks; then all of it is the first part */
    double waiting, mean_wait; /* in seconds, of the parts that are seen */
} bl_site_record;

/* Borrows the experiment. It must be freed even if this fails. */
bool bl_record_init(bl_site_record *record, const bl_experiment *experiment, bl_error *error);

/* The same jobs with the starts that a replay of `experiment` gives them, which must have the jobs
 * of the record's own. One that did not run keeps its start. It must be freed even if this fails.
 */
bool bl_record_init_replayed(bl_site_record *replayed, const bl_site_record *record,
                             const bl_experiment *experiment, bl_error *error);
void bl_record_free(bl_site_record *record);

bl_log_part bl_record_part_at(const bl_site_record *record, bl_time time);

/* The first place in `by_start` of a job that started at `time` or later, or their number. */
size_t bl_record_first_start(const bl_site_record *record, bl_time time);

static inline bool bl_past_job_is_seen(const bl_past_job *past)
{
    return past->part == BL_FIT || past->part == BL_CHECK;
}

/* When the scheduler had to expect it to end. */
static inline bl_time bl_past_job_due(const bl_past_job *past)
{
    return past->start + past->job->limit;
}

/* The names of users, accounts, queues or arrays, and the one of them that a job has. */
const bl_names *bl_record_names(const bl_site_record *record, bl_per per);

static inline bl_name bl_job_group_by(bl_per per, const bl_job *job)
{
    return per == BL_PER_USER      ? job->user
           : per == BL_PER_ACCOUNT ? job->account
           : per == BL_PER_QUEUE   ? job->queue
                                   : job->array;
}

/* Sums an amount of each job of the seen blocks by user or queue, and lists up to *count of those
 * that have at least `least` and that a rule can name, the heaviest first. It sets *count. */
bool bl_record_heaviest(const bl_site_record *record, bl_per per, const double *amounts,
                        double least, bl_name *heaviest, size_t *count, bl_error *error);

/* A time as scenarios and outage files take it, and as a day of the log for people. */
bl_label bl_record_moment(const bl_site_record *record, bl_time time);
bl_label bl_record_day(const bl_site_record *record, bl_time time);

/* Some of the machine's processors as a percentage, which reads back as just so many. */
bl_label bl_record_percent(const bl_site_record *record, int64_t cores);

#endif
