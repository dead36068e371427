/* Tenants compete for memory bandwidth, L3 cache and network, and all jobs for storage if its
 * bandwidth is given. docs/reference/coscheduling.md has the equations. */
#include <math.h>

#include "models/interference/model.h"
#include "models/interference/storage.h"

enum {
    CPU,
    GPU,
    CLASSES
};

enum {
    ISOLATE_NETWORK = 1,
    ISOLATE_MEMORY = 2
}; /* the bits of a position in `isolation` */

enum {
    HARD,
    SOFT,
    SOFT_MEMORY
};

enum {
    SHARED_NIC,
    DEDICATED_NIC
};

typedef struct settings {
    int isolation, caps, nic;
    double fractions[BL_CONTENDED][CLASSES]; /* 0 where none was given */
    double boost;
    int64_t storage; /* bytes a second; 0 if there is always enough */
    bool storage_qos;
} settings;

typedef struct contention {
    settings settings; /* with every fraction filled in */
    bl_file_system file_system;
    bl_app apps[];
} contention;

/* One resource of one node. */
typedef struct contest {
    const contention *model;
    const bl_tenant *tenants;
    size_t count;
    bl_contended resource;
    bl_harm *harms; /* a tenant's entry holds its demand until its harm is known */
} contest;

static int class_of(const bl_tenant *tenant)
{
    return tenant->amount.gpus > 0 ? GPU : CPU;
}

static double *entry(const contest *self, size_t i)
{
    return &self->harms[i].of[self->resource];
}

/* Replaces a tenant's demand with the slowing that it suffers when it is granted `grant`. `others`
 * is what the other tenants are granted together. */
static inline void settle(const contest *self, size_t i, double grant, double weight, double others)
{
    double demand = *entry(self, i);
    if (demand == 0)
        return;
    double pain = self->resource == BL_L3_CACHE
                      ? 1 - grant / demand
                      : demand / grant - 1 + (1 - weight) * others * others * others;
    *entry(self, i) = pain * self->model->apps[self->tenants[i].app].sensitivity[self->resource];
}

/* Without isolation weights follow demands, so all lose the same part of what they ask for. With
 * `apart`, each class has the resource to itself. */
static void divide_by_demand(const contest *self, const double demands[CLASSES], bool apart)
{
    double per_demand[CLASSES], kept[CLASSES], granted[CLASSES];
    for (int c = 0; c < CLASSES; c++) {
        double total = apart ? demands[c] : demands[CPU] + demands[GPU];
        per_demand[c] = total > 0 ? 1 / total : 0;
        kept[c] = BL_MIN(per_demand[c], 1);
        granted[c] = BL_MIN(total, 1);
    }
    for (size_t i = 0; i < self->count; i++) {
        int c = class_of(&self->tenants[i]);
        double demand = *entry(self, i), grant = demand * kept[c];
        settle(self, i, grant, demand * per_demand[c], granted[c] - grant);
    }
}

/* A tenant's cores, counted for more or less by its priority. */
static double standing(const contest *self, const bl_tenant *tenant)
{
    return bl_boosted(BL_MAX(tenant->amount.cores, 1), self->model->settings.boost,
                      tenant->priority);
}

/* How an isolated resource is divided. */
typedef struct division {
    double per_standing[CLASSES];
    double total; /* of the weights */
    bool capped;
} division;

typedef struct claim {
    double weight, request;
} claim;

/* A class's fraction goes to its tenants by their cores. Priorities and an absent class then shift
 * the weights, but never their total. */
static division divide(const contest *self)
{
    const settings *set = &self->model->settings;
    const double *fractions = set->fractions[self->resource];
    division result = {.total = fractions[CPU] + fractions[GPU],
                       .capped = self->resource == BL_L3_CACHE
                                     ? set->caps != SOFT
                                     : self->resource == BL_MEMORY_BANDWIDTH && set->caps == HARD};
    double cores[CLASSES] = {0}, standings[CLASSES] = {0}, sum = 0;
    for (const bl_tenant *tenant = self->tenants; tenant < self->tenants + self->count; tenant++) {
        cores[class_of(tenant)] += BL_MAX(tenant->amount.cores, 1);
        standings[class_of(tenant)] += standing(self, tenant);
    }
    for (int c = 0; c < CLASSES; c++) {
        result.per_standing[c] = cores[c] > 0 ? fractions[c] / cores[c] : 0;
        sum += result.per_standing[c] * standings[c];
    }
    for (int c = 0; c < CLASSES; c++)
        result.per_standing[c] *= result.total / sum;
    return result;
}

static inline claim claim_of(const contest *self, const division *rule, size_t i)
{
    const bl_tenant *tenant = &self->tenants[i];
    double weight = rule->per_standing[class_of(tenant)] * standing(self, tenant);
    double demand = *entry(self, i);
    return (claim){weight, rule->capped ? BL_MIN(demand, weight) : demand};
}

/* Finds the level at which grants of min(request, level x weight) fill the capacity. Each round
 * satisfies the tenants that ask for no more than the present level, and raises the level by
 * dividing what they leave among the rest. */
static double water_level(const contest *self, const division *rule)
{
    for (double level = 1 / rule->total;;) {
        double left = 1, thirsty = 0;
        for (size_t i = 0; i < self->count; i++) {
            claim each = claim_of(self, rule, i);
            if (each.request <= level * each.weight)
                left -= each.request;
            else
                thirsty += each.weight;
        }
        if (thirsty == 0 || left / thirsty <= level)
            return level;
        level = left / thirsty;
    }
}

static void divide_by_weight(const contest *self)
{
    division rule = divide(self);
    double requested = 0;
    for (size_t i = 0; i < self->count; i++)
        requested += claim_of(self, &rule, i).request;
    double level = requested > 1 ? water_level(self, &rule) : INFINITY;
    for (size_t i = 0; i < self->count; i++) {
        claim each = claim_of(self, &rule, i);
        double grant = BL_MIN(each.request, level * each.weight);
        settle(self, i, grant, each.weight, BL_MIN(requested, 1) - grant);
    }
}

static void assess(const void *state, const bl_node_group *node, const bl_tenant *tenants,
                   size_t count, bl_harm *harms)
{
    (void)node;
    const contention *model = state;
    double demands[BL_CONTENDED][CLASSES] = {{0}};
    for (size_t i = 0; i < count; i++) {
        const bl_app *app = &model->apps[tenants[i].app];
        double part = bl_app_part(app, tenants[i].amount.cores);
        for (size_t r = 0; r < BL_CONTENDED; r++) {
            harms[i].of[r] = part * app->demand[r];
            demands[r][class_of(&tenants[i])] += harms[i].of[r];
        }
    }
    for (bl_contended r = 0; r < BL_CONTENDED; r++) {
        contest each = {model, tenants, count, r, harms};
        bool apart = r == BL_NETWORK && model->settings.nic == DEDICATED_NIC;
        int isolation = r == BL_NETWORK ? ISOLATE_NETWORK : ISOLATE_MEMORY;
        if (!apart && model->settings.isolation & isolation)
            divide_by_weight(&each);
        else
            divide_by_demand(&each, demands[r], apart);
    }
}

static bool note_storage(const settings *set, bl_notes *notes, bl_error *error)
{
    return set->storage == 0 ||
           bl_note(notes, error,
                   "The model of storage and the presets' demands on it are assumed, and fitted to "
                   "no measurement. An application of --apps uses "
                   "only the \"storage\" that it states.");
}

static const bl_storage *storage_of(const void *state)
{
    const contention *model = state;
    return model->settings.storage > 0 ? &model->file_system.storage : NULL;
}

static void *create(const void *config, bl_apps *apps, bl_notes *notes, bl_error *error)
{
    static const double usual_gpu_fractions[BL_CONTENDED] = {0.3, 0.3, 0.9};
    const settings *set = config;
    if (!note_storage(set, notes, error))
        return NULL;
    contention *model = bl_alloc(1, sizeof *model + apps->list.count * sizeof(bl_app), error);
    if (!model)
        return NULL;
    model->settings = *set;
    model->file_system = bl_file_system_of(set->storage, set->storage_qos, set->boost, model->apps);
    for (size_t r = 0; r < BL_CONTENDED; r++) {
        double *fractions = model->settings.fractions[r];
        if (fractions[GPU] == 0)
            fractions[GPU] = fractions[CPU] > 0 ? 1 - fractions[CPU] : usual_gpu_fractions[r];
        if (fractions[CPU] == 0)
            fractions[CPU] = 1 - fractions[GPU];
    }
    for (size_t app = 0; app < apps->list.count; app++)
        model->apps[app] = apps->list.items[app];
    return model;
}

static bool validate(const void *config, bl_error *error)
{
    const settings *set = config;
    for (size_t r = 0; r < BL_CONTENDED; r++) {
        const char *name = bl_contended_names[r];
        double sum = set->fractions[r][CPU] + set->fractions[r][GPU];
        if (sum > 1 + 1e-9)
            return bl_fail(error,
                           "the shares gpu-%s and cpu-%s add up to %g, which is more than 1; "
                           "lower one, or leave one out to give it the rest",
                           name, name, sum);
        if (sum > 0 && !(set->isolation & (r == BL_NETWORK ? ISOLATE_NETWORK : ISOLATE_MEMORY)))
            return bl_fail(error, "a share of %s needs isolation=%s or isolation=all", name,
                           r == BL_NETWORK ? "qos" : "mpam");
    }
    if (set->storage_qos && set->storage == 0)
        return bl_fail(error, "storage-qos needs the file system's bandwidth, as in storage=100GB");
    return set->boost == 0 || set->isolation || set->storage_qos ||
           bl_fail(error, "boost needs isolation=qos, mpam or all, or storage-qos=yes, since "
                          "nothing else can enforce a share");
}

#define FRACTION(resource, class, name, help)                                                      \
    {                                                                                              \
        BL_PARAM(settings, fractions[resource][class], name, REAL, NULL, help), .min = 0.01,       \
                                                                                .max = 0.99        \
    }

static const bl_param params[] = {
    {BL_PARAM(settings, isolation, "isolation", CHOICE, "none",
              "qos divides the network, mpam memory bandwidth and L3"),
     .choices = BL_CHOICES("none", "qos", "mpam", "all")},
    {BL_PARAM(settings, caps, "caps", CHOICE, "hard", "soft MPAM caps lend out what is unused"),
     .choices = BL_CHOICES("hard", "soft", "soft-memory")},
    {BL_PARAM(settings, nic, "nic", CHOICE, "shared", "whether GPU jobs have a NIC of their own"),
     .choices = BL_CHOICES("shared", "dedicated")},
    FRACTION(BL_MEMORY_BANDWIDTH, GPU, "gpu-memory", "GPU jobs' share of bandwidth, usually 0.3"),
    FRACTION(BL_MEMORY_BANDWIDTH, CPU, "cpu-memory", "CPU jobs' share of it, usually the rest"),
    FRACTION(BL_L3_CACHE, GPU, "gpu-l3", "GPU jobs' share of the cache, usually 0.3"),
    FRACTION(BL_L3_CACHE, CPU, "cpu-l3", "CPU jobs' share of it, usually the rest"),
    FRACTION(BL_NETWORK, GPU, "gpu-network", "GPU jobs' weight on the network, usually 0.9"),
    FRACTION(BL_NETWORK, CPU, "cpu-network", "CPU jobs' weight on it, usually the rest"),
    {BL_PARAM(settings, storage, "storage", SIZE, NULL,
              "what the file system moves in a second, for all nodes together")},
    {BL_PARAM(settings, storage_qos, "storage-qos", FLAG, "no",
              "whether it is divided by the jobs' sizes")},
    {BL_PARAM(settings, boost, "boost", REAL, "0",
              "how much each step of priority adds to a job's weight"),
     .max = 100},
    {0},
};

const bl_interference_model bl_contention_model = {
    .component = {"contention", "Jobs compete for memory bandwidth, L3 cache, network and storage",
                  params, sizeof(settings), validate},
    .create = create,
    .assess = assess,
    .storage = storage_of,
};
