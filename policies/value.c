/* The search of `ga`, but on expected utility: each job is valued over the run times that its
 * user's finished jobs suggest, instead of at its request. */
#include "policies/planner.h"

typedef struct value_config {
    bl_planner_settings planner;
} value_config;

typedef struct value {
    bl_planner *planner;
    bl_histories histories;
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

static void *create(const void *config, bl_view *view, bl_error *error)
{
    value *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->planner =
        bl_planner_create(&((const value_config *)config)->planner, view, expected_worth, error);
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
    (void)view;
    value *self = state;
    bl_forecast forecast = bl_histories_forecast(&self->histories, job);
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
    BL_PLANNER_PARAMS(value_config),
    {BL_PARAM(value_config, planner.lead, "lead", REAL, "0.3",
              "the oldest job without value is reserved first this fraction of max-wait early"),
     .min = 0, .max = 1},
    {0},
};

const bl_policy bl_policy_value = {
    .component =
        {
            .name = "value",
            .summary =
                "A search for most expected utility, learning run times from each user's jobs",
            .params = params,
            .config_size = sizeof(value_config),
        },
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .end = end,
    .cancel = cancel,
    .schedule = schedule,
};
