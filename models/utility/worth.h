/* What a job is worth at best, for the models that generate curves. */
#ifndef BL_MODELS_UTILITY_WORTH_H
#define BL_MODELS_UTILITY_WORTH_H

#include "base/random.h"
#include "sim/utility.h"

typedef enum bl_anchor {
    BL_ANCHOR_RUNTIME,
    BL_ANCHOR_REQUEST
} bl_anchor;

typedef enum bl_at_limit {
    BL_AT_LIMIT_FULL,
    BL_AT_LIMIT_ZERO
} bl_at_limit;

typedef struct bl_worth_config {
    int anchor, declared; /* bl_anchor */
    int at_limit;         /* bl_at_limit */
    const char *rates;
    double spread, floor;
} bl_worth_config;

/* The parameters of a configuration that has a bl_worth_config named `worth`. */
/* clang-format off */
#define BL_WORTH_PARAMS(config)                                                                    \
    {BL_PARAM(config, worth.anchor, "anchor", CHOICE, "runtime",                                   \
              "the length that a curve is built on; request hides the true run time"),             \
     .choices = BL_CHOICES("runtime", "request")},                                                 \
    {BL_PARAM(config, worth.declared, "declared", CHOICE, "runtime",                               \
              "request: policies see each curve as if the job ran its whole request"),             \
     .choices = BL_CHOICES("runtime", "request")},                                                 \
    {BL_PARAM(config, worth.at_limit, "at-limit", CHOICE, "full",                                  \
              "what a job is worth that the log shows stopped at its limit"),                      \
     .choices = BL_CHOICES("full", "zero")},                                                       \
    {BL_PARAM(config, worth.rates, "rates", TEXT, NULL,                                            \
              "value per processor-hour by queue, as \"high=3,low=1\" (default: charge rates)")},  \
    {BL_PARAM(config, worth.spread, "spread", REAL, "0.25",                                        \
              "standard deviation of a job's rate, over its queue's"), .min = 0, .max = 100},      \
    {BL_PARAM(config, worth.floor, "floor", REAL, "0.01", "the lowest rate"), .min = 0, .max = 1e9}

/* clang-format on */

typedef struct bl_worth {
    bl_worth_config config;
    const bl_queue *queues;
    double *rates; /* by queue; NULL if they are the charge rates */
} bl_worth;

/* It must be freed even if this fails. */
bool bl_worth_init(bl_worth *worth, const bl_worth_config *config,
                   const bl_utility_context *context, bl_error *error);
void bl_worth_free(bl_worth *worth);

/* The first point of the job's true curve: its length by the anchor, and its full value. */
bl_point bl_worth_draw(const bl_worth *worth, const bl_job *job, gsl_rng *rng);

/* The same for the curve that its user declares, from the same draws. It sets `curve->presumed`. */
bl_point bl_worth_declare(const bl_worth *worth, const bl_job *job, gsl_rng *rng, bl_curve *curve);

#endif
