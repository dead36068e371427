/* A queue ordered by the user's own formula. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "base/formula.h"
#include "base/names.h"
#include "batchlab/job_features.h"
#include "policies/backfill/scored_queue.h"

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

/* A variable such as feature_input_gb stands for a job's feature. */
#define FEATURE "feature_"

typedef struct scorer {
    bl_formula *formula;
    bl_names feature_variables;
    uint32_t features[BL_FORMULA_VARIABLES_MAX]; /* by the position of their variables */
    size_t variable_count;
} scorer;

/* An empty cell counts as 0. */
static bool read_features(const scorer *self, bl_view *view, const bl_request *job, double *values,
                          bl_error *error)
{
    for (size_t v = VARIABLE_COUNT; v < self->variable_count; v++) {
        values[v] = bl_view_number(view, job, self->features[v]);
        if (!isnan(values[v]))
            continue;
        const char *text = bl_view_text(view, job, self->features[v]);
        if (*text)
            return bl_fail(
                error, "%s is '%.60s' for a job, and the formula needs a number",
                bl_names_text(&self->feature_variables, (bl_name)(v - VARIABLE_COUNT + 1)), text);
        values[v] = 0;
    }
    return true;
}

static bool score(void *context, bl_view *view, const bl_request *const *jobs, size_t count,
                  double *scores, bl_error *error)
{
    const scorer *self = context;
    bl_formula *formula = self->formula;
    double values[BL_FORMULA_VARIABLES_MAX];
    bl_time now = bl_view_now(view);
    for (size_t i = 0; i < count; i++) {
        const bl_request *job = jobs[i];
        const double own[VARIABLE_COUNT] = {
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
        memcpy(values, own, sizeof own);
        if (!read_features(self, view, job, values, error))
            return false;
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

static void destroy(void *context)
{
    scorer *self = context;
    bl_formula_destroy(self->formula);
    bl_names_free(&self->feature_variables);
    free(self);
}

static bool find_feature_variables(bl_names *found, const char *text, bl_error *error)
{
    for (size_t length; *text; text += BL_MAX(length, 1)) {
        for (length = 0; isalnum((unsigned char)text[length]) || text[length] == '_';)
            length++;
        if (strncmp(text, FEATURE, strlen(FEATURE)) == 0 &&
            !bl_names_intern(found, text, length, &(bl_name){0}, error))
            return false;
    }
    return VARIABLE_COUNT + found->offsets.count <= BL_FORMULA_VARIABLES_MAX ||
           bl_fail(error, "the formula may use at most %d features",
                   BL_FORMULA_VARIABLES_MAX - VARIABLE_COUNT);
}

/* Without a view, any feature is taken to exist. */
static bool compile(scorer *self, const char *text, bl_view *view, bl_error *error)
{
    if (!find_feature_variables(&self->feature_variables, text, error))
        return false;
    const char *names[BL_FORMULA_VARIABLES_MAX + 1] = {0};
    memcpy(names, variables, sizeof variables);
    self->variable_count = VARIABLE_COUNT;
    for (bl_name v = 1; v < bl_names_count(&self->feature_variables); v++) {
        size_t at = self->variable_count++;
        names[at] = bl_names_text(&self->feature_variables, v);
        if (view &&
            !(self->features[at] = bl_view_feature(view, names[at] + strlen(FEATURE), error)))
            return bl_fail_in(error, "%s", names[at]);
    }
    return (self->formula = bl_formula_compile(text, names, error)) != NULL;
}

static scorer *make_scorer(const score_config *config, bl_view *view, bl_error *error)
{
    scorer *self = bl_alloc(1, sizeof *self, error);
    if (!self || compile(self, config->formula, view, error))
        return self;
    destroy(self);
    return NULL;
}

static void *create(const void *config, bl_view *view, bl_error *error)
{
    scorer *self = make_scorer(config, view, error);
    return self ? bl_scored_policy_create(config, (bl_scorer){score, self, destroy}, error) : NULL;
}

static bool validate(const void *config, bl_error *error)
{
    scorer *self = make_scorer(config, NULL, error);
    if (!self)
        return false;
    destroy(self);
    return true;
}

static const bl_param params[] = {
    {BL_PARAM(score_config, formula, "formula", TEXT, NULL,
              "over wait, request, planned and submit (seconds), size, gpus, memory (bytes), "
              "priority, value and feature_NAME"),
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
