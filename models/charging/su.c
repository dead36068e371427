/* Service units, as SDSC counted them. */
#include "models/charging/charging.h"

typedef struct su_tariff {
    bl_tariff base;
    const bl_queue *queues;
} su_tariff;

static bl_tariff *create(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error)
{
    (void)config, (void)notes;
    return bl_duplicate(&(su_tariff){{.unit = "SU"}, scope->queues}, 1, sizeof(su_tariff), error);
}

static double rate_of(const bl_tariff *tariff, const bl_job *job)
{
    return ((const su_tariff *)tariff)->queues[job->queue].charge_rate;
}

static double price(const bl_tariff *tariff, const bl_job *job, bl_placing where, bl_time elapsed)
{
    (void)where;
    return job->cores * bl_hours(elapsed) * rate_of(tariff, job);
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    working->set_by = "cores";
    return bl_note(&working->steps, error, "%g SU per core-hour x %s x %g h", rate_of(tariff, job),
                   bl_human_tally(job->cores, "core").text, bl_hours(elapsed)) &&
           ((job->memory == 0 && job->gpus == 0) ||
            bl_note(&working->steps, error,
                    "(su charges for neither memory nor GPUs; --charging chooses another model)"));
}

const bl_charging_model bl_charging_su = {
    .component = {.name = "su", .summary = "Service units: processors x hours x the queue's rate"},
    .create = create,
    .destroy = bl_tariff_free,
    .price = price,
    .explain = explain,
};

/* app/prepare puts the machine's own model in the place of this one. */
const bl_charging_model bl_charging_machine = {
    .component = {.name = BL_MACHINE_CHARGING,
                  .summary = "The model that the machine names, or else su"},
    .create = create,
    .destroy = bl_tariff_free,
    .price = price,
    .explain = explain,
};
