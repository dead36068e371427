/* The search of `ga`, but on expected utility: each job is valued over the run times that its
 * user's finished jobs suggest, instead of at its request. */
#include "policies/value.h"

#include "sim/site_view.h"

/* Of the second edition. They were chosen on SDSC-BLUE, where the results change little around
 * them. */
static const double WARINESS = 1.25, LEAST_LEFT = 0.5;
static const double DOUBT = 0.9; /* see bl_forecast_widen */

typedef struct value {
    bl_planner *planner;
    bl_histories histories;
    bool is_first_edition;
} value;

static double expected_worth(bl_view *view, const bl_bid *bid, bl_time start)
{
    double sum = 0, worth = 1;
    for (size_t i = 0; i < BL_FORECAST_POINTS && worth > 0; i++) {
        worth = bl_view_value(view, bid->job, start + bid->forecast.runtimes[i]);
        sum += worth;
    }
    return sum / BL_FORECAST_POINTS;
}

/* A curve that was drawn for a presumed run time moves and scales with the true one. */
static double worth_as_declared(bl_view *view, const bl_bid *bid, bl_time start)
{
    if (bid->forecast.presumed == 0)
        return expected_worth(view, bid, start);
    return bid->forecast.scale * bl_view_value(view, bid->job, start + bid->forecast.presumed);
}

/* The first edition serves one worthless job at a time early, which keeps a burst of wide jobs from
 * falling due together. But most would have found room by themselves, and each drains the machine
 * anew. The second does so only when it sees a burst coming, or a drain to share. */
static bl_planner_settings settings_of(const bl_value_config *config)
{
    bl_planner_settings settings = config->planner;
    if (config->edition != 1) {
        settings.search.promotes = true;
        settings.shares_drains = true;
        settings.wariness = WARINESS;
        settings.least_left = LEAST_LEFT;
    }
    return settings;
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    value *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->is_first_edition = ((const bl_value_config *)config)->edition == 1;
    bl_planner_settings settings = settings_of(config);
    self->planner = bl_planner_create(&settings, view, worth_as_declared, error);
    if (self->planner)
        return self;
    free(self);
    return NULL;
}

static void destroy(void *state)
{
    value *self = state;
    bl_planner_destroy(self->planner);
    free(self->histories.items);
    free(self);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    value *self = state;
    bl_forecast forecast = bl_histories_forecast(&self->histories, job);
    if (!self->is_first_edition) {
        bl_forecast_presume(&forecast, bl_view_presumed_runtime(view, job));
        bl_forecast_widen(&forecast, job, DOUBT);
    }
    return bl_planner_add(self->planner, job, &forecast, error);
}

static bool end(void *state, bl_view *view, const bl_request *job, bool completed, bl_error *error)
{
    value *self = state;
    return !completed ||
           bl_histories_learn(&self->histories, job, bl_view_now(view) - job->start, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view, (void)error;
    bl_planner_remove(((value *)state)->planner, job);
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)view;
    return bl_planner_pass(((value *)state)->planner, error);
}

static const bl_param params[] = {
    BL_PLANNER_PARAMS(bl_value_config),
    {BL_PARAM(bl_value_config, planner.lead, "lead", REAL, "0.3",
              "jobs without value may be reserved first this fraction of max-wait early"),
     .min = 0, .max = 1},
    {BL_PARAM(bl_value_config, edition, "edition", INTEGER, NULL,
              "of its search, which may improve between versions (default: as --edition)"),
     .min = 1, .max = BL_VALUE_EDITION},
    {0},
};

const bl_policy bl_policy_value = {
    .component =
        {
            .name = "value",
            .summary =
                "A search for most expected utility, learning run times from each user's jobs",
            .params = params,
            .config_size = sizeof(bl_value_config),
        },
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .schedule = schedule,
};
