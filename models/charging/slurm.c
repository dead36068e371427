/* Slurm's TRESBillingWeights, as tres.shtml and assoc_mgr.c define them. */
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "models/charging/charging.h"
#include "sim/resource.h"

enum {
    CPU,
    MEMORY,
    NODE,
    GPU,
    TRES_COUNT
};

typedef enum billing_mode {
    SUM,
    MAX_TRES,
    MAX_TRES_GRES
} billing_mode;

typedef struct slurm_config {
    const char *weights, *single[TRES_COUNT];
    int mode;
} slurm_config;

typedef struct weights {
    double of[TRES_COUNT]; /* that of memory is per GiB */
    /* What the licences come to for each of the log's texts of needs. Both are NULL when the
     * weights are only being checked. */
    const bl_names *needs;
    double *of_needs;
    bool are_assumed; /* nobody gave any, so a job's recorded billing is the better word */
} weights;

typedef struct slurm_tariff {
    bl_tariff base;
    billing_mode mode;
    weights by_queue[]; /* followed, in the same block, by what their `of_needs` point to */
} slurm_tariff;

static const char *const tres_names[TRES_COUNT] = {"CPU", "Mem", "Node", "GRES/gpu"};

/* A weight of memory is per MiB, unless it ends in another unit. */
static bool parse_weight(size_t tres, const char *text, weights *into, bl_error *error)
{
    static const char units[] = "KMGTP";
    double weight = 0;
    const char *end = bl_scan_real(text, &weight);
    if (end && tres == MEMORY) {
        const char *unit = strchr(units, *end ? toupper((unsigned char)*end++) : 'M');
        weight = unit ? weight * pow(1024, (double)(strchr(units, 'G') - unit)) : -1;
    }
    into->of[tres] = weight;
    return (end && !*end && weight >= 0 && weight <= BL_RATE_MAX) ||
           bl_fail(error, "%s: '%.60s' is not a weight such as 2, or for memory 0.25G",
                   tres_names[tres], text);
}

static bool set_licence_weight(const char *licence, const char *text, weights *into,
                               bl_error *error)
{
    double weight;
    const char *end = bl_scan_real(text, &weight);
    if (!end || *end || weight < 0 || weight > BL_RATE_MAX)
        return bl_fail(error, "License/%.60s: '%.60s' is not a weight such as 2", licence, text);
    for (bl_name n = 1; into->needs && n < bl_names_count(into->needs); n++) {
        bl_need need;
        for (const char *rest = bl_names_text(into->needs, n); bl_needs_next(&rest, &need);)
            if (strcmp(need.type->name, "licenses") == 0 && strcasecmp(need.member, licence) == 0)
                into->of_needs[n] += weight * need.amount;
    }
    return true;
}

static bool set_weight(const char *key, const char *text, weights *into, bl_notes *notes,
                       bl_error *error)
{
    static const char typed_gpu[] = "GRES/gpu:", licence[] = "License/";
    bl_suggestion suggestion = {.unknown = key};
    for (size_t tres = 0; tres < TRES_COUNT; tres++) {
        if (strcasecmp(key, tres_names[tres]) == 0)
            return parse_weight(tres, text, into, error);
        bl_suggestion_offer(&suggestion, tres_names[tres]);
    }
    if (strcasecmp(key, "gpu") == 0)
        return parse_weight(GPU, text, into, error);
    if (strncasecmp(key, typed_gpu, strlen(typed_gpu)) == 0 && into->of[GPU] == 0)
        return parse_weight(GPU, text, into, error) &&
               bl_note(notes, error,
                       "Jobs have no GPU type, so the billing weight of %s applies "
                       "to any GPU, unless GRES/gpu has one.",
                       key);
    if (strncasecmp(key, licence, strlen(licence)) == 0)
        return set_licence_weight(key + strlen(licence), text, into, error);
    if (strchr(key, '/') || strcasecmp(key, "Energy") == 0 || strcasecmp(key, "VMem") == 0 ||
        strcasecmp(key, "Pages") == 0)
        return bl_note(notes, error, "The billing weight of %s is left out: jobs do not record it.",
                       key);
    return bl_fail_unknown(&suggestion, "TRES", error);
}

static bool parse_weights(const char *list, weights *into, bl_notes *notes, bl_error *error)
{
    char *copy = bl_strdup(list, error), *rest = copy, *key = NULL, *text;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &key, &text, error)) && key)
        ok = set_weight(key, text, into, notes, error);
    free(copy);
    return ok;
}

/* The parameters, else the queue's own weights, else Slurm's default of CPUs alone. */
static bool choose_weights(const slurm_config *config, const char *of_queue, weights *into,
                           bl_notes *notes, bl_error *error)
{
    bool given = config->weights != NULL;
    if (given && !parse_weights(config->weights, into, notes, error))
        return bl_fail_in(error, "weights");
    for (size_t tres = 0; tres < TRES_COUNT; tres++) {
        given |= config->single[tres] != NULL;
        if (config->single[tres] && !parse_weight(tres, config->single[tres], into, error))
            return false;
    }
    into->are_assumed = !given && !of_queue;
    return given || parse_weights(of_queue ? of_queue : "CPU=1", into, notes, error);
}

static bool validate(const void *config, bl_error *error)
{
    bl_notes unused = {0};
    bool ok = choose_weights(config, NULL, &(weights){0}, &unused, error);
    bl_notes_free(&unused);
    return ok;
}

static bool takes_recorded(const void *tariff, const bl_job *job)
{
    return ((const slurm_tariff *)tariff)->by_queue[job->queue].are_assumed &&
           job->used.billing >= 0;
}

static bool takes_cpus(const void *tariff, const bl_job *job)
{
    return ((const slurm_tariff *)tariff)->by_queue[job->queue].are_assumed &&
           job->used.billing < 0;
}

static bool is_recorded_apart(const void *tariff, const bl_job *job)
{
    return takes_recorded(tariff, job) && job->used.billing != (float)job->cores;
}

/* Where every recorded billing is the job's CPUs, the log and Slurm's default agree. */
static bool note_source(const slurm_tariff *self, const bl_workload *log, bl_notes *notes,
                        bl_error *error)
{
    if (bl_count_billed(log, is_recorded_apart, self, NULL) == 0)
        return true;
    size_t lacking = bl_count_billed(log, takes_cpus, self, NULL);
    return bl_note(notes, error,
                   "Where no billing weights are given, a job's billing is the one in the log.") &&
           (lacking == 0 ||
            bl_note(notes, error, "The log has no billing for %s, so the CPUs stand in.",
                    bl_human_tally((double)lacking, "job").text));
}

static bl_tariff *create(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error)
{
    const bl_names *names = &scope->log->names.queues;
    const bl_names *needs = &scope->log->names.needs;
    size_t per_queue = sizeof(weights) + bl_names_count(needs) * sizeof(double);
    slurm_tariff *self = bl_alloc(1, sizeof *self + bl_names_count(names) * per_queue, error);
    if (!self)
        return NULL;
    self->base.unit = "billing-hours";
    self->mode = (billing_mode)((const slurm_config *)config)->mode;
    double *of_needs = (double *)(self->by_queue + bl_names_count(names));
    for (bl_name queue = 0; queue < bl_names_count(names); queue++) {
        self->by_queue[queue] =
            (weights){.needs = needs, .of_needs = of_needs + queue * bl_names_count(needs)};
        if (!choose_weights(config, scope->queues[queue].billing_weights, &self->by_queue[queue],
                            notes, error)) {
            bl_error_prefix(error, "billing_weights of the queue '%.60s'",
                            bl_names_text(names, queue));
            free(self);
            return NULL;
        }
    }
    if (note_source(self, scope->log, notes, error))
        return &self->base;
    free(self);
    return NULL;
}

typedef struct billing {
    double amount[TRES_COUNT], term[TRES_COUNT], licences;
    size_t largest; /* of the terms that the mode takes the maximum of */
    double exact;   /* Slurm keeps only the whole part */
} billing;

static billing work_out(const slurm_tariff *self, const bl_job *job, int32_t nodes)
{
    billing b = {.amount = {job->cores, bl_gib((double)job->memory),
                            nodes ? nodes : BL_MAX(job->nodes, 1), job->gpus}};
    for (size_t tres = 0; tres < TRES_COUNT; tres++) {
        b.term[tres] = b.amount[tres] * self->by_queue[job->queue].of[tres];
        if (self->mode == SUM || (self->mode == MAX_TRES_GRES && tres == GPU))
            b.exact += b.term[tres];
        else if (b.term[tres] > b.term[b.largest])
            b.largest = tres;
    }
    if (self->mode != SUM)
        b.exact += b.term[b.largest];
    /* Licences are on no node, so they are added in every mode. */
    b.licences = self->by_queue[job->queue].of_needs[job->needs];
    b.exact += b.licences;
    return b;
}

static double price(const bl_tariff *tariff, const bl_job *job, int32_t nodes, bl_time elapsed)
{
    if (takes_recorded(tariff, job))
        return (double)job->used.billing * bl_hours(elapsed);
    return floor(work_out((const slurm_tariff *)tariff, job, nodes).exact) * bl_hours(elapsed);
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    static const char *const rules[] = {"their sum", "the largest",
                                        "the GPUs plus the largest of the rest"};
    static const char *const resources[TRES_COUNT] = {"cores", "memory", "nodes", "gpus"};
    const slurm_tariff *self = (const slurm_tariff *)tariff;
    const double *weight = self->by_queue[job->queue].of;
    billing b = work_out(self, job, 0);
    working->set_by = b.exact > b.term[b.largest] ? "sum" : resources[b.largest];
    if (weight[MEMORY] > 0)
        working->memory_per_core = weight[CPU] / weight[MEMORY] * (double)BL_GIB;
    for (size_t tres = 0; tres < TRES_COUNT; tres++)
        if (weight[tres] > 0 &&
            !bl_note(&working->steps, error, "%s: %g%s x %g = %g", tres_names[tres], b.amount[tres],
                     tres == MEMORY ? " GiB" : "", weight[tres], b.term[tres]))
            return false;
    return (b.licences == 0 ||
            bl_note(&working->steps, error, "licences, which are always added: %g", b.licences)) &&
           bl_note(&working->steps, error, "billing is %s: %g", rules[self->mode], b.exact) &&
           bl_note(&working->steps, error, "%.0f (its whole part) x %g h", floor(b.exact),
                   bl_hours(elapsed));
}

#define PARAM(...) BL_PARAM(slurm_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(weights, "weights", TEXT, NULL,
           "TRESBillingWeights, in quotes (default: each queue's, the log's billing, or CPU=1)")},
    {PARAM(single[CPU], "cpu", TEXT, NULL, "the weight of a CPU")},
    {PARAM(single[MEMORY], "mem", TEXT, NULL, "the weight of a MiB, or as in 0.25G of a GiB")},
    {PARAM(single[GPU], "gpu", TEXT, NULL, "the weight of a GPU")},
    {PARAM(single[NODE], "node", TEXT, NULL, "the weight of a node")},
    {PARAM(mode, "mode", CHOICE, "sum", "how the terms combine, as PriorityFlags says"),
     .choices = BL_CHOICES("sum", "max_tres", "max_tres_gres")},
    {0},
};

const bl_charging_model bl_charging_slurm = {
    .component = {.name = "slurm",
                  .summary = "Slurm's billing from TRESBillingWeights x hours",
                  .params = params,
                  .config_size = sizeof(slurm_config),
                  .validate = validate},
    .create = create,
    .destroy = bl_tariff_free,
    .price = price,
    .explain = explain,
};
