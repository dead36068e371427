/* A job pays a fraction of a virtual machine's price, as Seqera estimates the cost of a task. */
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
    double price; /* per hour */
} vm_type;

typedef struct cloud_tariff {
    bl_tariff base;
    cJSON *tree; /* which the texts point into */
    const char *description, *date;
    BL_VEC(vm_type) types; /* cheapest first */
    const vm_type *named;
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

static bool read_type(void *context, const cJSON *entry, bl_error *error)
{
    cloud_tariff *self = context;
    vm_type type = {0};
    if (!bl_json_configure(entry, vm_params, NULL, &type, error))
        return false;
    if (type.memory < BL_MIB)
        return bl_fail(error, "memory: that is under 1 MiB; give a unit, as in \"16GiB\"");
    return find_type(self, type.name, NULL) ? bl_fail(error, "the name is repeated")
                                            : bl_vec_push(&self->types, type, error);
}

static int by_price(const void *left, const void *right)
{
    const vm_type *a = left, *b = right;
    int order = BL_COMPARE(a->price, b->price);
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
    bl_sort(self->types.items, self->types.count, sizeof(vm_type), by_price);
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

static bl_tariff *create(const void *config, const bl_charging_scope *scope, bl_notes *notes,
                         bl_error *error)
{
    (void)scope, (void)notes;
    cloud_tariff *self = bl_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    if (load(self, config, error))
        return &self->base;
    destroy(&self->base);
    return NULL;
}

/* A job of several nodes has a VM for each. */
static bool fits(const vm_type *type, const bl_job *job)
{
    int64_t nodes = BL_MAX(job->nodes, 1);
    return job->cores <= type->cores * nodes && job->gpus <= type->gpus * nodes &&
           (job->memory + nodes - 1) / nodes <= type->memory;
}

static const vm_type *choose(const cloud_tariff *self, const bl_job *job)
{
    if (self->named)
        return job->gpus && !self->named->gpus ? NULL : self->named;
    for (size_t i = 0; i < self->types.count; i++)
        if (fits(&self->types.items[i], job))
            return &self->types.items[i];
    return NULL;
}

static double cpu_fraction(const vm_type *type, const bl_job *job)
{
    return job->cores / (double)type->cores;
}

static double memory_fraction(const vm_type *type, const bl_job *job)
{
    return (double)job->memory / (double)type->memory;
}

static double price(const bl_tariff *tariff, const bl_job *job, int32_t nodes, bl_time elapsed)
{
    (void)nodes;
    const vm_type *type = choose((const cloud_tariff *)tariff, job);
    if (!type)
        return NAN;
    return type->price * fmax(cpu_fraction(type, job), memory_fraction(type, job)) *
           bl_hours(elapsed);
}

static bool explain(const bl_tariff *tariff, const bl_job *job, bl_time elapsed,
                    bl_working *working, bl_error *error)
{
    const cloud_tariff *self = (const cloud_tariff *)tariff;
    const vm_type *type = choose(self, job);
    if (!type)
        return bl_fail(error, "the job cannot be priced, because %s", tariff->why_unpriced);
    double cpu = cpu_fraction(type, job), memory = memory_fraction(type, job);
    working->set_by = memory > cpu ? "memory" : "cores";
    working->memory_per_core = (double)type->memory / (double)type->cores;
    bl_notes *steps = &working->steps;
    return bl_note(steps, error, "%s%s (%s, %s)", type->name,
                   self->named ? "" : ", the cheapest that fits", self->description, self->date) &&
           bl_note(steps, error, "CPU share: %d / %lld = %g", job->cores, (long long)type->cores,
                   cpu) &&
           bl_note(steps, error, "memory share: %g GiB / %g GiB = %g", bl_gib((double)job->memory),
                   bl_gib((double)type->memory), memory) &&
           bl_note(steps, error, "%g %s an hour x %g, the larger share, x %g h", type->price,
                   tariff->unit, fmax(cpu, memory), bl_hours(elapsed)) &&
           bl_note(steps, error,
                   "(storage, network, idle parts of VMs and discounts are left out)") &&
           (fits(type, job) ||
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
                  .summary = "A VM's price x max(CPU share, memory share) x hours",
                  .params = params,
                  .config_size = sizeof(cloud_config)},
    .preset = BL_CHARGING_PRESET("cloud"),
    .create = create,
    .destroy = destroy,
    .price = price,
    .explain = explain,
};
