#include "app/questions/calibrate/record.h"

#include <math.h>
#include <string.h>

#include "app/measure/statistics.h"
#include "app/prepare/recorded.h"
#include "app/questions/calibrate/rules.h"
#include "app/questions/run.h"

enum {
    BLOCKS_WANTED = 24,
    BLOCKS_LEAST = 2 * BL_PARTS,
    JOBS_LEAST = 30, /* in each part */
};

static const bl_time LONGEST_BLOCK = 14 * BL_DAY, SHORTEST_PERIOD = 7 * BL_DAY;

static int earlier_arrival(const void *left, const void *right)
{
    const bl_past_job *a = left, *b = right;
    return a->arrival != b->arrival ? BL_COMPARE(a->arrival, b->arrival)
                                    : BL_COMPARE(a->job, b->job);
}

static int earlier_start(const void *left, const void *right)
{
    const bl_past_job *a = *(const bl_past_job *const *)left,
                      *b = *(const bl_past_job *const *)right;
    return a->start != b->start ? BL_COMPARE(a->start, b->start) : BL_COMPARE(a, b);
}

static int earlier_end(const void *left, const void *right)
{
    const bl_past_job *a = *(const bl_past_job *const *)left,
                      *b = *(const bl_past_job *const *)right;
    return a->end != b->end ? BL_COMPARE(a->end, b->end) : BL_COMPARE(a, b);
}

static bool list_jobs(bl_site_record *self, bl_error *error)
{
    const bl_experiment *experiment = self->experiment;
    const bl_job_set *set = &experiment->jobs;
    const bl_dependencies *dependencies = bl_requested_dependencies(experiment);
    bl_job *released = dependencies ? bl_released_jobs(set, dependencies, error) : NULL;
    if ((dependencies && !released) ||
        !(self->jobs = bl_alloc(set->count, sizeof *self->jobs, error))) {
        free(released);
        return false;
    }
    bl_range measured = experiment->measured;
    for (size_t i = 0; i < set->count; i++) {
        const bl_job *job = &set->items[i];
        bl_time start = job->eligible + job->wait;
        bool is_measured = i >= measured.first && i < measured.first + measured.count;
        if (bl_job_has_start(job))
            self->jobs[self->count++] =
                (bl_past_job){job, (released ? &released[i] : job)->eligible, start,
                              start + job->runtime, is_measured ? BL_FIT : BL_UNSCORED};
    }
    if (released)
        bl_sort(self->jobs, self->count, sizeof *self->jobs, earlier_arrival);
    free(released);
    return true;
}

static bool sort_jobs(bl_site_record *self, bl_error *error)
{
    if (!(self->by_start = bl_alloc(2 * self->count, sizeof(bl_past_job *), error)))
        return false;
    self->by_end = self->by_start + self->count;
    for (size_t i = 0; i < self->count; i++)
        self->by_start[i] = self->by_end[i] = &self->jobs[i];
    bl_sort(self->by_start, self->count, sizeof(bl_past_job *), earlier_start);
    bl_sort(self->by_end, self->count, sizeof(bl_past_job *), earlier_end);
    return true;
}

/* Blocks are whole days or weeks, so that each has the same share of nights and weekends. They are
 * longer than most waits, or one part's jobs would only repeat what befell another's. A log's first
 * and last few jobs often lie far from the rest, and do not count towards its length. */
static bool choose_block(bl_site_record *self, bl_error *error)
{
    double *waits = bl_alloc(self->count, sizeof *waits, error), percentiles[BL_PERCENTILES];
    if (!waits)
        return false;
    for (size_t i = 0; i < self->count; i++)
        waits[i] = (double)self->jobs[i].job->wait;
    bl_find_percentiles(waits, self->count, percentiles);
    free(waits);
    size_t stragglers = self->count / 100;
    bl_time period =
        self->jobs[self->count - 1 - stragglers].arrival - self->jobs[stragglers].arrival;
    bl_time block = BL_MAX(BL_MIN(period / BLOCKS_WANTED, LONGEST_BLOCK), (bl_time)percentiles[1]);
    block = BL_MAX(block - block % (block < BL_WEEK ? BL_DAY : BL_WEEK), BL_DAY);
    self->block = period >= SHORTEST_PERIOD && period >= BLOCKS_LEAST * block ? block : 0;
    return true;
}

bl_log_part bl_record_part_at(const bl_site_record *self, bl_time time)
{
    return self->block ? (bl_log_part)(((time - self->first) / self->block +
                                        self->experiment->options.seed + BL_PARTS - 1) %
                                       BL_PARTS)
                       : BL_FIT;
}

static void share_out(bl_site_record *self)
{
    size_t counts[BL_PARTS] = {0}, seen = 0;
    for (size_t i = 0; i < self->count; i++)
        counts[bl_record_part_at(self, self->jobs[i].arrival)] += self->jobs[i].part != BL_UNSCORED;
    for (bl_log_part part = 0; part < BL_PARTS; part++)
        self->block = counts[part] < JOBS_LEAST ? 0 : self->block;
    for (bl_past_job *past = self->jobs; past < self->jobs + self->count; past++) {
        past->part =
            past->part == BL_UNSCORED ? BL_UNSCORED : bl_record_part_at(self, past->arrival);
        seen += bl_past_job_is_seen(past);
        self->waiting += bl_past_job_is_seen(past) ? bl_seconds(past->job->wait) : 0;
    }
    self->mean_wait = self->waiting / (double)BL_MAX(seen, 1);
}

bool bl_record_init(bl_site_record *self, const bl_experiment *experiment, bl_error *error)
{
    *self = (bl_site_record){.experiment = experiment,
                             .names = &experiment->log->names,
                             .cores = experiment->site.machine.cores};
    bl_range measured = experiment->measured;
    if (!bl_require_waits(measured.count ? experiment->jobs.items + measured.first : NULL,
                          measured.count, "calibrate", error) ||
        !list_jobs(self, error) || !sort_jobs(self, error) || !choose_block(self, error))
        return false;
    self->first = self->jobs[0].arrival;
    self->last = self->jobs[self->count - 1].arrival;
    share_out(self);
    return true;
}

bool bl_record_init_replayed(bl_site_record *self, const bl_site_record *record,
                             const bl_experiment *experiment, bl_error *error)
{
    *self = *record;
    self->by_start = NULL;
    self->jobs = bl_duplicate(record->jobs, record->count, sizeof *self->jobs, error);
    bl_run run = {0};
    bool ok = self->jobs &&
              bl_run_simulate(&run, experiment, experiment->options.policy, NULL, NULL, error);
    for (size_t i = 0; ok && i < self->count; i++) {
        bl_past_job *past = &self->jobs[i];
        const bl_outcome *outcome =
            &run.schedule.outcomes[past->job - self->experiment->jobs.items];
        if (bl_outcome_ran(outcome) && outcome->end > outcome->start) {
            past->start = outcome->start;
            past->end = outcome->end;
        }
    }
    bl_run_free(&run);
    return ok && sort_jobs(self, error);
}

void bl_record_free(bl_site_record *self)
{
    free(self->jobs);
    free((void *)self->by_start);
}

size_t bl_record_first_start(const bl_site_record *self, bl_time time)
{
    size_t low = 0, high = self->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->by_start[middle]->start < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const bl_names *bl_record_names(const bl_site_record *self, bl_per per)
{
    return per == BL_PER_USER      ? &self->names->users
           : per == BL_PER_ACCOUNT ? &self->names->accounts
           : per == BL_PER_QUEUE   ? &self->names->queues
                                   : &self->names->arrays;
}

bool bl_record_heaviest(const bl_site_record *self, bl_per per, const double *amounts, double least,
                        bl_name *heaviest, size_t *count, bl_error *error)
{
    const bl_names *names = bl_record_names(self, per);
    double *sums = bl_alloc(bl_names_count(names), sizeof *sums, error);
    if (!sums)
        return false;
    for (size_t i = 0; i < self->count; i++)
        sums[bl_job_group_by(per, self->jobs[i].job)] +=
            bl_past_job_is_seen(&self->jobs[i]) ? amounts[i] : 0;
    size_t most = *count;
    for (*count = 0; *count < most;) {
        bl_name next = 0;
        for (bl_name name = 1; name < bl_names_count(names); name++)
            next = sums[name] > 0 && sums[name] >= least && (next == 0 || sums[name] > sums[next])
                       ? name
                       : next;
        if (next == 0)
            break;
        sums[next] = 0;
        if (bl_rule_can_name(bl_names_text(names, next)))
            heaviest[(*count)++] = next;
    }
    free(sums);
    return true;
}

static bl_time since_first_job(const bl_site_record *self, bl_time time)
{
    return BL_MAX(time - self->experiment->log->jobs.items[0].eligible, 0);
}

/* The site's clocks at a time, unless the log has no dates. A zone's clocks repeat an hour, so
 * dates are not used with one. */
static bool write_clock(const bl_site_record *self, bl_time time, bl_label *date)
{
    *date = bl_log_date(self->experiment->log, time);
    return *date->text && !self->experiment->options.timezone;
}

bl_label bl_record_moment(const bl_site_record *self, bl_time time)
{
    bl_label date;
    return write_clock(self, time, &date)
               ? date
               : bl_labelf("%ss", bl_exact_seconds(since_first_job(self, time)).text);
}

bl_label bl_record_day(const bl_site_record *self, bl_time time)
{
    bl_label date;
    if (!write_clock(self, time, &date))
        return bl_labelf("day %s", bl_exact_integer(since_first_job(self, time) / BL_DAY).text);
    date.text[strcspn(date.text, "T")] = '\0';
    return date;
}

bl_label bl_record_percent(const bl_site_record *self, int64_t cores)
{
    double scale = pow(10, fmax(ceil(log10(self->cores + 1.0)) - 2, 0));
    return bl_labelf(
        "%s%%", bl_ten_digits(round(100.0 * (double)cores / self->cores * scale) / scale).text);
}
