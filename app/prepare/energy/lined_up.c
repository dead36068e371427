#include "app/prepare/energy/lined_up.h"

#include <math.h>
#include <string.h>

#include "app/prepare/energy/series_file.h"
#include "app/scenario/window.h"
#include "base/date.h"
#include "base/divide.h"
#include "base/units.h"

#define WEEKS_IN_YEAR (365.2425 / 7)
#define FIRST_MONDAY (4 * BL_DAY) /* of Unix time */

/* A log whose first job would be before this Unix time, in 1980, has no dates. */
#define EARLIEST_DATE (3652 * BL_DAY)

/* A step is a gap if it is longer than a day, and so many times the file's mean step. */
#define STEPS_IN_GAP 20

typedef struct fitting {
    bl_series_request request;
    bl_series_option option;
    const bl_job_set *jobs;
    bl_zone *site_zone, *own_zone; /* the second is NULL unless the option names one */
    bl_series_file file;
    bl_time origin;       /* the Unix time of the log's time 0 */
    bl_time first_logged; /* by which a series is lined up, whichever window is replayed */
    bl_time first, last;  /* arrivals of the replayed jobs */
    bl_time from, until;  /* what the file covers, on its own clock */
    bl_time shift;        /* from that clock to the log's */
} fitting;

static bool has_dates(const fitting *self)
{
    return self->origin + self->first_logged >= EARLIEST_DATE;
}

static void survey_jobs(fitting *self)
{
    const bl_job_set *jobs = self->jobs;
    self->origin = jobs->log->epoch * BL_SECOND;
    self->first_logged = self->first = BL_NEVER;
    for (size_t i = 0; i < jobs->log->jobs.count; i++)
        self->first_logged = BL_MIN(self->first_logged, jobs->log->jobs.items[i].submit);
    for (size_t i = 0; i < jobs->count; i++) {
        self->first = BL_MIN(self->first, jobs->items[i].submit);
        self->last = BL_MAX(self->last, jobs->items[i].eligible);
    }
    self->first = BL_MAX(self->first, jobs->begin);
    self->first_logged = BL_MIN(self->first_logged, self->first);
}

static bool open_zones(fitting *self, bl_error *error)
{
    const char *own = self->option.timezone;
    return (self->site_zone = bl_open_log_zone(self->jobs->log, self->request.timezone, error)) &&
           (!own || (self->own_zone = bl_zone_open(own, error)));
}

static const bl_zone *zone_of_file(const fitting *self)
{
    return self->own_zone ? self->own_zone : self->site_zone;
}

/* The last row lasts as long as the one before it. */
static bool find_extent(fitting *self, bl_error *error)
{
    bl_series_file *file = &self->file;
    bl_series *series = &file->series;
    series->period =
        !self->option.repeat && file->clock == BL_IN_TIME_OF_DAY ? BL_DAY : self->option.repeat;
    self->from = series->steps.items[0].time;
    self->until = file->last_row + file->last_step;
    while (series->period &&
           series->steps.items[series->steps.count - 1].time >= self->from + series->period)
        series->steps.count--;
    bool is_short = series->period && file->clock == BL_IN_UNIX_TIME &&
                    self->from + series->period > self->until + BL_DAY;
    return !is_short ||
           bl_fail(error, "%s covers %s, which is less than repeat; shorten that",
                   self->option.path, bl_human_duration(bl_seconds(self->until - self->from)).text);
}

static int64_t weeks_in(bl_time time)
{
    return bl_divide_down(time, BL_WEEK);
}

/* Both are in weeks. */
static int64_t whole_years_near(double weeks)
{
    return llround(round(weeks / WEEKS_IN_YEAR) * WEEKS_IN_YEAR);
}

/* Adds whole weeks to `shift`: as near as may be to whole years, so that the season stays too, and
 * such that the series has begun by the log's first job and lasts as long as it can. */
static bl_time by_weeks(const fitting *self, bl_time shift)
{
    const bl_jobs *logged = &self->jobs->log->jobs;
    bl_time last = BL_MAX(self->last, logged->items[logged->count - 1].eligible);
    int64_t most = weeks_in(self->first_logged - (self->from + shift)),
            fewest = weeks_in(last - (self->until + shift)) + 1;
    if (has_dates(self) && self->file.series.period)
        return shift + whole_years_near((double)most) * BL_WEEK;
    if (!has_dates(self) || fewest >= most)
        return shift + most * BL_WEEK;
    int64_t weeks = whole_years_near((double)(fewest + most) / 2);
    return shift + BL_MIN(BL_MAX(weeks, fewest), most) * BL_WEEK;
}

static bool find_shift(fitting *self, bl_error *error)
{
    const bl_series_option *option = &self->option;
    bl_series_clock clock = self->file.clock;
    bl_time ahead = bl_zone_offset(zone_of_file(self), self->origin + self->first) * BL_SECOND;
    self->shift = clock == BL_IN_LOG_TIME    ? 0
                  : clock == BL_IN_UNIX_TIME ? -self->origin
                                             : -self->origin - ahead;
    if (clock != BL_IN_UNIX_TIME && (option->start || option->alignment == BL_ALIGN_WEEK))
        return bl_fail(error, "%s has no dates, so it can only take align=start", option->path);
    bl_instant start;
    if (option->start && !bl_parse_date(option->start, zone_of_file(self), &start, error))
        return bl_fail_in(error, "start");
    if (option->start)
        self->shift = self->first_logged - start.earlier;
    else if (option->alignment == BL_ALIGN_START)
        self->shift = self->first_logged - self->from;
    else if (option->alignment == BL_ALIGN_WEEK)
        self->shift = by_weeks(self, has_dates(self) ? self->shift : -FIRST_MONDAY);
    return true;
}

/* To the minute. */
static bl_label date_of(const bl_zone *zone, bl_time unix_time)
{
    bl_label clock = bl_clock_label(unix_time / BL_SECOND + bl_zone_offset(zone, unix_time), ' ');
    return bl_labelf("%.*s", (int)strlen("2025-03-02 09:15"), clock.text);
}

static bl_label seconds_of(bl_time time)
{
    return bl_labelf("second %s", bl_exact_seconds(time).text);
}

static bl_label in_log(const fitting *self, bl_time time)
{
    return has_dates(self) ? date_of(self->site_zone, self->origin + time) : seconds_of(time);
}

static bl_label in_file(const fitting *self, bl_time time)
{
    return self->file.clock == BL_IN_UNIX_TIME ? date_of(self->site_zone, time) : seconds_of(time);
}

static bool is_moved(const fitting *self)
{
    return self->option.start || self->option.alignment != BL_ALIGN_NOT;
}

static bool is_endless(const fitting *self)
{
    /* A plan that ended before the log began is more likely that of another year. */
    return self->file.series.period || self->option.holds_last || self->file.rows == 1 ||
           (self->request.is_plan && self->until + self->shift > self->first_logged);
}

static bool check_cover(const fitting *self, bl_error *error)
{
    bool begins_late = self->from + self->shift > self->first,
         ends_early = !is_endless(self) && self->until + self->shift <= self->last;
    if (self->file.series.period || (!begins_late && !ends_early))
        return true;
    bl_label (*name)(const fitting *, bl_time) = is_moved(self) ? in_log : in_file;
    bl_time shift = is_moved(self) ? self->shift : 0;
    bl_error_set(
        error,
        "%s does not cover the log: it runs%s from %s to %s, and jobs arrive from %s to %s. ",
        self->option.path, is_moved(self) ? ", as moved," : "", name(self, self->from + shift).text,
        name(self, self->until + shift).text, in_log(self, self->first).text,
        in_log(self, self->last).text);
    if (self->file.clock == BL_IN_LOG_TIME && has_dates(self))
        bl_error_append(error,
                        "If its times are a spreadsheet's day numbers, save them as dates. ");
    if (!is_moved(self))
        bl_error_append(error, "Write FILE:%s",
                        self->file.clock == BL_IN_UNIX_TIME
                            ? "align=week to move it by whole weeks, or start=DATE or align=start; "
                            : "align=start to move it to the first job; ");
    bl_error_append(error, "%s repeat=DURATION to repeat it%s, or replay a part that it covers",
                    is_moved(self) ? "Add" : "add",
                    begins_late ? "" : " or hold=yes to keep its last value");
    return false;
}

static bool note_doubts(const fitting *self, bl_notes *notes, bl_error *error)
{
    const bl_series_file *file = &self->file;
    const char *name = self->request.option;
    bool has_gap =
        !self->request.is_plan && file->longest_step > BL_DAY &&
        file->longest_step / STEPS_IN_GAP > (file->last_row - self->from) / (bl_time)file->rows;
    return (!file->repeats ||
            bl_note(notes, error,
                    "The series of --%s repeats a time in %s, first in line %zu; the later value "
                    "is used.",
                    name, bl_human_tally((double)file->repeats, "row").text, file->repeat_line)) &&
           (!has_gap || bl_note(notes, error,
                                "The series of --%s has no row for %s before line %zu, so one "
                                "value holds for all that time.",
                                name, bl_human_duration(bl_seconds(file->longest_step)).text,
                                file->longest_step_line)) &&
           (!is_moved(self) || file->clock != BL_IN_UNIX_TIME ||
            bl_note(notes, error,
                    "The series of --%s was moved: the log's first job, at %s, falls on its %s.%s",
                    name, in_log(self, self->first_logged).text,
                    in_file(self, self->first_logged - self->shift).text,
                    !has_dates(self) && self->option.alignment == BL_ALIGN_WEEK
                        ? " The log has no dates, so its time 0 is taken as the start of a Monday."
                        : ""));
}

/* A search shows no notes of single runs, so this one is made before any. */
static bool note_overhang(const fitting *self, bl_notes *notes, bl_error *error)
{
    bl_time until = self->until + self->shift, last_end = until;
    for (const bl_job *job = self->jobs->items;
         !is_endless(self) && job < self->jobs->items + self->jobs->count; job++)
        last_end = BL_MAX(last_end, job->eligible + bl_job_runtime(job, self->jobs->grace));
    return last_end == until ||
           bl_note(notes, error,
                   "The series of --%s ends %s before the jobs can, and its last value holds from "
                   "then on.",
                   self->request.option, bl_human_duration(bl_seconds(last_end - until)).text);
}

static bool fit_file(fitting *self, bl_notes *notes, bl_error *error)
{
    const char *name = self->request.option, *dash = strrchr(name, '-');
    bl_series_reading reading = {.least = self->request.may_be_negative ? -HUGE_VAL : 0,
                                 .usual_column = dash ? dash + 1 : name};
    if (!open_zones(self, error))
        return false;
    reading.zone = zone_of_file(self);
    if (!bl_read_series_file(&self->file, &self->option, reading, error) ||
        !find_extent(self, error))
        return false;
    if (self->jobs->count == 0)
        return true;
    survey_jobs(self);
    return find_shift(self, error) && check_cover(self, error) && note_doubts(self, notes, error) &&
           note_overhang(self, notes, error);
}

bool bl_line_up(bl_lined_up *result, bl_series_request request, const bl_job_set *jobs,
                bl_notes *notes, bl_error *error)
{
    *result = (bl_lined_up){.until = BL_NEVER};
    if (!request.text)
        return true;
    fitting self = {.request = request, .jobs = jobs};
    bool ok =
        bl_series_option_parse(&self.option, request.text, request.is_plan, error) &&
        (self.option.path ? fit_file(&self, notes, error)
                          : bl_series_append(&self.file.series, 0, self.option.number, error));
    result->series = self.file.series;
    result->is_from_file = self.option.path != NULL;
    result->ahead = self.option.ahead;
    for (size_t i = 0; i < result->series.steps.count; i++)
        result->series.steps.items[i].time += self.shift;
    if (ok && self.option.path && !is_endless(&self))
        result->until = self.until + self.shift;
    bl_zone_close(self.site_zone);
    bl_zone_close(self.own_zone);
    bl_series_option_free(&self.option);
    return ok || bl_fail_in(error, "--%s", request.option);
}
