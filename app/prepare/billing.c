#include "app/prepare/billing.h"

#include <math.h>

#include "app/prepare/site_settings.h"
#include "models/charging/charging.h"

static size_t count_unpriced(const bl_billing *billing, const bl_jobs *jobs)
{
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += !bl_job_never_ran(&jobs->items[i]) &&
                 isnan(billing->model->price(billing->tariff, &jobs->items[i], 0, BL_HOUR)) != 0;
    return count;
}

static bool note_unpriced(const bl_billing *billing, const bl_workload *log, bl_notes *notes,
                          bl_error *error)
{
    if (!billing->tariff->why_unpriced)
        return true;
    size_t count = count_unpriced(billing, &log->jobs) + count_unpriced(billing, &log->unreplayed);
    return count == 0 ||
           bl_note(notes, error,
                   "Charges leave out %s of the log that cannot be priced, because %s.",
                   bl_human_tally((double)count, "job").text, billing->tariff->why_unpriced);
}

static double price_for_grants(const void *billing, const bl_job *job, int32_t nodes,
                               bl_time elapsed)
{
    return bl_billing_price(billing, job, nodes, elapsed);
}

bool bl_billing_open(bl_billing *billing, const char *charging, const bl_workload *log,
                     const bl_site *site, bl_notes *notes, bl_error *error)
{
    bl_spec spec = {0};
    if (bl_site_parse_charging(site, charging, &spec, error)) {
        billing->model = (const bl_charging_model *)spec.component;
        billing->tariff = billing->model->create(
            spec.config, &(bl_charging_scope){log, site->queues}, notes, error);
    }
    bl_spec_free(&spec);
    billing->unit = billing->tariff ? billing->tariff->unit : NULL;
    return billing->tariff != NULL;
}

bool bl_billing_init(bl_billing *billing, const bl_scenario *scenario, const bl_workload *log,
                     const bl_site *site, bl_time origin, bl_notes *notes, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    *billing =
        (bl_billing){.grants = {.price = price_for_grants, .context = billing, .origin = origin}};
    if (!bl_billing_open(billing, options.charging, log, site, notes, error) ||
        !note_unpriced(billing, log, notes, error))
        return false;
    if (!options.grants)
        return true;
    billing->admission = &billing->grants.admission;
    return bl_grants_read(&billing->grants, options.grants, log, notes, error);
}

void bl_billing_free(bl_billing *billing)
{
    if (billing->tariff)
        billing->model->destroy(billing->tariff);
    bl_grants_free(&billing->grants);
    *billing = (bl_billing){0};
}

double bl_billing_price(const bl_billing *billing, const bl_job *job, int32_t nodes,
                        bl_time elapsed)
{
    double price = billing->model->price(billing->tariff, job, nodes, elapsed);
    return isnan(price) ? 0 : price;
}
