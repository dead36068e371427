#include "app/questions/calibrate/survey.h"

#include <string.h>

enum {
    GLANCES_WANTED = 50000,
    GLANCES_MAX = 1000000,
    VISITS_MAX = 200000000, /* of waiting jobs, over all glances */
};

static const bl_time SHORTEST_STEP = 10 * BL_SECOND, LONGEST_STEP = 10 * BL_MINUTE;

typedef BL_VEC(const bl_past_job *) past_jobs;

typedef struct surveyor {
    const bl_site_record *record;
    const bl_knowledge *known;
    size_t arrived, started, outage, size; /* how far each list has been passed */
    past_jobs waiting, running;            /* the second by due time */
    int64_t used;
    int64_t *totals[BL_CAPS_MAX]; /* by cap, then group */
} surveyor;

static void count_running(surveyor *self, const bl_past_job *past, int sign)
{
    const bl_found_caps *caps = &self->known->caps;
    self->used += (int64_t)sign * past->job->cores;
    for (size_t c = 0; c < caps->count; c++)
        self->totals[c][bl_job_group_by(caps->items[c].per, past->job)] +=
            sign * bl_cap_weight(&caps->items[c], past->job);
}

static int earlier_due(const void *left, const void *right)
{
    return BL_COMPARE(bl_past_job_due(*(const bl_past_job *const *)left),
                      bl_past_job_due(*(const bl_past_job *const *)right));
}

/* Merges in the jobs from `first_new` on, which are in no order. */
static void merge_new(past_jobs *running, size_t first_new)
{
    const bl_past_job **all = running->items, **new = all + running->count;
    size_t count = running->count - first_new;
    if (count == 0)
        return;
    memcpy((void *)new, (void *)(all + first_new), count * sizeof(bl_past_job *));
    bl_sort((void *)new, count, sizeof(bl_past_job *), earlier_due);
    for (size_t to = running->count, old = first_new; count > 0;)
        all[--to] =
            old > 0 && earlier_due(&all[old - 1], &new[count - 1]) > 0 ? all[--old] : new[--count];
}

/* A job counts as running until its end has been noticed, and as waiting once its arrival has. */
static void advance(surveyor *self, bl_time now)
{
    const bl_site_record *record = self->record;
    size_t kept = 0;
    for (size_t i = 0; i < self->running.count; i++)
        if (self->running.items[i]->end > now - BL_NOTICE)
            self->running.items[kept++] = self->running.items[i];
        else
            count_running(self, self->running.items[i], -1);
    self->running.count = kept;
    for (; self->started < record->count && record->by_start[self->started]->start <= now;
         self->started++)
        if (record->by_start[self->started]->end > now - BL_NOTICE)
            count_running(
                self, self->running.items[self->running.count++] = record->by_start[self->started],
                1);
    merge_new(&self->running, kept);

    for (; self->arrived < record->count && record->jobs[self->arrived].arrival <= now - BL_NOTICE;
         self->arrived++)
        self->waiting.items[self->waiting.count++] = &record->jobs[self->arrived];
    kept = 0;
    for (size_t i = 0; i < self->waiting.count; i++)
        if (self->waiting.items[i]->start > now)
            self->waiting.items[kept++] = self->waiting.items[i];
    self->waiting.count = kept;
}

static bool is_capped(const surveyor *self, const bl_job *job)
{
    const bl_found_caps *caps = &self->known->caps;
    for (size_t c = 0; c < caps->count; c++) {
        int64_t weight = bl_cap_weight(&caps->items[c], job),
                total = self->totals[c][bl_job_group_by(caps->items[c].per, job)];
        if (weight > 0 && total > 0 && total + weight > caps->items[c].most)
            return true;
    }
    return false;
}

/* The first of them that has not ended, or NULL. */
static const bl_shortfall *next_of(const bl_shortfalls *list, size_t *passed, bl_time now)
{
    while (*passed < list->count && list->items[*passed].end <= now)
        ++*passed;
    return *passed < list->count ? &list->items[*passed] : NULL;
}

/* No reservation can begin before this, which is when the narrowest job that does not fit would. */
static bl_time earliest_reservation(const surveyor *self, int64_t free, bl_time now)
{
    int64_t narrowest = INT64_MAX;
    for (size_t i = 0; i < self->waiting.count; i++) {
        const bl_job *job = self->waiting.items[i]->job;
        narrowest = job->cores > free ? BL_MIN(narrowest, job->cores) : narrowest;
    }
    for (size_t i = 0; narrowest < INT64_MAX && i < self->running.count; i++) {
        const bl_past_job *past = self->running.items[i];
        if (past->end <= now)
            return now;
        if ((free += past->job->cores) >= narrowest)
            return bl_past_job_due(past);
    }
    return narrowest == INT64_MAX || narrowest > self->record->cores || self->running.count == 0
               ? BL_NEVER
               : bl_past_job_due(self->running.items[self->running.count - 1]);
}

static void glance_at(surveyor *self, bl_survey *survey, size_t at)
{
    bl_time now = bl_survey_time(survey, at);
    const bl_shortfall *outage = next_of(&self->known->outages, &self->outage, now),
                       *size = next_of(&self->known->sizes, &self->size, now);
    bl_glance *glance = &survey->glances[at];
    glance->shortest_plain = BL_NEVER;
    glance->is_in_outage =
        (outage && outage->start <= now) || glance->closed >= self->record->cores;
    glance->closed += size && size->start <= now ? self->record->cores - size->cores : 0;
    glance->used = glance->closed;
    for (size_t i = 0; i < self->running.count; i++)
        glance->used += self->running.items[i]->end > now ? self->running.items[i]->job->cores : 0;
    if (glance->is_in_outage)
        return;
    int64_t free = self->record->cores - self->used - glance->closed;
    bl_time horizon = BL_MIN(earliest_reservation(self, free, now), glance->next_closing);
    horizon = outage && outage->is_announced ? BL_MIN(horizon, outage->start) : horizon;
    for (size_t i = 0; i < self->waiting.count; i++) {
        const bl_job *job = self->waiting.items[i]->job;
        if (job->cores > free || is_capped(self, job))
            continue;
        glance->narrowest_fitting =
            glance->narrowest_fitting ? BL_MIN(glance->narrowest_fitting, job->cores) : job->cores;
        if (now + job->limit > horizon)
            continue;
        glance->narrowest_plain =
            glance->narrowest_plain ? BL_MIN(glance->narrowest_plain, job->cores) : job->cores;
        glance->shortest_plain = BL_MIN(glance->shortest_plain, job->limit);
        bl_idling *idling = &survey->idling[self->waiting.items[i] - self->record->jobs];
        *idling = (bl_idling){idling->glances + 1, (uint32_t)at};
    }
}

/* The cores of the outages that were known beforehand count as used, so that nothing is found
 * twice. */
static void count_known_outages(bl_survey *survey, const bl_machine *machine)
{
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        int64_t cores = bl_outage_cores(machine, outage);
        size_t first = bl_survey_glance(survey, outage->start),
               end = bl_survey_glance(survey, outage->end);
        if (first < survey->count)
            survey->glances[first].closed += cores;
        if (end < survey->count)
            survey->glances[end].closed -= cores;
        if (first > 0 && outage->onset == BL_ANNOUNCED)
            survey->glances[first - 1].next_closing =
                survey->glances[first - 1].next_closing
                    ? BL_MIN(survey->glances[first - 1].next_closing, outage->start)
                    : outage->start;
    }
    for (size_t at = 1; at < survey->count; at++)
        survey->glances[at].closed += survey->glances[at - 1].closed;
    for (size_t at = survey->count; at-- > 0;)
        if (!survey->glances[at].next_closing)
            survey->glances[at].next_closing =
                at + 1 < survey->count ? survey->glances[at + 1].next_closing : BL_NEVER;
}

static bl_time choose_step(const bl_site_record *record, bl_time period)
{
    double visited = 0;
    for (size_t i = 0; i < record->count; i++)
        visited += (double)(record->jobs[i].end - record->jobs[i].arrival);
    bl_time step = BL_MAX(BL_MIN(period / GLANCES_WANTED, LONGEST_STEP), SHORTEST_STEP);
    return BL_MAX(step, BL_MAX(period / GLANCES_MAX, (bl_time)(visited / VISITS_MAX)));
}

bool bl_survey_init(bl_survey *survey, const bl_site_record *record, const bl_knowledge *known,
                    bl_error *error)
{
    bl_time period = record->by_start[record->count - 1]->start - record->first;
    *survey = (bl_survey){.first = record->first, .step = choose_step(record, period)};
    survey->count = (size_t)(period / survey->step) + 1;
    surveyor self = {.record = record, .known = known};
    bool ok = (survey->glances = bl_alloc(survey->count, sizeof(bl_glance), error)) &&
              (survey->idling = bl_alloc(record->count, sizeof(bl_idling), error)) &&
              bl_vec_reserve(&self.waiting, record->count, error) &&
              bl_vec_reserve(&self.running, 2 * record->count, error);
    for (size_t c = 0; ok && c < known->caps.count; c++)
        ok = (self.totals[c] =
                  bl_alloc(bl_names_count(bl_record_names(record, known->caps.items[c].per)),
                           sizeof(int64_t), error));
    if (ok)
        count_known_outages(survey, &record->experiment->site.machine);
    for (size_t at = 0; ok && at < survey->count; at++) {
        advance(&self, bl_survey_time(survey, at));
        glance_at(&self, survey, at);
    }
    for (size_t c = 0; c < known->caps.count; c++)
        free(self.totals[c]);
    free((void *)self.waiting.items);
    free((void *)self.running.items);
    return ok;
}

void bl_survey_free(bl_survey *survey)
{
    free(survey->glances);
    free(survey->idling);
    *survey = (bl_survey){0};
}
