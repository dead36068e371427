/* A scenario's charging model and grants, at work on one log. */
#ifndef BL_APP_PREPARE_BILLING_H
#define BL_APP_PREPARE_BILLING_H

#include "app/prepare/site/site.h"
#include "models/charging/grants.h"
#include "sim/charging.h"

typedef struct bl_billing {
    const bl_charging_model *model;
    bl_tariff *tariff;
    bl_grants grants;
    const char *unit;
    bl_scenario chosen; /* holds `name` */
    const char *name;   /* of the model, with its settings; NULL after bl_billing_open alone */
    size_t unpriced;    /* jobs of the log that have no price */
    const bl_admission *admission; /* NULL without grants */
} bl_billing;

/* `origin` is when the first job arrives. It must not move. Free it even if this fails. */
bool bl_billing_init(bl_billing *billing, const bl_scenario *scenario, const bl_workload *log,
                     const bl_site *site, bl_time origin, bl_notes *notes, bl_error *error);

/* The prices alone, under the model that `charging` names. `billing` must start as all zeros. */
bool bl_billing_open(bl_billing *billing, const char *charging, const bl_workload *log,
                     const bl_site *site, bl_notes *notes, bl_error *error);
void bl_billing_free(bl_billing *billing);

/* Called from many threads. A job with no price costs 0 here, and bl_billing_init counts such jobs
 * in a note. */
double bl_billing_price(const bl_billing *billing, const bl_job *job, bl_placing where,
                        bl_time elapsed);

/* The same, but NaN for a job with no price. */
static inline double bl_billing_price_or_nan(const bl_billing *billing, const bl_job *job,
                                             bl_placing where, bl_time elapsed)
{
    return billing->model->price(billing->tariff, job, where, elapsed);
}

/* Under a site scheduler's model, what an hour of the job adds to its fair-share usage. */
static inline double bl_billing_rate(const bl_billing *billing, const bl_job *job)
{
    return billing->model->usage_rate(billing->tariff, job);
}

#endif
