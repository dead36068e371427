/* Lee and Snavely's scheduler: a genetic search for the schedule of most utility, with each job
 * valued at its planned end. */
#include "policies/planner/planner.h"

typedef struct ga_config {
    bl_planner_settings planner;
} ga_config;

static double worth_at_planned_end(bl_view *view, const bl_bid *bid, bl_time start)
{
    return bl_view_value(view, bid->job, start + bid->job->planned);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    return bl_planner_create(&((const ga_config *)config)->planner, view, worth_at_planned_end,
                             error);
}

static void destroy(void *state)
{
    bl_planner_destroy(state);
}

static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view;
    return bl_planner_add(state, job, NULL, error);
}

static bool cancel(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    (void)view, (void)error;
    bl_planner_remove(state, job);
    return true;
}

static bool schedule(void *state, bl_view *view, bl_error *error)
{
    (void)view;
    return bl_planner_pass(state, error);
}

static const bl_param params[] = {
    BL_PLANNER_PARAMS(ga_config),
    {0},
};

const bl_policy bl_policy_ga = {
    .component =
        {
            .name = "ga",
            .summary = "A genetic search for the order of jobs that delivers most utility",
            .params = params,
            .config_size = sizeof(ga_config),
        },
    .traits = BL_HEEDS_LIMITS,
    .create = create,
    .destroy = destroy,
    .arrive = arrive,
    .cancel = cancel,
    .schedule = schedule,
};
