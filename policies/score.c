/* A queue ordered by the user's own formula. */
#include <math.h>

#include "base/formula.h"
#include "policies/scored_queue.h"

typedef struct score_config {
    bl_scored_config scored;
    const char *formula;
} score_config;

enum {
    WAIT,
    REQUEST,
    SIZE,
    PRIORITY,
    VALUE,
    PLANNED,
    SUBMIT,
    GPUS,
    MEMORY,
    VARIABLE_COUNT
};

static const char *const variables[] = {"wait",    "request", "size", "priority", "value",
                                        "planned", "submit",  "gpus", "memory",   NULL};

static bool score(void *formula, bl_view *view, const bl_request *const *jobs, size_t count,
                  double *scores, bl_error *error)
{
    bl_time now = bl_view_now(view);
    for (size_t i = 0; i < count; i++) {
        const bl_request *job = jobs[i];
        const double values[VARIABLE_COUNT] = {
            [WAIT] = bl_seconds(now - job->arrival),
            [REQUEST] = bl_seconds(job->limit),
            [SIZE] = job->shape.cores,
            [PRIORITY] = job->priority,
            [VALUE] =
                bl_formula_uses(formula, VALUE) ? bl_view_value(view, job, now + job->planned) : 0,
            [PLANNED] = bl_seconds(job->planned),
            [SUBMIT] = bl_seconds(job->submit - bl_view_origin(view)),
            [GPUS] = job->shape.gpus,
            [MEMORY] = (double)job->shape.memory,
        };
        scores[i] = bl_formula_evaluate(formula, values);
        if (isnan(scores[i]))
            return bl_fail(error,
                           "the formula has no value for wait=%g, request=%g, size=%g, "
                           "priority=%g, value=%g; guard divisions and logarithms with max()",
                           values[WAIT], values[REQUEST], values[SIZE], values[PRIORITY],
                           values[VALUE]);
    }
    return true;
}

static void destroy(void *formula)
{
    bl_formula_destroy(formula);
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    (void)view;
    bl_formula *formula =
        bl_formula_compile(((const score_config *)config)->formula, variables, error);
    return formula ? bl_scored_policy_create(config, (bl_scorer){score, formula, destroy}, error)
                   : NULL;
}

static bool validate(const void *config, bl_error *error)
{
    bl_formula *formula =
        bl_formula_compile(((const score_config *)config)->formula, variables, error);
    bool ok = formula != NULL;
    bl_formula_destroy(formula);
    return ok;
}

static const bl_param params[] = {
    {BL_PARAM(score_config, formula, "formula", TEXT, NULL,
              "over wait, request, planned and submit (seconds), size, gpus, memory (bytes), "
              "priority and value"),
     .required = true},
    BL_SCORED_PARAMS,
    {0},
};

const bl_policy bl_policy_score = {
    .component =
        {
            .name = "score",
            .summary = "The highest score by your own formula first",
            .params = params,
            .config_size = sizeof(score_config),
            .validate = validate,
        },
    BL_BACKFILL_POLICY(create),
};
