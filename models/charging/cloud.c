/* A job pays a fraction of a virtual machine's price, as Seqera estimates the cost of a task,
 * but with its share of the GPUs counted too. */
#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/suggest.h"
#include "models/charging/charging.h"

typedef struct cloud_config {
    const char *vm, *prices;
} cloud_config;

typedef struct vm_type {
    const char *name;
    int64_t cores, memory, gpus;
    double price;   /* per hour */
    bool burstable; /* the price buys only a part of its cores' time */
} vm_type;

typedef struct cloud_tariff {
    bl_tariff base;
    cJSON *tree; /* which the texts point into */
    const char *description, *date;
    BL_VEC(vm_type) types; /* in order of preference */
    const vm_type *named;
    const bl_workload *log;
} cloud_tariff;

static const bl_param table_params[] = {
    {BL_PARAM(cloud_tariff, description, "description", TEXT, "your price table", NULL)},
    {BL_PARAM(cloud_tariff, date, "date", TEXT, NULL, NULL), .required = true},
    {BL_PARAM(cloud_tariff, base.unit, "unit", TEXT, "USD", NULL)},
    {0},
};

#define VM(field, kind) BL_PARAM(vm_type, field, #field, kind, NULL, NULL)

static const bl_param vm_params[] = {
    {VM(name, TEXT), .required = true},
    {VM(cores, INTEGER), .min = 1, .max = BL_CORES_MAX, .required = true},
    {VM(memory, SIZE), .required = true},
    {VM(gpus, INTEGER), .max = BL_CORES_MAX},
    {VM(price, REAL), .max = BL_RATE_MAX, .required = true},
    {VM(burstable, FLAG)},
    {0},
};

static const vm_type *find_type(const cloud_tariff *self, const char *name, bl_error *error)
{
    bl_suggestion suggestion = {.unknown = name};
    for (size_t i = 0; i < self->types.count; i++)
        if (strcasecmp(self->types.items[i].name, name) == 0)
            return &self->types.items[i];
    for (size_t i = 0; error && i < self->types.count; i++)
        bl_suggestion_offer(&suggestion, self->types.items[i].name);
    if (error)
        bl_suggestion_explain(&suggestion, "VM", error);
    return NULL;
}

/* AWS's T family, Google's shared-core types and Azure's B series. */
static bool has_burstable_name(const char *name)
{
    static const char *const patterns[] = {"t[1-9].*", "t[1-9][a-z].*",   "e2-micro",
                                           "e2-small", "e2-medium",       "f1-micro",
                                           "g1-small", "Standard_B[1-9]*"};
    for (size_t i = 0; i < BL_COUNT(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool read_type(void *context, const cJSON *entry, bl_error *error)
{
    cloud_tariff *self = context;
    vm_type type = {0};
    if (!bl_json_configure(entry, vm_params, NULL, &type, error))
        return false;
    if (type.memory < BL_MIB)
        return bl_fail(error, "memory: that is under 1 MiB; give a unit, as in \"16GiB\"");
    if (!bl_json_at(entry, "burstable"))
        type.burstable = has_burstable_name(type.name);
    return find_type(self, type.name, NULL) ? bl_fail(error, "the name is repeated")
                                            : bl_vec_push(&self->types, type, error);
}

/* Burstable types come last, so that one is chosen only if nothing else fits. */
static int by_preference(const void *left, const void *right)
{
    const vm_type *a = left, *b = right;
    int order = a->burstable != b->burstable ? BL_COMPARE(a->burstable, b->burstable)
                                             : BL_COMPARE(a->price, b->price);
    return order ? order : strcmp(a->name, b->name);
}

static bool load(cloud_tariff *self, const cloud_config *config, bl_error *error)
{
    self->tree = bl_charging_read(config->prices, bl_charging_cloud.preset, error);
    if (!self->tree)
        return false;
    if (!bl_json_configure(self->tree, table_params, BL_CHOICES("format", "vms"), self, error) ||
        !bl_charging_read_list(self->tree, "vms", read_type, self, error))
        return bl_fail_in(error, "%s", config->prices ? config->prices : bl_charging_cloud.preset);
    bl_sort(self->types.items, self->types.count, sizeof(vm_type), by_preference);
    self->base.why_unpriced =
        config->vm ? "the VM has no GPU; name another with cloud:vm=NAME"
                   : "no VM is large enough; cloud:vm=NAME spreads a job over several";
    if (config->vm)
        self->named = find_type(self, config->vm, error);
    return !config->vm || self->named;
}

static void destroy(bl_tariff *tariff)
{
    cloud_tariff *self = (cloud_tariff *)tariff;
    cJSON_Delete(self->tree);
    free(self->types.items);
    free(self);
}

/* A job that asked for no memory still needed what it was seen to use. */
static double memory_of(const bl_job *job)
{
    return job->memory ? (double)job->memory : fmax((double)job->used.peak_memory, 0);
}

/* A job of several nodes has a VM for each. */
static bool fits(const vm_type *type, const bl_job *job, double gpus)
{
    int64_t nodes = BL_MAX(job->nodes, 1);
    return job->cores <= type->cores * nodes && gpus <= (double)(type->gpus * nodes) + 1e-9 &&
           memory_of(job) <= (double)type->memory * (double)nodes;
}

static const vm_type *choose(const cloud_tariff *self, const bl_job *job, bl_placing where)
{
    if (self->named)
        return job->gpus && !self->named->gpus ? NULL : self->named;
    double gpus = bl_gpus_billed(self->log, job, where);
    for (size_t i = 0; i < self->types.count; i++)
        if (fits(&self->types.items[i], job, gpus))
            return &self->types.items[i];
    return NULL;
}

static bool is_priced_by_peak(const void *tariff, const bl_job *job)
{
    return job->memory == 0 && memory_of(job) > 0 && choose(tariff, job, BL_UNPLACED);
}

static bool is_priced_without_memory(const void *tariff, const bl_job *job)
{
    return memory_of(job) == 0 && choose(tariff, job, BL_UNPLACED);
}

static bool is_on_burstable(const void *tariff, const bl_job *job)
{
    const vm_type *type = choose(tariff, job, BL_UNPLACED);
    return type && type->burstable;
}

#define SURPLUS "if it is kept busy, it is slowed or billed for surplus CPU time, which is left out"

static bool note_doubts(const cloud_tariff *self, const bl_workload *log, bl_notes *notes,
                        bl_error *error)
{
    const bl_job *example = NULL;
    size_t by_peak = bl_count_billed(log, is_priced_by_peak, self, NULL);
    size_t bursting = bl_count_billed(log, is_on_burstable, self, &example);
    return (by_peak == 0 || bl_note(notes, error,
                                    "%s asked for no memory. The recorded peak stands in for the "
                                    "request, so the charge may be too low.",
                                    bl_human_tally((double)by_peak, "job").text)) &&
           bl_note_no_memory(bl_count_billed(log, is_priced_without_memory, self, NULL), notes,
                             error) &&
           (!example ||
            bl_note(notes, error,
                    "The price of %s is that of a burstable VM such as %.60s: " SURPLUS ".",
                    bl_human_tally((double)bursting, "job").text,
                    choose(self, example, BL_UNPLACED)->name));
}

static bl_tariff *create(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error)
{
    cloud_tariff *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->log = scope->log;
    if (load(self, config, error) && note_doubts(self, scope->log, notes, error))
        return &self->base;
    destroy(&self->base);
    return NULL;
}

/* The fractions of a VM that a job holds. */
typedef struct holding {
    double cpu, memory, gpu, largest;
} holding;

static holding holding_of(const vm_type *type, const bl_job *job, double gpus)
{
    holding held = {.cpu = job->cores / (double)type->cores,
                    .memory = memory_of(job) / (double)type->memory,
                    .gpu = job->gpus ? gpus / (double)type->gpus : 0};
    held.largest = fmax(held.cpu, fmax(held.memory, held.gpu));
    return held;
}

static double price(const bl_tariff *tariff, const bl_job *job, bl_placing where, bl_time elapsed)
{
    const cloud_tariff *self = (const cloud_tariff *)tariff;
    const vm_type *type = choose(self, job, where);
    double gpus = bl_gpus_billed(self->log, job, where);
    return type ? type->price * holding_of(type, job, gpus).largest * bl_hours(elapsed) : NAN;
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    const cloud_tariff *self = (const cloud_tariff *)tariff;
    const vm_type *type = choose(self, job, BL_UNPLACED);
    if (!type)
        return bl_fail(error, "the job cannot be priced, because %s", tariff->why_unpriced);
    double gpus = bl_gpus_billed(self->log, job, BL_UNPLACED);
    holding held = holding_of(type, job, gpus);
    working->set_by = held.largest == held.cpu      ? "cores"
                      : held.largest == held.memory ? "memory"
                                                    : "gpus";
    working->memory_per_core = (double)type->memory / (double)type->cores;
    bl_notes *steps = &working->steps;
    return bl_note(steps, error, "%s%s (%s, %s)", type->name,
                   self->named || type->burstable ? "" : ", the cheapest that fits at full speed",
                   self->description, self->date) &&
           bl_note(steps, error, "CPU share: %d / %lld = %g", job->cores, (long long)type->cores,
                   held.cpu) &&
           bl_note(steps, error, "memory share: %g GiB / %g GiB = %g", bl_gib(memory_of(job)),
                   bl_gib((double)type->memory), held.memory) &&
           (!job->gpus || bl_note(steps, error, "GPU share: %g / %lld = %g", gpus,
                                  (long long)type->gpus, held.gpu)) &&
           bl_note(steps, error, "%g %s an hour x %g, the largest share, x %g h", type->price,
                   tariff->unit, held.largest, bl_hours(elapsed)) &&
           bl_note(steps, error,
                   "(storage, network, idle parts of VMs and discounts are left out)") &&
           (!type->burstable || bl_note(&working->caveats, error,
                                        "%.60s is a burstable VM: " SURPLUS ".", type->name)) &&
           (fits(type, job, gpus) ||
            bl_note(&working->warnings, error,
                    "a job must fit one %s, so this one is priced as spread over several",
                    type->name));
}

static const bl_param params[] = {
    {BL_PARAM(cloud_config, vm, "vm", TEXT, NULL, "a VM type (default: the cheapest that fits)")},
    {BL_PARAM(cloud_config, prices, "prices", PATH, NULL,
              "a price table as JSON (default: a dated one for AWS)")},
    {0},
};

const bl_charging_model bl_charging_cloud = {
    .component = {.name = "cloud",
                  .summary = "A VM's price x the largest share of its CPUs, memory or GPUs x hours",
                  .params = params,
                  .config_size = sizeof(cloud_config)},
    .preset = BL_CHARGING_PRESET("cloud"),
    .create = create,
    .destroy = destroy,
    .price = price,
    .explain = explain,
};
