#include "app/prepare/outages.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/scenario/moment.h"
#include "base/catalog.h"
#include "base/csv.h"
#include "base/suggest.h"
#include "base/units.h"

#define OUTAGES_MAX 100000

typedef struct reader {
    bl_machine *machine;
    const bl_outage_clock *clock;
    bl_csv *csv;
    size_t start, end, duration, nodes, account, queue; /* columns */
    bl_time from, until;                                /* of the current row */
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
    *time = moment.time + (moment.is_date ? self->clock->date_origin : self->clock->first_logged);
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
    const bl_outage_clock *clock = self->clock;
    double shift = bl_seconds(start - clock->first_submit) * (clock->arrival_scale - 1);
    self->from = start + llround(shift) * BL_SECOND;
    self->until = self->from + length;
    return true;
}

static bool copy_cell(const reader *self, size_t column, char **copy, bl_error *error)
{
    const char *text = bl_csv_text(self->csv, column);
    if (!*text)
        return true;
    if (bl_machine_is_pool(self->machine))
        return bl_fail(error,
                       "a reservation for an account or a queue needs nodes; give --machine");
    *copy = bl_strdup(text, error);
    return *copy != NULL;
}

static bool add_outage(reader *self, int64_t first, int64_t count, bl_error *error)
{
    bl_machine *machine = self->machine;
    if (machine->outages.count == OUTAGES_MAX)
        return bl_fail(error, "there are too many outages; the limit is %d", OUTAGES_MAX);
    bl_outage outage = {self->from, self->until, (int32_t)first, (int32_t)count, NULL, NULL};
    if (!bl_vec_push(&machine->outages, outage, error))
        return false;
    bl_outage *added = &machine->outages.items[machine->outages.count - 1];
    return copy_cell(self, self->account, &added->account, error) &&
           copy_cell(self, self->queue, &added->queue, error);
}

/* Positions low .. high count through all the groups of that name. */
static bool add_span(reader *self, const char *name, int64_t low, int64_t high, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    int64_t passed = 0;
    bool known = false;
    for (size_t g = 0; g < self->machine->groups.count; g++) {
        const bl_node_group *group = &self->machine->groups.items[g];
        bl_suggestion_offer(&suggestion, group->name);
        if (strcasecmp(group->name, name) != 0)
            continue;
        int64_t from = BL_MAX(low - passed, 0), to = BL_MIN(high - passed, group->count - 1);
        if (from <= to && !add_outage(self, group->first + from, to - from + 1, error))
            return false;
        passed += group->count;
        known = true;
    }
    if (!known)
        return bl_fail_unknown(&suggestion, "group of nodes", error);
    return high < passed || high == INT64_MAX ||
           bl_fail(error, "%.60s has %s, counted from 0", name,
                   bl_human_tally((double)passed, "node").text);
}

static bool add_range(reader *self, const char *name, char *range, bl_error *error)
{
    int64_t low, high;
    const char *first = strsep(&range, "-");
    if (!bl_parse_integer(first, &low, error) ||
        !bl_parse_integer(range ? range : first, &high, error) || high < low || high > BL_NODES_MAX)
        return bl_fail(error, "write the nodes' numbers as in %.60s[0-3,8]", name);
    return add_span(self, name, low, high, error);
}

/* `group` or `group[0-3,8]`; the text is cut up. */
static bool add_group(reader *self, char *text, bl_error *error)
{
    const char *name = strsep(&text, "[");
    if (!text)
        return add_span(self, name, 0, INT64_MAX, error);
    char *ranges = strsep(&text, "]");
    if (!text || *text)
        return bl_fail(error, "name one group a row, as in %.60s[0-3,8]", name);
    while (ranges)
        if (!add_range(self, name, strsep(&ranges, ","), error))
            return false;
    return true;
}

static bool add_nodes(reader *self, const char *text, bl_error *error)
{
    bool is_pool = bl_machine_is_pool(self->machine);
    int64_t all = is_pool ? self->machine->cores : self->machine->nodes, count = all;
    if (strcasecmp(text, "all") == 0 || bl_parse_integer(text, &count, error))
        return count >= 1 && count <= all
                   ? add_outage(self, 0, count, error)
                   : bl_fail(error, "%.60s is out of range; the machine has %s", text,
                             bl_human_tally((double)all, is_pool ? "processor" : "node").text);
    if (is_pool)
        return bl_fail(
            error, "a pool has no nodes called '%.60s'; give all or a number of processors", text);
    char *copy = bl_strdup(text, error);
    bool ok = copy && add_group(self, copy, error);
    free(copy);
    return ok;
}

/* A misspelt `account` would otherwise turn a reservation into an outage. */
static bool find_columns(reader *self, bl_error *error)
{
    size_t ignored;

    const struct {
        const char *name;
        size_t *column;
    } columns[] = {
        {"start", &self->start}, {"end", &self->end},         {"duration", &self->duration},
        {"nodes", &self->nodes}, {"account", &self->account}, {"queue", &self->queue},
        {"reason", &ignored},
    };

    for (size_t c = 0; c < bl_csv_column_count(self->csv); c++) {
        bl_suggestion suggestion = {.unknown = bl_csv_column_name(self->csv, c)};
        bool known = !*suggestion.unknown;
        for (size_t i = 0; i < BL_COUNT(columns); i++) {
            *columns[i].column = bl_csv_column(self->csv, columns[i].name);
            known |= *columns[i].column == c;
            bl_suggestion_offer(&suggestion, columns[i].name);
        }
        if (!known) {
            bl_suggestion_explain(&suggestion, "column", error);
            bl_error_append(error, "; free text goes in the column reason");
            return bl_csv_blame(self->csv, BL_CSV_ABSENT, error);
        }
    }
    return true;
}

bl_outage_clock bl_outage_clock_of(const bl_job_set *jobs)
{
    const bl_workload *log = jobs->log;
    return (bl_outage_clock){
        .first_submit = jobs->count ? jobs->items[0].submit : 0,
        .first_logged = log->jobs.count ? log->jobs.items[0].eligible : 0,
        .date_origin = -(log->epoch + log->utc_offset) * BL_SECOND,
        .arrival_scale = jobs->arrival_scale,
    };
}

bool bl_read_outages(bl_machine *machine, const char *path, const bl_outage_clock *clock,
                     bl_error *error)
{
    reader self = {.machine = machine, .clock = clock};
    self.csv = bl_csv_open_file(path, BL_CHOICES("start", "nodes"), error);
    bool found = false, ok = self.csv && find_columns(&self, error);
    while (ok && (ok = bl_csv_next(self.csv, &found, error)) && found)
        ok = read_times(&self, error) &&
             (add_nodes(&self, bl_csv_text(self.csv, self.nodes), error) ||
              bl_csv_blame(self.csv, self.nodes, error));
    bl_csv_close(self.csv);
    return ok;
}
