#include "app/study/billing.h"

#include "models/models.h"
#include "sim/charging.h"

bool bl_billing_init(bl_billing *billing, const bl_scenario *scenario, const bl_workload *log,
                     const bl_site *site, bl_time origin, bl_notes *notes, bl_error *error)
{
    (void)log, (void)origin, (void)notes;
    *billing = (bl_billing){.site = site};
    if (!bl_spec_parse(&billing->model, &bl_charging_catalog,
                       bl_scenario_options(scenario).charging, error))
        return false;
    billing->unit = ((const bl_charging_model *)billing->model.component)->unit;
    return true;
}

void bl_billing_free(bl_billing *billing)
{
    bl_spec_free(&billing->model);
}

double bl_billing_price(const bl_billing *billing, const bl_job *job, int32_t nodes,
                        bl_time elapsed)
{
    (void)nodes;
    return ((const bl_charging_model *)billing->model.component)
        ->price(billing->model.config, job, &billing->site->queues[job->queue], elapsed);
}
