#include "app/questions/calibrate/outages.h"

#include <glib.h>
#include <string.h>

enum {
    OUTAGES_MAX = 600, /* so that their file stays small; the longest are kept */
    RELEASED_LEAST = 3,
};

static const bl_time SHORTEST = 15 * BL_MINUTE, SHORTEST_IF_BUSY = BL_HOUR;
static const bl_time RESTART =
    10 * BL_MINUTE; /* how long a scheduler may take to fill the machine */

/* Fractions of the machine. Tests and stragglers may use the first during an outage; and if fewer
 * than RELEASED_LEAST jobs start at its end, they must take the second. */
static const double TRICKLE = 0.05, RELEASED_WIDTH = 0.1;

typedef struct reader {
    const bl_site_record *record;
    const bl_survey *survey;
    bl_shortfalls *outages;
} reader;

/* Between two places of `by_start`. The starts between those are a trickle. */
typedef struct lull {
    size_t before, after;
    bl_time start, end;
} lull;

static bl_time time_with_plain_room(const bl_survey *survey, const lull *quiet)
{
    bl_time total = 0;
    for (size_t at = bl_survey_glance(survey, quiet->start),
                end = bl_survey_glance(survey, quiet->end);
         at < end; at++)
        total += survey->glances[at].narrowest_plain ? survey->step : 0;
    return total;
}

/* The one SHORTEST before the lull ends. */
static const bl_glance *glance_before_end(const bl_survey *survey, const lull *quiet)
{
    size_t last = bl_survey_glance(survey, quiet->end - SHORTEST + 1);
    return &survey->glances[last > 0 ? last - 1 : 0];
}

static bool is_empty(const bl_site_record *record, const bl_glance *glance)
{
    return (double)(glance->used - glance->closed) <= TRICKLE * record->cores;
}

/* Whether jobs start at its end that had long been waiting beside the processors that they then
 * took, and for longer than an outage would wrongly keep the trickle waiting. If the machine was
 * still busy, more is needed to tell that from a few holds. */
static bool releases_jobs(const reader *self, const lull *quiet)
{
    const bl_site_record *record = self->record;
    const bl_glance *last = glance_before_end(self->survey, quiet);
    double used = (double)last->used, cores = 0, explained = 0, invented = 0;
    size_t jobs = 0;
    bool are_of_one_user = record->by_start[quiet->after]->job->user != 0;
    for (size_t s = quiet->after;
         s < record->count && record->by_start[s]->start <= quiet->end + RESTART; s++) {
        const bl_past_job *past = record->by_start[s];
        if (past->arrival > quiet->end - SHORTEST)
            continue;
        if (used + cores + past->job->cores > record->cores)
            break;
        jobs++;
        are_of_one_user &= past->job->user == record->by_start[quiet->after]->job->user;
        cores += past->job->cores;
        explained += (double)(quiet->end - BL_MAX(past->arrival, quiet->start));
    }
    for (size_t s = quiet->before + 1; s < quiet->after; s++)
        invented += (double)(quiet->end - record->by_start[s]->start);
    bool are_many = jobs >= RELEASED_LEAST, are_wide = cores >= RELEASED_WIDTH * record->cores;
    return invented <= explained &&
           (is_empty(record, last) ? are_many || are_wide
                                   : are_many && are_wide && !are_of_one_user &&
                                         quiet->end - quiet->start >= SHORTEST_IF_BUSY);
}

/* The latest that the jobs before the lull were due, but for a trickle of them that were due only
 * after it. BL_NEVER if more were. */
static bl_time drained_by(const bl_site_record *record, const lull *quiet)
{
    bl_time latest = quiet->start;
    double crossing = 0;
    for (size_t s = 0; s <= quiet->before && quiet->before != SIZE_MAX; s++) {
        bl_time due = bl_past_job_due(record->by_start[s]);
        if (due <= quiet->end - BL_SECOND) /* files give whole seconds */
            latest = BL_MAX(latest, due);
        else if (record->by_start[s]->end > quiet->start - BL_DAY)
            crossing += record->by_start[s]->job->cores;
    }
    return crossing <= TRICKLE * record->cores ? latest : BL_NEVER;
}

/* Whether jobs that the lull's end released could have run and ended by `then`. Those that waited
 * on may have been held. */
static bool passes_over_jobs(const reader *self, const lull *quiet, bl_time then)
{
    const bl_site_record *record = self->record;
    size_t passed_over = 0;
    for (size_t s = quiet->after;
         s < record->count && record->by_start[s]->start <= quiet->end + SHORTEST_IF_BUSY; s++) {
        const bl_past_job *past = record->by_start[s];
        size_t latest = bl_survey_glance(self->survey, then - past->job->limit);
        passed_over +=
            latest > 0 &&
            bl_survey_time(self->survey, latest - 1) >= BL_MAX(past->arrival, quiet->start) &&
            self->survey->glances[latest - 1].shortest_plain <= past->job->limit &&
            self->survey->glances[latest - 1].used + past->job->cores <= record->cores;
    }
    return passed_over > quiet->after - quiet->before - 1;
}

/* Adds the lull if it is a stoppage, and sets *was_added. */
static bool consider(reader *self, size_t before, size_t after, bool *was_added, bl_error *error)
{
    const bl_site_record *record = self->record;
    lull quiet = {before, after,
                  before == SIZE_MAX ? record->first : record->by_start[before]->start + BL_SECOND,
                  record->by_start[after]->start};
    *was_added = quiet.end - quiet.start >= SHORTEST &&
                 time_with_plain_room(self->survey, &quiet) >= SHORTEST &&
                 releases_jobs(self, &quiet);
    if (!*was_added)
        return true;
    bl_time drained = drained_by(record, &quiet);
    bool is_announced = drained != BL_NEVER && !passes_over_jobs(self, &quiet, drained);
    bl_shortfall outage = {is_announced ? drained : quiet.start, quiet.end, 0, is_announced,
                           is_empty(record, glance_before_end(self->survey, &quiet))};
    return bl_vec_push(self->outages, outage, error);
}

/* A stretch in which only a trickle starts may be one stoppage. If it is not, the gaps within it
 * still may be. */
static bool consider_stretch(reader *self, size_t before, size_t after, bl_error *error)
{
    bool was_added, ok = consider(self, before, after, &was_added, error),
                    is_whole = was_added || before + 1 == after;
    for (size_t s = before + 1; ok && !is_whole && s <= after; s++)
        ok = consider(self, s - 1, s, &was_added, error);
    return ok;
}

static int longer_first(const void *left, const void *right)
{
    const bl_shortfall *a = left, *b = right;
    return a->end - a->start != b->end - b->start ? BL_COMPARE(b->end - b->start, a->end - a->start)
                                                  : BL_COMPARE(a->start, b->start);
}

static int earlier_first(const void *left, const void *right)
{
    return BL_COMPARE(((const bl_shortfall *)left)->start, ((const bl_shortfall *)right)->start);
}

bool bl_find_outages(bl_shortfalls *outages, const bl_site_record *record, const bl_survey *survey,
                     bl_error *error)
{
    reader self = {record, survey, outages};
    int64_t used = 0;
    for (size_t s = 0, e = 0, before = SIZE_MAX; s < record->count; s++) {
        for (; record->by_end[e]->end <= record->by_start[s]->start; e++)
            used -= record->by_end[e]->job->cores;
        used += record->by_start[s]->job->cores;
        if ((double)used <= TRICKLE * record->cores && s + 1 < record->count)
            continue;
        size_t after = s;
        while (after - 1 != before &&
               record->by_start[after - 1]->start >= record->by_start[s]->start - RESTART)
            after--;
        if (!consider_stretch(&self, before, after, error))
            return false;
        before = s;
    }
    bl_sort(outages->items, outages->count, sizeof(bl_shortfall), longer_first);
    outages->count = BL_MIN(outages->count, OUTAGES_MAX);
    bl_sort(outages->items, outages->count, sizeof(bl_shortfall), earlier_first);
    return true;
}

bool bl_add_outage_rule(bl_rulebook *rules, const bl_shortfalls *outages,
                        const bl_site_record *record, bl_error *error)
{
    if (outages->count == 0)
        return true;
    GString *table = g_string_new("start,end,nodes,announced\n");
    double seconds = 0, announced = 0;
    for (const bl_shortfall *each = outages->items; each < outages->items + outages->count;
         each++) {
        g_string_append_printf(table, "%s,%s,all,%s\n", bl_record_moment(record, each->start).text,
                               bl_record_moment(record, each->end).text,
                               each->is_announced ? "yes" : "no");
        seconds += bl_seconds(each->end - each->start);
        announced += each->is_announced;
        rules->was_ever_empty |= each->was_empty;
    }
    return bl_rulebook_add_fact(rules, BL_RULE_OUTAGES, "outages",
                                bl_strdup(BL_OUTAGES_FILE, error),
                                bl_format(error,
                                          "%s, %s in all, next to nothing started although jobs "
                                          "had room. The scheduler plainly saw %s of them coming.",
                                          bl_human_tally((double)outages->count, "time").text,
                                          bl_human_duration(seconds).text,
                                          announced > 0 ? bl_human_count(announced).text : "none"),
                                g_string_free(table, FALSE), error);
}
