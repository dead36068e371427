#include "sim/hindsight.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/date.h"
#include "base/units.h"
#include "sim/columns.h"

// clang-format off
static const char *const outcome_words[] = {
    "runtime", "elapsed", "duration", "wallclock", "realtime", "execution", "turnaround",
    "slowdown", "stretch", "start", "started", "starting", "starttime", "end", "ended", "endtime",
    "finish", "finished", "complete", "completed", "completion", "wait", "waiting", "waittime",
    "state", "status", "exit", "exitcode", "exitstatus", "success", "failed", "killed", "timeout",
    "cancel", "cancelled", "canceled", "used", "usage", "consumed", "actual", "peak", "rss",
    "maxrss", "vmem", "maxvmem", "cputime", "cput", "totalcpu", "utime", "stime", "efficiency",
    "utilization", "utilisation", "energy", "joules", "kwh", "charge", "charged", "cost",
    "nodelist", "hosts", "allocated", NULL};

/* With one of these, as in `requested_duration` or `previous_state`, a name is not an outcome's. */
static const char *const foresight_words[] = {
    "req", "request", "requested", "limit", "estimate", "estimated", "expected", "predicted",
    "declared", "previous", "prev", "prior", NULL};

// clang-format on

/* Words end at anything but a letter, and where a capital follows a small letter. */
static bool has_word(const char *name, const char *const *words)
{
    char word[16];
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)name;; at++) {
        if (length > 0 && (!isalpha(*at) || (isupper(*at) && islower(at[-1])))) {
            word[length] = '\0';
            length = 0;
            if (bl_is_one_of(word, words))
                return true;
        }
        if (!*at)
            return false;
        if (isalpha(*at) && length + 1 < sizeof word)
            word[length++] = (char)tolower(*at);
    }
}

static bool names_an_outcome(const char *name)
{
    for (const char *const *word = outcome_words; *word; word++)
        if (bl_column_names_match(name, *word))
            return true;
    return has_word(name, outcome_words) && !has_word(name, foresight_words);
}

/* A plain number, or a duration or a date in seconds; NaN for anything else. */
static double amount_in(const char *text)
{
    bl_error unused;
    double number;
    bl_time duration;
    bl_instant instant;
    if (bl_date_form_of(text) != BL_NOT_A_DATE)
        return bl_parse_date(text, NULL, &instant, &unused)
                   ? bl_seconds(bl_instant_after(instant, 0))
                   : (double)NAN;
    if (!isdigit((unsigned char)text[strspn(text, " .")]))
        return NAN;
    return bl_parse_real(text, &number, &unused)         ? number
           : bl_parse_duration(text, &duration, &unused) ? bl_seconds(duration)
                                                         : (double)NAN;
}

/* The rows' votes on whether a column is some outcome. */
typedef struct poll {
    size_t ayes, noes, unclear;
    double first_aye;
    bool ayes_differ;
} poll;

/* A cell may have been rounded to a whole number, so a small one that is near says little. */
static void vote(poll *self, double cell, double outcome)
{
    double gap = fabs(cell - outcome);
    if (gap > 1) {
        self->noes++;
    } else if (gap > 0.05 * fabs(cell) || cell == 0) {
        self->unclear++;
    } else {
        self->first_aye = self->ayes++ ? self->first_aye : cell;
        self->ayes_differ |= cell != self->first_aye;
    }
}

static bool is_carried(const poll *self)
{
    return self->ayes_differ && self->ayes >= 3 && self->ayes >= 4 * self->noes &&
           10 * self->ayes >= self->unclear;
}

/* Milliseconds, seconds, minutes, hours and days. */
static const double units[] = {0.001, 1, 60, 3600, 86400};

typedef struct polls {
    poll run_time[BL_COUNT(units)], core_time[BL_COUNT(units)], node_time[BL_COUNT(units)];
    poll end[BL_COUNT(units)];
    const bl_job *last;
    double last_cell;
} polls;

static double end_of(const bl_job *job)
{
    return bl_seconds(job->eligible + BL_MAX(job->wait, 0) + job->runtime);
}

/* A column of ends may count from any origin, so its steps from row to row are compared. */
static void count_row(polls *self, const bl_job *job, double cell)
{
    const bl_job *last = self->last;
    double seconds = bl_seconds(job->runtime);
    for (size_t u = 0; u < BL_COUNT(units); u++) {
        vote(&self->run_time[u], cell, seconds / units[u]);
        vote(&self->core_time[u], cell, seconds * job->cores / units[u]);
        vote(&self->node_time[u], cell, seconds * job->nodes / units[u]);
        if (last && units[u] <= 1 && llabs(job->runtime - last->runtime) > 2 * BL_SECOND)
            vote(&self->end[u], (cell - self->last_cell) * units[u], end_of(job) - end_of(last));
    }
    self->last = job;
    self->last_cell = cell;
}

static const char *judge_values(const bl_workload *log, bl_name column)
{
    polls all = {0};
    for (size_t i = 0; i < log->jobs.count; i++) {
        const bl_job *job = &log->jobs.items[i];
        double cell = amount_in(bl_extras_text(&log->extras, job->id, column));
        if (!isnan(cell) && !(job->flags & BL_JOB_NEVER_RAN))
            count_row(&all, job, cell);
    }
    for (size_t u = 0; u < BL_COUNT(units); u++) {
        if (is_carried(&all.run_time[u]))
            return "its values are the jobs' run times";
        if (is_carried(&all.core_time[u]) || is_carried(&all.node_time[u]))
            return "its values are the jobs' run times multiplied by their sizes";
        if (is_carried(&all.end[u]))
            return "its values are the jobs' ends";
    }
    return NULL;
}

const char *bl_column_hindsight(const bl_workload *log, bl_name column)
{
    if (column == log->extras.cancel || column == log->extras.billing ||
        column == log->extras.energy)
        return "it is read as an outcome";
    if (names_an_outcome(bl_names_text(&log->extras.columns, column)))
        return "its name is that of an outcome; rename it if it was known at submission";
    return judge_values(log, column);
}
