#include "app/questions/calibrate/sizes.h"

#include <glib.h>

enum {
    SIZES_MAX = 200, /* so that their file stays small */
    PLAIN_LEAST = 6, /* glances at the ceiling that find a job with plain room */
    STARTS_LEAST = 20,
};

static const bl_time SHORTEST = BL_DAY;

/* A smaller loss is not worth a rule. Use this near to a ceiling counts as at it. */
static const double LOSS_LEAST = 0.03, NEAR = 0.05;

/* Use often stays a little below the size for a day, so a small loss has to last longer. */
static const double LOST_DAYS_LEAST = 0.2;

/* Use must be at the ceiling, with jobs waiting for the rest, for this much of the time. */
static const double PRESSED_LEAST = 0.2;

typedef struct reader {
    const bl_site_record *record;
    const bl_survey *survey;
    int32_t *sizes;  /* by glance */
    int32_t *widest; /* by glance, of the jobs that started since the one before */
    uint32_t *starts;
    size_t found;
} reader;

/* Logs show overlaps of a few seconds, so use counts only if two glances in a row see it. */
static int64_t sustained(const bl_survey *survey, size_t at)
{
    const bl_glance *glances = survey->glances;
    return BL_MIN(glances[at].used, BL_MAX(at > 0 ? glances[at - 1].used : 0,
                                           at + 1 < survey->count ? glances[at + 1].used : 0));
}

/* Every job must fit when it ran, however briefly. */
static int64_t needed(const reader *self, size_t at)
{
    return BL_MAX(sustained(self->survey, at), self->widest[at]);
}

static bool is_ceiling(const reader *self, size_t first, size_t end, int64_t ceiling)
{
    size_t open = 0, pressed = 0, plain = 0, starts = 0;
    for (size_t at = first; at < end; at++) {
        const bl_glance *glance = &self->survey->glances[at];
        int64_t missing = self->sizes[at] - glance->used;
        open += !glance->is_in_outage;
        if ((double)glance->used < (1 - NEAR) * (double)ceiling)
            continue;
        pressed += glance->narrowest_fitting > 0 && glance->narrowest_fitting <= missing;
        plain += glance->narrowest_plain > 0 && glance->narrowest_plain <= missing;
        starts += self->starts[at];
    }
    return (double)pressed >= PRESSED_LEAST * (double)open && plain >= PLAIN_LEAST &&
           starts >= STARTS_LEAST && (bl_time)open * self->survey->step >= SHORTEST;
}

/* Tests whether the stretch's highest use is a ceiling, and goes on to the stretches that stay well
 * below that. */
static void examine(reader *self, size_t first, size_t end)
{
    if ((bl_time)(end - first) * self->survey->step < SHORTEST)
        return;
    int64_t peak = 0;
    for (size_t at = first; at < end; at++)
        peak = BL_MAX(peak, needed(self, at));
    if (peak == 0)
        return;
    double loss = 1 - (double)peak / self->sizes[first];
    if (loss >= LOSS_LEAST &&
        loss * (double)(end - first) * (double)self->survey->step >= LOST_DAYS_LEAST * BL_DAY &&
        self->found + 2 <= SIZES_MAX && is_ceiling(self, first, end, peak)) {
        self->found += 2;
        for (size_t at = first; at < end; at++)
            self->sizes[at] = (int32_t)peak;
    }
    double lower = (1 - LOSS_LEAST / 3) * (double)BL_MIN(peak, self->sizes[first]);
    for (size_t at = first, from = first; at <= end; at++)
        if (at == end || (double)needed(self, at) > lower) {
            examine(self, from, at);
            from = at + 1;
        }
}

/* A ceiling within another can leave a sliver of that one, which is left out. */
static bool list_sizes(const reader *self, bl_shortfalls *sizes, bl_error *error)
{
    const bl_survey *survey = self->survey;
    for (size_t at = 0, end; at < survey->count; at = end) {
        for (end = at; end < survey->count && self->sizes[end] == self->sizes[at];)
            end++;
        bl_shortfall size = {bl_survey_time(survey, at),
                             bl_survey_time(survey, end == survey->count ? end : end - 1),
                             self->sizes[at], false, false};
        if (size.cores < self->record->cores && size.end - size.start >= SHORTEST &&
            !bl_vec_push(sizes, size, error))
            return false;
    }
    return true;
}

bool bl_find_sizes(bl_shortfalls *sizes, const bl_site_record *record, const bl_survey *survey,
                   bl_error *error)
{
    reader self = {record,
                   survey,
                   bl_alloc(survey->count, sizeof(int32_t), error),
                   bl_alloc(survey->count + 1, sizeof(int32_t), error),
                   bl_alloc(survey->count + 1, sizeof(uint32_t), error),
                   0};
    bool ok = self.sizes && self.widest && self.starts;
    for (size_t i = 0; ok && i < record->count; i++) {
        size_t at = bl_survey_glance(survey, record->jobs[i].start);
        self.widest[at] = BL_MAX(self.widest[at], record->jobs[i].job->cores);
        self.starts[at]++;
    }
    for (size_t at = 0; ok && at < survey->count; at++)
        self.sizes[at] = record->cores;
    if (ok)
        examine(&self, 0, survey->count);
    ok = ok && list_sizes(&self, sizes, error);
    free(self.sizes);
    free(self.widest);
    free(self.starts);
    return ok;
}

bool bl_add_size_rule(bl_rulebook *rules, const bl_shortfalls *sizes, const bl_site_record *record,
                      bl_error *error)
{
    if (sizes->count == 0)
        return true;
    GString *table = g_string_new("start,end,nodes,announced,stretch\n");
    const bl_shortfall *longest = sizes->items;
    double seconds = 0;
    for (const bl_shortfall *each = sizes->items; each < sizes->items + sizes->count; each++) {
        g_string_append_printf(table, "%s,%s,%s,no,yes\n",
                               bl_record_moment(record, each->start).text,
                               bl_record_moment(record, each->end).text,
                               bl_record_percent(record, record->cores - each->cores).text);
        seconds += bl_seconds(each->end - each->start);
        longest = each->end - each->start > longest->end - longest->start ? each : longest;
    }
    return bl_rulebook_add_fact(
        rules, BL_RULE_SIZE, "outages", bl_strdup(BL_SIZES_FILE, error),
        bl_format(error,
                  "In %s, %s in all, use kept coming back to a ceiling below the %s while jobs "
                  "waited for the rest. The longest was at %s, from %s to %s.",
                  bl_human_tally((double)sizes->count, "period").text,
                  bl_human_duration(seconds).text, bl_human_tally(record->cores, "processor").text,
                  bl_human_count(longest->cores).text, bl_record_day(record, longest->start).text,
                  bl_record_day(record, longest->end).text),
        g_string_free(table, FALSE), error);
}
