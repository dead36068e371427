/* scontrol knows a reservation's present or next time, its nodes and who may use it. sacctmgr knows
 * all its past times, but often nothing else. So the two are joined by the reservation's name. */
#include "app/prepare/slurm/outages.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/slurm/lines.h"
#include "workloads/machine/slurm/outages.h"

/* How long after the last submission a reservation goes on recurring, or a node stays down. */
#define AFTERMATH (30 * BL_DAY)
#define REPEATS_MAX 1000000

/* What is not modelled of some reservations. */
typedef enum gap {
    NO_NODES,
    PART_NODES,
    FLOATS,
    LICENSES,
    UNSEEN_MEMBERS,
    ASSUMED_PAST,
    GAP_COUNT
} gap;

static const char *const gap_notes[GAP_COUNT] = {
    [NO_NODES] =
        "Reservations whose nodes are not given are left out; add NodeNames to sacctmgr's format",
    [PART_NODES] = "Reservations of only some cores of their nodes are left out",
    [FLOATS] = "Reservations with TIME_FLOAT are left out",
    [LICENSES] = "The licences of reservations stay free for all jobs",
    [UNSEEN_MEMBERS] =
        "MAGNETIC draws the jobs of groups and subaccounts only if the log shows them inside",
    [ASSUMED_PAST] =
        "With no history from sacctmgr, reservations are taken to have recurred throughout the log",
};

/* The flags that are modelled, that have a note above, or that only say how nodes were chosen or
 * when the reservation was deleted. Any other is named. */
static const char known_flags[] =
    "MAINT,FLEX,MAGNETIC,HOURLY,DAILY,WEEKDAY,WEEKEND,WEEKLY,TIME_FLOAT,SPEC_NODES,ALL_NODES,"
    "PART_NODES,STATIC,STATIC_ALLOC,FIRST_CORES,PURGE_COMP,USER_DELETE";

/* What is known under one reservation's name. */
typedef struct namesakes {
    const bl_slurm_outage *shown;
    bl_time history_end; /* 0 if sacctmgr has no row of it */
    unsigned gaps;       /* those that it is an example of, as bits */
} namesakes;

typedef struct placing {
    const bl_slurm_outages *read;
    bl_machine *machine;
    const bl_outage_clock *clock;
    bl_time from, until; /* the Unix times between which outages matter */
    namesakes *by_name;
    bl_node_spans spans;
    bl_names unknown_hosts, ignored_flags;
    bl_examples gaps[GAP_COUNT];
    size_t drains;
} placing;

static const char *text_of(const placing *self, bl_name name)
{
    return bl_names_text(&self->read->texts, name);
}

static void mark_gap(placing *self, const bl_slurm_outage *reservation, gap which)
{
    unsigned *marked = &self->by_name[reservation->name].gaps;
    if (!(*marked & 1U << which))
        bl_examples_add(&self->gaps[which], text_of(self, reservation->name));
    *marked |= 1U << which;
}

static bool find_nodes(placing *self, bl_name hosts, bl_error *error)
{
    self->spans.count = 0;
    return bl_nodes_by_host(self->machine, text_of(self, hosts), &self->spans, &self->unknown_hosts,
                            error);
}

static bool matters(const placing *self, bl_time start, bl_time end)
{
    return start < end && end > self->from && start < self->until;
}

static bool add(placing *self, bl_outage outage, bl_time start, bl_time end, bl_error *error)
{
    if (!matters(self, start, end))
        return true;
    outage.start = start + self->clock->unix_origin;
    outage.end = (end == BL_NEVER ? self->until : end) + self->clock->unix_origin;
    return bl_add_outages(self->machine, outage, &self->spans, self->clock, error);
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* A node that is off to save power can still be given to a job. One in the state MAINT is in a
 * reservation, whose own jobs may use it. */
static bool place_event(placing *self, const bl_slurm_outage *event, bool knows_reservations,
                        bl_error *error)
{
    const char *state = text_of(self, event->state);
    bool is_off = starts_with(text_of(self, event->reason), "Powered down") ||
                  starts_with(state, "POW") || starts_with(state, "CLOUD") ||
                  (starts_with(state, "IDLE") && strpbrk(state, "~%#!"));
    if (is_off || (knows_reservations && starts_with(state, "MAINT")) ||
        !matters(self, event->start, event->end))
        return true;
    bl_outage outage = {.onset = starts_with(state, "DOWN") ? BL_CRASH : BL_DRAIN};
    self->drains += starts_with(state, "DRAIN") || starts_with(state, "FAIL");
    return find_nodes(self, event->hosts, error) &&
           add(self, outage, event->start, event->end, error);
}

/* Slurm counts a reservation's CPUs, or in some releases its cores. */
static bool takes_part_of_nodes(const placing *self, const bl_slurm_outage *reservation)
{
    int64_t cores = 0;
    for (size_t i = 0; i < self->spans.count; i++)
        for (int32_t n = 0; n < self->spans.items[i].count; n++) {
            const bl_node_group *group =
                bl_machine_group_of(self->machine, self->spans.items[i].first + n);
            cores += group->each.cores / BL_MAX(group->grain, 1);
        }
    return reservation->cpus > 0 && reservation->cpus < cores;
}

static bl_outage terms_of(placing *self, const bl_slurm_outage *reservation)
{
    const char *flags = text_of(self, reservation->flags);
    bl_outage terms = {
        .name = (char *)text_of(self, reservation->name),
        .is_flexible = bl_slurm_list_has(flags, "FLEX"),
        .is_magnetic = bl_slurm_list_has(flags, "MAGNETIC"),
    };
    if (terms.is_magnetic && (reservation->groups || reservation->accounts || !reservation->users))
        mark_gap(self, reservation, UNSEEN_MEMBERS);
    if (terms.is_magnetic && !reservation->groups) {
        terms.account = (char *)text_of(self, reservation->accounts);
        terms.user = (char *)text_of(self, reservation->users);
    }
    return terms;
}

static bool check_flags(placing *self, const char *flags, bl_error *error)
{
    for (; *(flags += strspn(flags, ", ")); flags += strcspn(flags, ", ")) {
        bl_label flag = bl_labelf("%.*s", (int)strcspn(flags, "=, "), flags);
        if (!bl_slurm_list_has(known_flags, flag.text) &&
            !bl_names_intern(&self->ignored_flags, flag.text, strlen(flag.text), &(bl_name){0},
                             error))
            return false;
    }
    return true;
}

/* 0 if it does not recur. */
static bl_time period_of(const char *flags)
{
    if (bl_slurm_list_has(flags, "HOURLY"))
        return BL_HOUR;
    if (bl_slurm_list_has(flags, "DAILY") || bl_slurm_list_has(flags, "WEEKDAY") ||
        bl_slurm_list_has(flags, "WEEKEND"))
        return BL_DAY;
    return bl_slurm_list_has(flags, "WEEKLY") ? 7 * BL_DAY : 0;
}

static bool recurs_on(const char *flags, bl_time local)
{
    /* 1970 began on a Thursday, two days before a weekend. */
    bool is_weekend = (local / BL_DAY + 5) % 7 < 2;
    return !bl_slurm_list_has(flags, is_weekend ? "WEEKDAY" : "WEEKEND");
}

/* It recurs by the site's clocks. Times up to the end of its history are left to that. */
static bool place_shown(placing *self, const bl_slurm_outage *shown, bl_outage terms,
                        bl_error *error)
{
    const char *flags = text_of(self, shown->flags);
    const bl_zone *zone = self->clock->zone;
    bl_time period = period_of(flags), known_until = self->by_name[shown->name].history_end;
    if (!period || shown->end == BL_NEVER)
        return add(self, terms, BL_MAX(shown->start, known_until), shown->end, error);
    bl_time length = shown->end - shown->start;
    bl_time local = shown->start + bl_zone_offset(zone, shown->start) * BL_SECOND;
    int64_t first = (self->from - shown->end) / period - 2,
            last = (self->until - shown->start) / period + 2;
    if (self->read->has_history)
        first = BL_MAX(first, 0);
    else if (shown->start - period + length > self->from)
        mark_gap(self, shown, ASSUMED_PAST);
    if (last - first > REPEATS_MAX)
        return bl_fail(error, "it recurs too often in so long a log; the limit is %d times",
                       REPEATS_MAX);
    for (int64_t n = first; n <= last; n++) {
        bl_time start = bl_zone_instant(zone, local + n * period).earlier;
        if ((n == 0 || recurs_on(flags, local + n * period)) &&
            !add(self, terms, BL_MAX(start, known_until), start + length, error))
            return false;
    }
    return true;
}

static bool place_reservation(placing *self, const bl_slurm_outage *row, bl_error *error)
{
    const bl_slurm_outage *shown = self->by_name[row->name].shown, *full = shown ? shown : row;
    const char *flags = text_of(self, full->flags);
    bool is_shown = row->source == BL_SLURM_SHOWN_RESERVATIONS;
    if (!matters(self, row->start, row->end) && !(is_shown && period_of(flags)) &&
        !bl_slurm_list_has(flags, "TIME_FLOAT"))
        return true;
    if (full->licenses)
        mark_gap(self, row, LICENSES);
    bl_name hosts = row->hosts ? row->hosts : full->hosts;
    if (hosts && !(find_nodes(self, hosts, error) && check_flags(self, flags, error)))
        return false;
    if (bl_slurm_list_has(flags, "TIME_FLOAT"))
        mark_gap(self, row, FLOATS);
    else if (!hosts && !shown && (row->cpus || !row->licenses))
        mark_gap(self, row, NO_NODES);
    else if (hosts && (shown ? shown->is_of_cores : takes_part_of_nodes(self, row)))
        mark_gap(self, row, PART_NODES);
    else if (hosts)
        return is_shown ? place_shown(self, row, terms_of(self, row), error)
                        : add(self, terms_of(self, full), row->start, row->end, error);
    return true;
}

static bl_examples examples_of(const bl_names *names)
{
    bl_examples examples = {0};
    for (bl_name name = 1; name < bl_names_count(names); name++)
        bl_examples_add(&examples, bl_names_text(names, name));
    return examples;
}

static bool note_gaps(const placing *self, bl_notes *notes, bl_error *error)
{
    for (size_t i = 0; i < GAP_COUNT; i++)
        if (self->gaps[i].count &&
            !bl_note(notes, error, "%s (%s).", gap_notes[i], self->gaps[i].text))
            return false;
    bl_examples flags = examples_of(&self->ignored_flags),
                unknown = examples_of(&self->unknown_hosts);
    if (flags.count &&
        !bl_note(notes, error, "These flags of reservations are ignored: %s.", flags.text))
        return false;
    return !unknown.count ||
           bl_note(notes, error, "Reservations and events name %s that the machine lacks (%s).",
                   bl_human_tally((double)unknown.count, "node").text, unknown.text);
}

/* The time of the order is in no export. */
static bool note_drains(const placing *self, bl_notes *notes, bl_error *error)
{
    return !self->drains ||
           bl_note(notes, error,
                   "The node events have %s. Slurm dates a drain from when its node was empty, so "
                   "until then the replay may plan or start jobs there that Slurm did not.",
                   bl_human_tally((double)self->drains, "drain").text);
}

static bool place_all(placing *self, bl_error *error)
{
    const bl_slurm_outage *all = self->read->all.items;
    bool knows_past_nodes = false;
    for (size_t i = 0; i < self->read->all.count; i++) {
        namesakes *known = &self->by_name[all[i].name];
        if (all[i].source == BL_SLURM_SHOWN_RESERVATIONS)
            known->shown = &all[i];
        if (all[i].source == BL_SLURM_RESERVATIONS) {
            known->history_end = BL_MAX(known->history_end, all[i].end);
            knows_past_nodes |= all[i].hosts != 0;
        }
    }
    for (size_t i = 0; i < self->read->all.count; i++)
        if (!(all[i].source == BL_SLURM_EVENTS ? place_event(self, &all[i], knows_past_nodes, error)
                                               : place_reservation(self, &all[i], error)))
            return bl_fail_in(error, "%s", text_of(self, all[i].place));
    return true;
}

static bool take_own_files(bl_slurm_outages *read, bl_outage_paths *paths, const bl_zone *zone,
                           bl_error *error)
{
    size_t left = 0;
    for (size_t i = 0; i < paths->count; i++) {
        bl_slurm_file_kind kind;
        if (!bl_slurm_file_recognise(paths->items[i], &kind, error))
            return false;
        if (kind != BL_SLURM_SHOWN_RESERVATIONS && kind != BL_SLURM_RESERVATIONS &&
            kind != BL_SLURM_EVENTS)
            paths->items[left++] = paths->items[i];
        else if (!bl_slurm_outages_read(read, paths->items[i], kind, zone, error))
            return false;
    }
    paths->count = left;
    return true;
}

bool bl_slurm_read_outages(bl_outage_paths *paths, bl_machine *machine,
                           const bl_outage_clock *clock, bl_notes *notes, bl_error *error)
{
    bl_slurm_outages read = {0};
    placing self = {
        .read = &read,
        .machine = machine,
        .clock = clock,
        .from = clock->first_submit - clock->unix_origin,
        .until = clock->last_submit + AFTERMATH - clock->unix_origin,
    };
    bool ok = take_own_files(&read, paths, clock->zone, error) &&
              (self.by_name = bl_alloc(bl_names_count(&read.texts), sizeof *self.by_name, error)) &&
              place_all(&self, error) && note_gaps(&self, notes, error) &&
              note_drains(&self, notes, error);
    free(self.by_name);
    free(self.spans.items);
    bl_names_free(&self.unknown_hosts);
    bl_names_free(&self.ignored_flags);
    bl_slurm_outages_free(&read);
    return ok;
}
