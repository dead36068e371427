/* Looks at the recorded machine at even steps, for jobs that had "plain room" and yet waited.
 *
 * Free processors alone prove nothing, since they may be kept for a wider job. A waiting job has
 * plain room if it fits, no known cap holds it, and by its limit it would be gone before any job
 * that does not fit could start. Then every scheduler that backfills would start it, whatever its
 * order. So plain room always calls for an explanation: an outage, a smaller machine, or a hold.
 * Each of those is read from a survey that knows of the ones before it. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_SURVEY_H
#define BL_APP_QUESTIONS_CALIBRATE_SURVEY_H

#include "app/questions/calibrate/caps.h"

/* Over [start, end), the machine had only so many processors for new jobs. */
typedef struct bl_shortfall {
    bl_time start, end;
    int32_t cores;
    bool is_announced;
    bool was_empty; /* at its end, next to nothing was running */
} bl_shortfall;

/* In order of time, and not overlapping. */
typedef BL_VEC(bl_shortfall) bl_shortfalls;

/* What is known so far. */
typedef struct bl_knowledge {
    bl_found_caps caps;
    bl_shortfalls outages, sizes;
} bl_knowledge;

typedef struct bl_glance {
    int64_t closed;            /* by the outages that were given, and a smaller size */
    bl_time next_closing;      /* by one of those that is announced; or BL_NEVER */
    int64_t used;              /* or closed */
    int32_t narrowest_fitting; /* of the waiting jobs that fit and that no cap holds; 0 if none */
    int32_t narrowest_plain;   /* likewise of those with plain room */
    bl_time shortest_plain;    /* the least of their limits; BL_NEVER if there are none */
    bool is_in_outage;
} bl_glance;

/* How often a job had plain room, and when last. */
typedef struct bl_idling {
    uint32_t glances, last;
} bl_idling;

typedef struct bl_survey {
    bl_time first, step;
    bl_glance *glances;
    size_t count;
    bl_idling *idling; /* by the record's jobs */
} bl_survey;

/* It must be freed even if this fails. */
bool bl_survey_init(bl_survey *survey, const bl_site_record *record, const bl_knowledge *known,
                    bl_error *error);
void bl_survey_free(bl_survey *survey);

static inline bl_time bl_survey_time(const bl_survey *survey, size_t glance)
{
    return survey->first + (bl_time)glance * survey->step;
}

/* The first glance that is not before `time`, or their number. */
static inline size_t bl_survey_glance(const bl_survey *survey, bl_time time)
{
    return BL_MIN((size_t)((BL_MAX(time - survey->first, 0) + survey->step - 1) / survey->step),
                  survey->count);
}

#endif
