/* Slurm's TRESBillingWeights, as tres.shtml and assoc_mgr.c define them. */
#include <math.h>
#include <string.h>
#include <strings.h>

#include "models/charging/charging.h"
#include "sim/tres.h"

/* The kinds that have a parameter of their own, and a line in an explanation. */
#define SINGLE_KINDS (BL_TRES_GPU + 1)

typedef struct slurm_config {
    const char *weights, *single[SINGLE_KINDS];
    int mode; /* bl_billing_mode */
} slurm_config;

typedef struct weights {
    bl_tres_weights all;
    double of[SINGLE_KINDS];
    bool are_assumed; /* nobody gave any, so a job's recorded billing is the better word */
    const bl_tres_weight *first_typed; /* the first weight of a type of GPU; may be NULL */
    const char *gpu_type;              /* that all the queue's GPUs have; may be NULL */
} weights;

typedef struct slurm_tariff {
    bl_tariff base;
    bl_billing_mode mode;
    const bl_job_names *names;
    const bl_asks *asks;
    size_t queues;
    weights by_queue[];
} slurm_tariff;

static const char *const tres_names[SINGLE_KINDS] = {"CPU", "Mem", "Node", "GRES/gpu"};

/* The parameters, else the queue's own weights, else Slurm's default of CPUs alone. */
static bool choose_weights(const slurm_config *config, const char *of_queue, weights *into,
                           bl_error *error)
{
    bool given = config->weights != NULL;
    if (given && !bl_tres_weights_parse(&into->all, config->weights, 0, error))
        return bl_fail_in(error, "weights");
    for (size_t kind = 0; kind < SINGLE_KINDS; kind++) {
        given |= config->single[kind] != NULL;
        if (config->single[kind] &&
            !bl_tres_weights_set(&into->all, tres_names[kind], config->single[kind], 0, error))
            return false;
    }
    into->are_assumed = !given && !of_queue;
    return given || bl_tres_weights_parse(&into->all, of_queue ? of_queue : "CPU=1", 0, error);
}

static bool sort_weights(weights *self, bl_notes *notes, bl_error *error)
{
    for (size_t i = 0; i < self->all.count; i++) {
        const bl_tres_weight *each = &self->all.items[i];
        if (each->tres.kind < SINGLE_KINDS)
            self->of[each->tres.kind] = each->weight;
        else if (each->tres.kind == BL_TRES_GPU_TYPE && !self->first_typed)
            self->first_typed = each;
        else if (each->tres.kind == BL_TRES_UNCOUNTED &&
                 !bl_note(notes, error,
                          "The billing weight of %s is left out: jobs do not record it.",
                          each->tres.member))
            return false;
    }
    return true;
}

static bool validate(const void *config, bl_error *error)
{
    weights tried = {0};
    bool ok = choose_weights(config, NULL, &tried, error);
    free(tried.all.items);
    return ok;
}

static const char *sole_gpu_type(const bl_machine *machine, const bl_queue *queue)
{
    const char *type = NULL;
    for (size_t g = 0; machine && g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        if (group->each.gpus == 0 || !bl_machine_admits(machine, g, queue, ""))
            continue;
        if (!group->gpu_type || strchr(group->gpu_type, ',') ||
            (type && strcasecmp(type, group->gpu_type) != 0))
            return NULL;
        type = group->gpu_type;
    }
    return type;
}

/* Slurm bills the type that a job was given. NULL if nothing says which that is. */
static const char *gpu_type_of(const slurm_tariff *self, const bl_job *job, bl_placing where)
{
    bl_name type = bl_job_wishes(self->names, job)->gpu_type;
    if (where.gpu_type && !strchr(where.gpu_type, ','))
        return where.gpu_type;
    bl_ask ask = bl_asks_get(self->asks, job->id);
    type = type ? type : ask.billed_gpu_type ? ask.billed_gpu_type : ask.wishes.gpu_type;
    return type ? bl_names_text(&self->names->wishes.texts, type)
                : self->by_queue[job->queue].gpu_type;
}

static bool lacks_gpu_type(const void *tariff, const bl_job *job)
{
    const slurm_tariff *self = tariff;
    return job->gpus > 0 && self->by_queue[job->queue].first_typed &&
           !gpu_type_of(self, job, BL_UNPLACED);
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

static bool note_gpu_types(const slurm_tariff *self, const bl_workload *log, bl_notes *notes,
                           bl_error *error)
{
    bool is_typed = false;
    for (size_t queue = 0; queue < self->queues; queue++)
        is_typed |= self->by_queue[queue].first_typed != NULL;
    size_t lacking = is_typed ? bl_count_billed(log, lacks_gpu_type, self, NULL) : 0;
    return lacking == 0 ||
           bl_note(notes, error,
                   "There is no GPU type for %s, so the first billing weight of a type is charged, "
                   "unless GRES/gpu has one.",
                   bl_human_tally((double)lacking, "job").text);
}

static void destroy(bl_tariff *tariff)
{
    slurm_tariff *self = (slurm_tariff *)tariff;
    for (size_t queue = 0; queue < self->queues; queue++)
        free(self->by_queue[queue].all.items);
    free(self);
}

static bl_tariff *create(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error)
{
    const bl_names *queues = &scope->log->names.queues;
    slurm_tariff *self =
        bl_alloc(1, sizeof *self + bl_names_count(queues) * sizeof(weights), error);
    if (!self)
        return NULL;
    self->base.unit = "billing-hours";
    self->mode = (bl_billing_mode)((const slurm_config *)config)->mode;
    self->names = &scope->log->names;
    self->asks = &scope->log->asks;
    self->queues = bl_names_count(queues);
    bool ok = true;
    for (bl_name queue = 0; ok && queue < self->queues; queue++) {
        weights *own = &self->by_queue[queue];
        ok = (choose_weights(config, scope->queues[queue].billing_weights, own, error) ||
              bl_fail_in(error, "billing_weights of the queue '%.60s'",
                         bl_names_text(queues, queue))) &&
             sort_weights(own, notes, error);
        if (own->first_typed)
            own->gpu_type = sole_gpu_type(scope->machine, &scope->queues[queue]);
    }
    if (ok && note_source(self, scope->log, notes, error) &&
        note_gpu_types(self, scope->log, notes, error))
        return &self->base;
    destroy(&self->base);
    return NULL;
}

/* How many the job has of a type of GPU, or of a licence. */
static double amount_of_member(const slurm_tariff *self, const bl_job *job, bl_placing where,
                               const bl_tres_weight *weight)
{
    const weights *own = &self->by_queue[job->queue];
    if (weight->tres.kind == BL_TRES_GPU_TYPE) {
        const char *type = gpu_type_of(self, job, where);
        bool has_it = type ? strcasecmp(type, weight->tres.member) == 0
                           : weight == own->first_typed && own->of[BL_TRES_GPU] == 0;
        return has_it ? job->gpus : 0;
    }
    bl_need need;
    const char *needs = bl_names_text(&self->names->needs, job->needs);
    while (weight->tres.kind == BL_TRES_LICENCE && bl_needs_next(&needs, &need))
        if (strcmp(need.type->name, "licenses") == 0 &&
            strcasecmp(need.member, weight->tres.member) == 0)
            return need.amount;
    return 0;
}

typedef struct billing {
    double amount[SINGLE_KINDS], term[SINGLE_KINDS], typed_gpus, licences;
    double exact; /* Slurm shows and charges only the whole part */
} billing;

static billing work_out(const slurm_tariff *self, const bl_job *job, bl_placing where)
{
    const bl_tres_weights *all = &self->by_queue[job->queue].all;
    billing b = {.amount = {job->cores, (double)job->memory / (double)BL_MIB,
                            where.nodes ? where.nodes : BL_MAX(job->nodes, 1), job->gpus}};
    bl_bill bill = {.mode = self->mode};
    for (size_t i = 0; i < all->count; i++) {
        const bl_tres_weight *each = &all->items[i];
        bl_tres_kind kind = each->tres.kind;
        double term =
            each->weight *
            (kind < SINGLE_KINDS ? b.amount[kind] : amount_of_member(self, job, where, each));
        *(kind < SINGLE_KINDS        ? &b.term[kind]
          : kind == BL_TRES_GPU_TYPE ? &b.typed_gpus
                                     : &b.licences) += term;
        bl_bill_add(&bill, kind, term);
    }
    b.exact = bl_bill_total(&bill);
    return b;
}

static double price(const bl_tariff *tariff, const bl_job *job, bl_placing where, bl_time elapsed)
{
    if (takes_recorded(tariff, job))
        return (double)job->used.billing * bl_hours(elapsed);
    return floor(work_out((const slurm_tariff *)tariff, job, where).exact) * bl_hours(elapsed);
}

static double usage_rate(const bl_tariff *tariff, const bl_job *job)
{
    return takes_recorded(tariff, job)
               ? (double)job->used.billing
               : work_out((const slurm_tariff *)tariff, job, BL_UNPLACED).exact;
}

/* The resource whose term is the whole billing, or "sum". */
static const char *decisive_resource(const billing *b)
{
    static const char *const resources[SINGLE_KINDS] = {"cores", "memory", "nodes", "gpus"};
    for (size_t kind = 0; kind < SINGLE_KINDS; kind++)
        if (b->term[kind] >= b->exact)
            return resources[kind];
    return b->typed_gpus >= b->exact ? resources[BL_TRES_GPU] : "sum";
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    static const char *const rules[] = {"their sum", "the largest",
                                        "the GPUs plus the largest of the rest"};
    const slurm_tariff *self = (const slurm_tariff *)tariff;
    const double *weight = self->by_queue[job->queue].of;
    billing b = work_out(self, job, BL_UNPLACED);
    working->set_by = decisive_resource(&b);
    if (weight[BL_TRES_MEMORY] > 0)
        working->memory_per_core = weight[BL_TRES_CPU] / weight[BL_TRES_MEMORY] * (double)BL_MIB;
    for (size_t kind = 0; kind < SINGLE_KINDS; kind++) {
        double unit = kind == BL_TRES_MEMORY ? 1024 : 1;
        if (weight[kind] > 0 &&
            !bl_note(&working->steps, error, "%s: %g%s x %g = %g", tres_names[kind],
                     b.amount[kind] / unit, kind == BL_TRES_MEMORY ? " GiB" : "",
                     weight[kind] * unit, b.term[kind]))
            return false;
    }
    return (b.typed_gpus == 0 ||
            bl_note(&working->steps, error, "GPUs by their type: %g", b.typed_gpus)) &&
           (b.licences == 0 ||
            bl_note(&working->steps, error, "licences, which are always added: %g", b.licences)) &&
           bl_note(&working->steps, error, "billing is %s: %g", rules[self->mode], b.exact) &&
           bl_note(&working->steps, error, "%.0f (its whole part) x %g h", floor(b.exact),
                   bl_hours(elapsed));
}

#define PARAM(...) BL_PARAM(slurm_config, __VA_ARGS__)

static const bl_param params[] = {
    {PARAM(weights, "weights", TEXT, NULL,
           "TRESBillingWeights, in quotes (default: each queue's, the log's billing, or CPU=1)")},
    {PARAM(single[BL_TRES_CPU], "cpu", TEXT, NULL, "the weight of a CPU")},
    {PARAM(single[BL_TRES_MEMORY], "mem", TEXT, NULL,
           "the weight of a MiB, or as in 0.25G of a GiB")},
    {PARAM(single[BL_TRES_GPU], "gpu", TEXT, NULL, "the weight of a GPU")},
    {PARAM(single[BL_TRES_NODE], "node", TEXT, NULL, "the weight of a node")},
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
    .destroy = destroy,
    .price = price,
    .usage_rate = usage_rate,
    .explain = explain,
};
