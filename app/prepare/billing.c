#include "app/prepare/billing.h"

#include <math.h>
#include <string.h>

#include "app/prepare/site/machine_charging.h"
#include "app/prepare/site/site_settings.h"
#include "models/charging/charging.h"

static bool has_no_price(const void *context, const bl_job *job)
{
    const bl_billing *billing = context;
    return isnan(bl_billing_price_or_nan(billing, job, BL_UNPLACED, BL_HOUR));
}

static bool note_unpriced(bl_billing *billing, const bl_workload *log, bl_notes *notes,
                          bl_error *error)
{
    const char *why = billing->tariff->why_unpriced;
    billing->unpriced =
        why && !notes->go_unread ? bl_count_billed(log, has_no_price, billing, NULL) : 0;
    return billing->unpriced == 0 ||
           bl_note(notes, error,
                   "Charges leave out %s of the log that cannot be priced, because %s.",
                   bl_human_tally((double)billing->unpriced, "job").text, why);
}

static bool note_unused_rates(const bl_billing *billing, const bl_scenario *scenario,
                              bl_notes *notes, bl_error *error)
{
    const char *setting;
    for (size_t i = 0; (setting = bl_scenario_value(scenario, "machine-set", i)); i++)
        if (billing->model != &bl_charging_su && strcasestr(setting, ".charge_rate="))
            return bl_note(notes, error,
                           "A queue's charge_rate sets prices only under --charging su, and these "
                           "are by %.80s.",
                           billing->name);
    return true;
}

static double price_for_grants(const void *billing, const bl_job *job, bl_placing where,
                               bl_time elapsed)
{
    return bl_billing_price(billing, job, where, elapsed);
}

bool bl_billing_open(bl_billing *billing, const char *charging, const bl_workload *log,
                     const bl_site *site, bl_notes *notes, bl_error *error)
{
    bl_spec spec = {0};
    if (bl_site_parse_charging(site, charging, &spec, error)) {
        billing->model = (const bl_charging_model *)spec.component;
        billing->tariff = billing->model->create(
            spec.config, &(bl_charging_scope){log, site->queues, &site->machine}, notes, error);
    }
    bl_spec_free(&spec);
    billing->unit = billing->tariff ? billing->tariff->unit : NULL;
    return billing->tariff != NULL;
}

bool bl_billing_init(bl_billing *billing, const bl_scenario *scenario, const bl_workload *log,
                     const bl_site *site, bl_time origin, bl_notes *notes, bl_error *error)
{
    bl_options options = bl_scenario_options(scenario);
    *billing = (bl_billing){.grants = {.price = price_for_grants,
                                       .context = billing,
                                       .slowed = bl_slowed_terms_of(&options),
                                       .origin = origin}};
    if (!bl_choose_charging(&billing->chosen, scenario, site, error))
        return false;
    billing->name = bl_scenario_value(&billing->chosen, "charging", 0);
    if (!bl_billing_open(billing, billing->name, log, site, notes, error) ||
        !note_unused_rates(billing, scenario, notes, error) ||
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
    bl_scenario_free(&billing->chosen);
    *billing = (bl_billing){0};
}

double bl_billing_price(const bl_billing *billing, const bl_job *job, bl_placing where,
                        bl_time elapsed)
{
    double price = bl_billing_price_or_nan(billing, job, where, elapsed);
    return isnan(price) ? 0 : price;
}
