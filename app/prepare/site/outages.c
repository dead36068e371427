#include "app/prepare/site/outages.h"

#include <string.h>

#include "app/prepare/site/site_files.h"
#include "app/scenario/moment.h"
#include "app/scenario/window.h"
#include "base/catalog.h"
#include "base/csv.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"

typedef struct reader {
    bl_machine *machine;
    const bl_outage_clock *clock;
    const char *path;
    bl_notes *notes;
    bl_csv *csv;
    bool warned_of_positions, warned_of_no_nodes;

    /* The columns. */
    size_t start, end, duration, stretch, nodes, hosts, account, queue, announced, running;

    /* The current row. */
    bl_time from, until;
    bl_onset onset;
    bl_node_spans spans;
} reader;

static bool read_moment(reader *self, size_t column, bl_time *time, bl_error *error)
{
    const char *text = bl_csv_text(self->csv, column);
    double number;
    if (bl_csv_real(self->csv, column, &number, error) && number != 0) {
        bl_error_set(error,
                     "%.60s could be a spreadsheet's date, a Unix time or seconds; write a date "
                     "such as 2025-03-01 12:00, or a time with its unit such as 10d",
                     text);
        return bl_csv_blame(self->csv, column, error);
    }
    bl_moment moment;
    if (!bl_parse_moment(text, &moment, error))
        return bl_csv_blame(self->csv, column, error);
    const bl_outage_clock *clock = self->clock;
    *time = moment.is_date ? bl_zone_instant(clock->zone, moment.time).earlier + clock->unix_origin
                           : moment.time + clock->first_logged;
    return true;
}

static bool read_times(reader *self, bl_error *error)
{
    bool has_end = *bl_csv_text(self->csv, self->end);
    bl_time start, end;
    if (has_end == (*bl_csv_text(self->csv, self->duration) != '\0')) {
        bl_error_set(error, "give either an end or a duration");
        return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
    }
    if (!read_moment(self, self->start, &start, error) ||
        !(has_end ? read_moment(self, self->end, &end, error)
                  : bl_csv_duration(self->csv, self->duration, &end, error)))
        return false;
    bl_time length = has_end ? end - start : end;
    if (length <= 0) {
        bl_error_set(error, "the outage must end after it starts");
        return bl_csv_blame(self->csv, has_end ? self->end : self->duration, error);
    }
    self->from = start;
    self->until = start + length;
    return true;
}

/* An empty cell leaves the value as it is. */
static bool read_setting(const reader *self, size_t column, const bl_param *param, void *value,
                         bl_error *error)
{
    const char *text = bl_csv_text(self->csv, column);
    return !*text || bl_param_set(param, value, text, error) ||
           bl_csv_blame(self->csv, column, error);
}

/* Gives the row the length that takes its end to where the arrivals around it go. */
static bool read_stretch(reader *self, bl_error *error)
{
    const bl_param flag = {.name = "stretch", .type = BL_PARAM_FLAG};
    bool stretches = false;
    if (!read_setting(self, self->stretch, &flag, &stretches, error))
        return false;
    if (stretches) {
        self->until +=
            bl_outage_shift(self->clock, self->until) - bl_outage_shift(self->clock, self->from);
        self->until = BL_MAX(self->until, self->from + 1);
    }
    return true;
}

static bool read_onset(reader *self, bl_error *error)
{
    const bl_param flag = {.name = "announced", .type = BL_PARAM_FLAG},
                   fate = {.name = "running",
                           .type = BL_PARAM_CHOICE,
                           .choices = BL_CHOICES("finish", "requeue")};
    bool is_announced = true;
    int requeues = 0;
    if (!read_setting(self, self->announced, &flag, &is_announced, error) ||
        !read_setting(self, self->running, &fate, &requeues, error))
        return false;
    self->onset = is_announced ? BL_ANNOUNCED : requeues ? BL_CRASH : BL_DRAIN;
    if (is_announced && requeues)
        bl_error_set(error, "no job is in the way of an announced outage; for one that requeues "
                            "jobs, put no in the column announced");
    else if (!is_announced &&
             (*bl_csv_text(self->csv, self->account) || *bl_csv_text(self->csv, self->queue)))
        bl_error_set(error, "a reservation for an account or a queue is always announced");
    else
        return true;
    return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
}

/* gn[1-2] under `nodes` is the second and third of the group gn, whatever they are called. */
static bool read_positions(reader *self, const char *text, bl_error *error)
{
    bool is_doubtful = bl_looks_like_hosts(self->machine, text);
    if (!bl_nodes_by_position(self->machine, text, &self->spans, error)) {
        if (is_doubtful)
            bl_error_append(error, "; host names go in a column called hosts");
        return bl_csv_blame(self->csv, self->nodes, error);
    }
    if (self->spans.count == 0 && strchr(text, '%') && !self->warned_of_no_nodes) {
        self->warned_of_no_nodes = true;
        return bl_note(self->notes, error, "%s:%zu: %.60s rounds to no %s, so it changes nothing.",
                       self->path, bl_csv_line(self->csv), text,
                       bl_machine_is_pool(self->machine) ? "processor" : "node of any group");
    }
    if (!is_doubtful || self->warned_of_positions || !strchr(text, '['))
        return true;
    self->warned_of_positions = true;
    return bl_note(
        self->notes, error,
        "%s:%zu: %.60s under nodes is read as positions in the group, counted from 0. If "
        "these are host names, call the column hosts.",
        self->path, bl_csv_line(self->csv), text);
}

static bool read_nodes(reader *self, bl_error *error)
{
    const char *nodes = bl_csv_text(self->csv, self->nodes),
               *hosts = bl_csv_text(self->csv, self->hosts);
    self->spans.count = 0;
    if (!*nodes == !*hosts) {
        bl_error_set(error, "give either nodes, such as all, or hosts");
        return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
    }
    return *nodes ? read_positions(self, nodes, error)
                  : bl_nodes_by_host(self->machine, hosts, &self->spans, NULL, error) ||
                        bl_csv_blame(self->csv, self->hosts, error);
}

static bool add_row(const reader *self, bl_error *error)
{
    bl_outage outage = {.start = self->from,
                        .end = self->until,
                        .account = (char *)bl_csv_text(self->csv, self->account),
                        .queue = (char *)bl_csv_text(self->csv, self->queue),
                        .onset = self->onset};
    if ((*outage.account || *outage.queue) && bl_machine_is_pool(self->machine))
        return bl_fail(error,
                       "a reservation for an account or a queue needs nodes; give --machine");
    return bl_add_outages(self->machine, outage, &self->spans, self->clock, error);
}

static bool read_row(reader *self, bl_error *error)
{
    return read_times(self, error) && read_stretch(self, error) && read_onset(self, error) &&
           read_nodes(self, error) &&
           (add_row(self, error) || bl_csv_blame(self->csv, BL_CSV_ABSENT, error));
}

/* A column of the user's own is passed over with a note. One that is nearly one of ours is refused,
 * as a misspelt `account` would turn a reservation into an outage. */
static bool find_columns(reader *self, bl_error *error)
{
    size_t ignored;

    const struct {
        const char *name;
        size_t *column;
        bool is_optional; /* so that a row without it would still be read */
    } columns[] = {
        {"start", &self->start, false},       {"end", &self->end, false},
        {"duration", &self->duration, false}, {"nodes", &self->nodes, false},
        {"hosts", &self->hosts, false},       {"account", &self->account, true},
        {"queue", &self->queue, true},        {"announced", &self->announced, true},
        {"running", &self->running, true},    {"stretch", &self->stretch, true},
        {"reason", &ignored, false},
    };

    for (size_t c = 0; c < bl_csv_column_count(self->csv); c++) {
        bl_suggestion suggestion = {.unknown = bl_csv_column_name(self->csv, c)};
        bool known = !*suggestion.unknown;
        for (size_t i = 0; i < BL_COUNT(columns); i++) {
            *columns[i].column = bl_csv_column(self->csv, columns[i].name);
            known |= *columns[i].column == c;
            if (*columns[i].column == BL_CSV_ABSENT && columns[i].is_optional)
                bl_suggestion_offer(&suggestion, columns[i].name);
        }
        if (!known && bl_suggestion_is_close(&suggestion)) {
            bl_error_set(error, "unknown column '%.60s'; did you mean '%s'? If not, rename it",
                         suggestion.unknown, suggestion.nearest);
            return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
        }
        if (!known && !bl_note(self->notes, error, "%s: the column '%.60s' is not used.",
                               self->path, suggestion.unknown))
            return false;
    }
    return true;
}

bool bl_read_outages(bl_machine *machine, const char *path, const bl_outage_clock *clock,
                     bl_notes *notes, bl_error *error)
{
    reader self = {.machine = machine, .clock = clock, .path = path, .notes = notes};
    self.csv = bl_csv_open_file(path, BL_CHOICES("start"), error);
    bool found = false, ok = self.csv && find_columns(&self, error);
    while (ok && (ok = bl_csv_next(self.csv, &found, error)) && found)
        ok = read_row(&self, error);
    bl_csv_close(self.csv);
    free(self.spans.items);
    return ok;
}

static bl_outage_clock clock_of(const bl_job_set *jobs, const bl_zone *zone)
{
    const bl_workload *log = jobs->log;
    bl_time first = jobs->count ? jobs->items[0].submit : 0, last = first;
    for (size_t i = 0; i < jobs->count; i++)
        last = BL_MAX(last, jobs->items[i].eligible);
    return (bl_outage_clock){
        .first_submit = first,
        .last_submit = first + (bl_time)((double)(last - first) / jobs->arrival_scale),
        .first_logged = log->jobs.count ? log->jobs.items[0].eligible : 0,
        .unix_origin = -log->epoch * BL_SECOND,
        .zone = zone,
        .arrival_scale = jobs->arrival_scale,
    };
}

static bool list_paths(bl_outage_paths *paths, const bl_site *site, const bl_scenario *scenario,
                       bl_error *error)
{
    const char *path;
    bool ok = true;
    for (size_t i = 0; ok && (path = bl_site_file_for(&site->files, "outages", i)); i++)
        ok = bl_vec_push(paths, path, error);
    for (size_t i = 0; ok && (path = bl_scenario_value(scenario, "outages", i)); i++)
        ok = bl_vec_push(paths, path, error);
    return ok;
}

static bool read_all(bl_site *site, const bl_scenario *scenario, const bl_job_set *jobs,
                     bl_notes *notes, bl_error *error)
{
    bl_outage_paths paths = {0};
    bool ok = list_paths(&paths, site, scenario, error);
    if (!paths.items)
        return ok;
    bl_zone *zone =
        ok ? bl_open_log_zone(jobs->log, bl_scenario_value(scenario, "timezone", 0), error) : NULL;
    bl_outage_clock clock = clock_of(jobs, zone);
    ok = zone != NULL;
    for (const bl_site_scheduler *const *each = bl_site_schedulers; ok && *each; each++)
        ok = !(*each)->read_outages ||
             (*each)->read_outages(&paths, &site->machine, &clock, notes, error);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = bl_read_outages(&site->machine, paths.items[i], &clock, notes, error);
    bl_zone_close(zone);
    free((void *)paths.items);
    return ok;
}

static bool has_reservation(const bl_machine *machine, const char *name)
{
    for (size_t i = 0; i < machine->outages.count; i++)
        if (machine->outages.items[i].name && strcmp(machine->outages.items[i].name, name) == 0)
            return true;
    return false;
}

static bool note_missing_reservations(const bl_machine *machine, const bl_job_set *jobs,
                                      bl_notes *notes, bl_error *error)
{
    const bl_job_names *names = &jobs->log->names;
    size_t count = bl_names_count(&names->wishes.texts), homeless = 0;
    size_t *uses = bl_alloc(count, sizeof *uses, error);
    if (!uses)
        return false;
    for (size_t i = 0; count > 1 && i < jobs->count; i++)
        uses[bl_job_wishes(names, &jobs->items[i])->reservation]++;
    bl_examples missing = {0};
    for (bl_name name = 1; name < count; name++) {
        const char *text = bl_names_text(&names->wishes.texts, name);
        if (uses[name] && !has_reservation(machine, text)) {
            homeless += uses[name];
            bl_examples_add(&missing, text);
        }
    }
    free(uses);
    return !homeless ||
           bl_note(notes, error,
                   "No file gives the nodes and times of the reservation named by %s (%s), so "
                   "such jobs queue with the rest; give its export as --outages.",
                   bl_human_tally((double)homeless, "job").text, missing.text);
}

bool bl_give_outages(bl_site *site, const bl_scenario *scenario, const bl_job_set *jobs,
                     bl_notes *notes, bl_error *error)
{
    return read_all(site, scenario, jobs, notes, error) &&
           (!site->scheduler || note_missing_reservations(&site->machine, jobs, notes, error));
}
