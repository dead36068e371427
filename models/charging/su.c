#include "models/models.h"
#include "sim/charging.h"

static double price(const void *config, const bl_job *job, const bl_queue *queue, bl_time elapsed)
{
    (void)config;
    return job->cores * bl_hours(elapsed) * queue->charge_rate;
}

static const bl_charging_model su = {
    .component = {.name = "su", .summary = "Service units: processors x hours x the queue's rate"},
    .unit = "SU",
    .price = price,
};

const bl_catalog bl_charging_catalog = {
    .kind = "charging model",
    .components = (const bl_component *const[]){&su.component, NULL},
};
