#include "workloads/machine/slurm/outages.h"

#include <string.h>

#include "base/catalog.h"
#include "base/csv.h"
#include "base/date.h"
#include "workloads/machine/slurm/shown.h"

#define ROWS_MAX 1000000
/* A spreadsheet's serial dates are smaller numbers than this, and Unix times larger. */
#define EARLIEST (1000000 * BL_SECOND)

typedef struct reading {
    bl_slurm_outages *outages;
    bl_slurm_file_kind kind;
    const bl_zone *zone;

    /* One of these has the record being read. */
    const bl_slurm_line *line;
    bl_csv *csv;
} reading;

/* scontrol and sacctmgr have names of their own for a field. It is "" if it is absent. */
static const char *field(const reading *self, const char *key, const char *column)
{
    const char *text = self->csv ? bl_csv_text(self->csv, bl_csv_column(self->csv, column))
                                 : bl_slurm_line_value(self->line, key);
    return text ? text : "";
}

static bool keep(const reading *self, const char *text, bl_name *name, bl_error *error)
{
    return !*text || bl_names_intern(&self->outages->texts, text, strlen(text), name, error);
}

static bool read_times(const reading *self, bl_slurm_outage *outage, bl_error *error)
{
    const char *end = field(self, "EndTime", "TimeEnd");
    bl_instant from, until = {BL_NEVER, BL_NEVER};
    if (!bl_parse_date(field(self, "StartTime", "TimeStart"), self->zone, &from, error))
        return bl_fail_in(error, "the start");
    if (!bl_slurm_list_has("Unknown,None", end) && !bl_parse_date(end, self->zone, &until, error))
        return bl_fail_in(error, "the end");
    if (from.earlier < EARLIEST)
        return bl_fail(error, "a time is in 1970; if a spreadsheet has saved its dates as numbers, "
                              "give the file as Slurm wrote it");
    outage->start = from.earlier;
    outage->end = bl_instant_after(until, outage->start);
    return true;
}

static bool read_reservation(const reading *self, bl_slurm_outage *outage, bl_error *error)
{
    const char *tres = field(self, "TRES", "TRES");
    const char *licenses = field(self, "Licenses", "Licenses");
    if (strncmp(tres, "cpu=", strlen("cpu=")) == 0)
        outage->cpus = strtoll(strchr(tres, '=') + 1, NULL, 10);
    outage->is_of_cores = *field(self, "CoreIDs", "CoreIDs");
    return (*field(self, "ReservationName", "Name") || bl_fail(error, "the name is missing")) &&
           keep(self, field(self, "ReservationName", "Name"), &outage->name, error) &&
           keep(self, field(self, "Flags", "Flags"), &outage->flags, error) &&
           keep(self, field(self, "Accounts", "Accounts"), &outage->accounts, error) &&
           keep(self, field(self, "Users", "Users"), &outage->users, error) &&
           keep(self, field(self, "Groups", "Groups"), &outage->groups, error) &&
           keep(self, strstr(tres, "license/") ? tres : licenses, &outage->licenses, error);
}

/* An event with no node records a change in the cluster's size. */
static bool read_record(const reading *self, const char *place, bl_error *error)
{
    bl_slurm_outage outage = {.source = self->kind};
    const char *hosts = field(self, "Nodes", "NodeName");
    bool is_event = self->kind == BL_SLURM_EVENTS;
    if (is_event && !*hosts)
        return true;
    if (self->outages->all.count == ROWS_MAX)
        return bl_fail(error, "there are too many reservations and events; the limit is %d",
                       ROWS_MAX);
    return read_times(self, &outage, error) && keep(self, place, &outage.place, error) &&
           keep(self, hosts, &outage.hosts, error) &&
           (is_event ? keep(self, field(self, "State", "State"), &outage.state, error) &&
                           keep(self, field(self, "Reason", "Reason"), &outage.reason, error)
                     : read_reservation(self, &outage, error)) &&
           bl_vec_push(&self->outages->all, outage, error);
}

static bool read_shown_record(void *context, const bl_slurm_line *line, bl_error *error)
{
    reading *self = context;
    self->line = line;
    return (bl_slurm_line_value(line, "NodeCnt") ||
            bl_fail(error, "the record is cut short; export the reservations again")) &&
           read_record(self, line->place, error);
}

static bool read_shown(reading *self, const char *path, bl_error *error)
{
    bl_slurm_lines lines = {0};
    bool ok = bl_slurm_shown_read(&lines, path, error) &&
              bl_slurm_lines_each(&lines, "ReservationName", read_shown_record, self, error);
    bl_slurm_lines_free(&lines);
    return ok;
}

/* sacctmgr does not quote a bar in an event's reason. That harms only the columns after it. */
static bool next_row(const reading *self, bool *found, bl_error *error)
{
    if (bl_csv_next(self->csv, found, error))
        return true;
    bool is_usable = bl_csv_can_go_on(self->csv) && *field(self, "", "Reason");
    for (const char *const *name = BL_CHOICES("NodeName", "TimeStart", "TimeEnd", "State"); *name;
         name++)
        is_usable &= bl_csv_column(self->csv, *name) < bl_csv_column(self->csv, "Reason");
    return *found = is_usable;
}

static bool read_table(reading *self, const char *path, bl_error *error)
{
    const char *const *of_events = BL_CHOICES("NodeName", "TimeStart", "TimeEnd", "State"),
                      *const *of_reservations = BL_CHOICES("Name", "TimeStart", "TimeEnd");
    self->csv =
        bl_csv_open_file(path, self->kind == BL_SLURM_EVENTS ? of_events : of_reservations, error);
    if (!self->csv) {
        if (!bl_error_is_memory(error))
            bl_error_append(error, "; export it with sacctmgr -P");
        return false;
    }
    bool ok = true, found;
    while (ok && (ok = next_row(self, &found, error)) && found) {
        char *place = bl_format(error, "%s:%zu", path, bl_csv_line(self->csv));
        ok = place && (read_record(self, place, error) || bl_fail_in(error, "%s", place));
        free(place);
    }
    bl_csv_close(self->csv);
    return ok;
}

bool bl_slurm_outages_read(bl_slurm_outages *outages, const char *path, bl_slurm_file_kind kind,
                           const bl_zone *zone, bl_error *error)
{
    reading self = {.outages = outages, .kind = kind, .zone = zone};
    outages->has_history |= kind == BL_SLURM_RESERVATIONS;
    return kind == BL_SLURM_SHOWN_RESERVATIONS ? read_shown(&self, path, error)
                                               : read_table(&self, path, error);
}

void bl_slurm_outages_free(bl_slurm_outages *outages)
{
    free(outages->all.items);
    bl_names_free(&outages->texts);
    *outages = (bl_slurm_outages){0};
}
