#include "app/questions/quote.h"

#include <math.h>
#include <string.h>

#include "app/prepare/billing.h"
#include "app/prepare/input.h"
#include "models/charging/charging.h"
#include "workloads/machine/fields.h"

typedef struct quote {
    bl_job job;
    bl_workload log; /* it has the job's queue name, and no jobs */
    bl_site site;
    bl_billing *billing;
    bl_working working;
    bl_notes notes;
} quote;

static double price_of(const quote *self, const bl_job *job)
{
    return bl_billing_price_or_nan(self->billing, job, BL_UNPLACED, job->runtime);
}

/* Advises another request if it is cheaper and breaks no more limits. */
static bool offer(quote *self, const bl_job *job, const char *proviso, bl_error *error)
{
    double price = price_of(self, job);
    if (!(price < price_of(self, &self->job) * (1 - 1e-9)))
        return true;
    bl_working other = {0};
    bl_label memory =
        job->memory ? bl_labelf(" and %g GiB", bl_gib((double)job->memory)) : (bl_label){""};
    bool ok =
        self->billing->model->explain(self->billing->tariff, job, job->runtime, &other, error) &&
        (other.warnings.count > self->working.warnings.count ||
         bl_note(&self->working.advice, error, "%s %s for %s%s, if %s", bl_charge_label(price).text,
                 self->billing->unit, bl_human_tally(job->cores, "core").text, memory.text,
                 proviso));
    bl_working_free(&other);
    return ok;
}

/* Of cores and memory, the one that sets the price can shrink until the other takes over. */
static bool advise(quote *self, bl_error *error)
{
    const bl_job *job = &self->job;
    double per_core = self->working.memory_per_core;
    bl_job leaner = *job, narrower = *job;
    bool terms_add = strcmp(self->working.set_by, "sum") == 0;
    leaner.memory =
        terms_add ? job->memory / 2 : (int64_t)fmin((double)job->memory, per_core * job->cores);
    double enough = per_core > 0 && !terms_add ? ceil((double)job->memory / per_core) : 0;
    int32_t half = (job->cores + 1) / 2;
    narrower.cores = enough > half && enough < job->cores ? (int32_t)enough : half;
    return (leaner.memory == 0 || offer(self, &leaner, "that memory is enough", error)) &&
           (narrower.cores < job->nodes || offer(self, &narrower, "it takes no longer", error));
}

static bool work_out(quote *self, bl_error *error)
{
    const bl_billing *billing = self->billing;
    return billing->model->explain(billing->tariff, &self->job, self->job.runtime, &self->working,
                                   error);
}

/* A machine's default queue takes the jobs of any queue that it lacks, as the site's notes say. */
static bool work_out_on_site(quote *self, const char *queue, bl_error *error)
{
    const bl_machine *machine = &self->site.machine;
    if (work_out(self, error))
        return true;
    if (bl_error_is_memory(error) || !machine->default_queue || bl_machine_queue(machine, queue))
        return false;
    self->job.queue = 0;
    return work_out(self, error);
}

static bool check_machine_limits(quote *self, bl_error *error)
{
    const bl_job *job = &self->job;
    const bl_queue *queue = &self->site.queues[job->queue];

    const struct {
        const char *name;
        bool broken;
        bl_label limit;
    } limits[] = {
        {"max_walltime", queue->max_walltime && job->limit > queue->max_walltime,
         bl_human_duration(bl_seconds(queue->max_walltime))},
        {"min_cores", job->cores < queue->min_cores, bl_human_count(queue->min_cores)},
        {"max_cores", queue->max_cores && job->cores > queue->max_cores,
         bl_human_count(queue->max_cores)},
        {"max_nodes", queue->max_nodes && job->nodes > queue->max_nodes,
         bl_human_count(queue->max_nodes)},
    };

    for (size_t i = 0; i < BL_COUNT(limits); i++)
        if (limits[i].broken &&
            !bl_note(&self->working.warnings, error, "the machine's queue has a limit of %s = %s",
                     limits[i].name, limits[i].limit.text))
            return false;
    return true;
}

static bool describe(quote *self, const char *queue, cJSON *result, bl_error *error)
{
    cJSON *job = bl_json_add_object(result, "job"), *charge = bl_json_add_object(result, "charge");
    bl_json_add_text(job, "queue", queue);
    bl_json_add_number(job, "cores", self->job.cores);
    bl_json_add_number(job, "memory_bytes", (double)self->job.memory);
    bl_json_add_number(job, "gpus", self->job.gpus);
    bl_json_add_number(job, "nodes", self->job.nodes ? (double)self->job.nodes : (double)NAN);
    bl_json_add_number(job, "walltime", bl_seconds(self->job.runtime));
    bl_json_add_number(charge, "total", price_of(self, &self->job));
    bl_json_add_text(charge, "unit", self->billing->unit);
    bl_json_add_text(result, "charging", self->billing->name);
    bl_json_add_text(charge, "set_by", self->working.set_by);
    bl_result_add_sentences(charge, "steps", &self->working.steps);
    bl_result_add_sentences(charge, "cheaper", &self->working.advice);
    bl_result_add_sentences(charge, "warnings", &self->working.warnings);
    for (size_t i = 0; i < self->working.warnings.count; i++)
        if (!bl_note(&self->notes, error, "The request breaks a rule: %s.",
                     self->working.warnings.items[i]))
            return false;
    bl_result_add_notes(result, &self->notes);
    bl_result_add_notes(result, &self->working.caveats);
    return bl_json_check(result, error);
}

static bool name_gpu_type(quote *self, const char *type, bl_error *error)
{
    bl_wish_table *table = &self->log.names.wishes;
    bl_wishes wishes = {0};
    if (!type)
        return true;
    if (self->job.gpus == 0)
        return bl_fail(error, "--gpu-type needs --gpus");
    return bl_names_intern(&table->texts, type, strlen(type), &wishes.gpu_type, error) &&
           bl_wishes_intern(table, &wishes, &self->job.wishes, error);
}

cJSON *bl_quote(const bl_scenario *scenario, const bl_quote_request *request, bl_error *error)
{
    bl_billing billing = {0};
    quote self = {.billing = &billing,
                  .job = {.runtime = request->walltime,
                          .limit = request->walltime,
                          .memory = request->memory,
                          .cores = (int32_t)request->cores,
                          .gpus = (int32_t)request->gpus,
                          .nodes = (int32_t)request->nodes,
                          .used = BL_USAGE_UNKNOWN}};
    const char *queue = request->queue;
    cJSON *result = bl_result_create(scenario, BL_OPTIONS_MACHINE | BL_OPTIONS_CHARGING, NULL);
    bool ok = (!queue || bl_names_intern(&self.log.names.queues, queue, strlen(queue),
                                         &self.job.queue, error)) &&
              name_gpu_type(&self, request->gpu_type, error) &&
              bl_site_init(&self.site, scenario, &self.log, error) &&
              bl_notes_add_all(&self.notes, &self.site.notes, error) &&
              bl_billing_init(&billing, scenario, &self.log, &self.site, 0, &self.notes, error) &&
              work_out_on_site(&self, queue, error) && advise(&self, error) &&
              check_machine_limits(&self, error) && describe(&self, queue, result, error);
    bl_notes_free(&self.notes);
    bl_working_free(&self.working);
    bl_billing_free(&billing);
    bl_site_free(&self.site);
    bl_workload_free(&self.log);
    if (ok)
        return result;
    cJSON_Delete(result);
    return NULL;
}
