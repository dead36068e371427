/* Curves that follow the working day, like those that real users have drawn: worth much
 * by the evening, the same at any hour of the night, and nothing once the next day has begun. The
 * levels are our assumptions. */
#include <math.h>

#include "base/divide.h"
#include "models/utility/worth.h"

typedef struct calendar_config {
    double evening, morning; /* hours of the day */
    double evening_level, night_level;
    bl_worth_config worth;
} calendar_config;

typedef struct calendar {
    calendar_config config;
    bl_worth worth;
    uint64_t seed;
    bl_time evening; /* one of the evenings, in the log's time */
    bl_time night;   /* from an evening to the next morning */
} calendar;

static bool validate(const void *config, bl_error *error)
{
    const calendar_config *given = config;
    return given->night_level <= given->evening_level ||
           bl_fail(error, "night-level is above evening-level, but value never rises");
}

static bl_time time_of_hour(double hour)
{
    return llround(hour * (double)BL_HOUR);
}

/* From `now` to the first time, at or after it, when the clock shows the same as at `mark`. */
static bl_time time_until(bl_time now, bl_time mark)
{
    return bl_modulo(mark - now, BL_DAY);
}

static bool note_unknown_clock(const bl_workload *log, bl_notes *notes, bl_error *error)
{
    bool has_unix_times = log->jobs.count > 0 && log->jobs.items[0].submit > 3650 * BL_DAY;
    return log->epoch != 0 || has_unix_times ||
           bl_note(notes, error,
                   "The log does not say when it began, so calendar curves take its time 0 as "
                   "midnight UTC.");
}

static void destroy(void *state)
{
    bl_worth_free(&((calendar *)state)->worth);
    free(state);
}

static void *create(const void *config, const bl_utility_context *context, bl_notes *notes,
                    bl_error *error)
{
    calendar *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    const calendar_config *given = config;
    const bl_workload *log = context->log;
    *self = (calendar){
        .config = *given,
        .seed = context->seed,
        .evening = time_of_hour(given->evening) - (log->epoch + log->utc_offset) * BL_SECOND,
        .night = time_until(time_of_hour(given->evening), time_of_hour(given->morning)),
    };
    if (note_unknown_clock(log, notes, error) &&
        bl_worth_init(&self->worth, &given->worth, context, error))
        return self;
    destroy(self);
    return NULL;
}

static void follow_clock(const calendar *self, const bl_job *job, bl_point first, bl_curve *curve)
{
    bl_time evening = first.turnaround + time_until(job->submit + first.turnaround, self->evening);
    double overnight = first.value * self->config.night_level;

    curve->points = curve->room;
    curve->room[0] = first;
    curve->room[1] = (bl_point){evening, first.value * self->config.evening_level};
    curve->room[2] = (bl_point){evening, overnight};
    curve->room[3] = (bl_point){evening + self->night, overnight};
    curve->count = 4;
}

static void make_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const calendar *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "curve", stream);
    follow_clock(self, job, bl_worth_draw(&self->worth, job, rng), curve);
}

static void declare_curve(const void *state, const bl_job *job, uint64_t stream, bl_curve *curve)
{
    const calendar *self = state;
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, self->seed, "curve", stream);
    follow_clock(self, job, bl_worth_declare(&self->worth, job, rng, curve), curve);
}

#define PARAM(...) BL_PARAM(calendar_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(evening, "evening", REAL, "17", "the hour at which users leave"), .max = 24},
    {PARAM(morning, "morning", REAL, "9", "the hour after which a result is worthless"), .max = 24},
    {PARAM(evening_level, "evening-level", REAL, "0.8", "the share of value left by the evening"),
     .max = 1},
    {PARAM(night_level, "night-level", REAL, "0.5", "the share left overnight"), .max = 1},
    BL_WORTH_PARAMS(calendar_config),
    {0},
};

const bl_utility_model bl_utility_calendar = {
    .component =
        {
            .name = "calendar",
            .summary = "Worth much by the evening, flat overnight, gone the next morning",
            .params = params,
            .config_size = sizeof(calendar_config),
            .validate = validate,
        },
    .create = create,
    .destroy = destroy,
    .curve = make_curve,
    .declare = declare_curve,
};
