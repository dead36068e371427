/* Reads and checks a scheme file. */
#include "models/charging/scheme.h"

#include <strings.h>

#include "sim/threads.h"

#define ALIASES_MAX 1000

#define SCHEME(...) BL_PARAM(bl_scheme, __VA_ARGS__, NULL)
#define QUEUE(field, kind) BL_PARAM(bl_scheme_queue, field, #field, kind, NULL, NULL)
#define COUNT_RANGE .min = 1, .max = BL_CORES_MAX
#define TIME_RANGE .min = 0, .max = 1e9

static const bl_param scheme_params[] = {
    {SCHEME(description, "description", TEXT, NULL)},
    {SCHEME(unit, "unit", TEXT, "SU")},
    {SCHEME(rate_per, "rate_per", CHOICE, "core"), .choices = BL_CHOICES("core", "node")},
    {SCHEME(rate_by, "rate_by", CHOICE, "queue"), .choices = BL_CHOICES("queue", "qos")},
    {SCHEME(threads_per_core, "threads_per_core", INTEGER, "1"), .min = 1, .max = BL_THREADS_MAX},
    {SCHEME(default_queue, "default_queue", TEXT, NULL)},
    {0},
};

static const bl_param queue_params[] = {
    {QUEUE(name, TEXT), .required = true},
    {QUEUE(note, TEXT)},
    {QUEUE(rate, REAL), .max = BL_RATE_MAX, .required = true},
    {QUEUE(cores_per_node, INTEGER), COUNT_RANGE},
    {QUEUE(gpus_per_node, INTEGER), .max = BL_CORES_MAX},
    {QUEUE(charge_memory_per_node, SIZE)},
    {QUEUE(charge_memory_per_core, SIZE)},
    {QUEUE(whole_nodes, FLAG)},
    {QUEUE(whole_blocks, FLAG)},
    {QUEUE(min_time, DURATION), TIME_RANGE},
    {QUEUE(discount_from_nodes, INTEGER), COUNT_RANGE},
    {QUEUE(discount_factor, REAL), .min = 0.001, .max = 1},
    {QUEUE(max_nodes, INTEGER), COUNT_RANGE},
    {QUEUE(core_multiple, INTEGER), COUNT_RANGE},
    {QUEUE(min_memory, SIZE)},
    {QUEUE(max_memory_per_node, SIZE)},
    {0},
};

static const bl_param tier_params[] = {
    {BL_PARAM(bl_walltime_tier, max_cores, "max_cores", INTEGER, NULL, NULL), COUNT_RANGE},
    {BL_PARAM(bl_walltime_tier, limit, "limit", DURATION, NULL, NULL), TIME_RANGE,
     .required = true},
    {0},
};

static bool read_tier(void *context, const cJSON *entry, bl_error *error)
{
    bl_scheme_queue *queue = context;
    bl_walltime_tier tier = {0};
    if (!bl_json_configure(entry, tier_params, NULL, &tier, error))
        return false;
    if (queue->tiers.count > 0) {
        int64_t below = queue->tiers.items[queue->tiers.count - 1].max_cores;
        if (!below || (tier.max_cores && tier.max_cores <= below))
            return bl_fail(error, "max_cores must rise, and only the last entry may lack it");
    }
    return bl_vec_push(&queue->tiers, tier, error);
}

static bool check_queue(const bl_scheme *scheme, const bl_scheme_queue *queue, bl_error *error)
{
    bool counts_nodes = scheme->rate_per == BL_PER_NODE || queue->whole_nodes ||
                        queue->gpus_per_node || queue->charge_memory_per_node ||
                        queue->discount_from_nodes || queue->max_nodes ||
                        queue->max_memory_per_node;
    if (counts_nodes && !queue->cores_per_node)
        return bl_fail(error,
                       "the key \"cores_per_node\" is missing, and is needed to count nodes");
    if (queue->charge_memory_per_node && queue->charge_memory_per_core)
        return bl_fail(error, "give charge_memory_per_node or charge_memory_per_core, not both");
    if ((queue->discount_from_nodes > 0) != (queue->discount_factor > 0))
        return bl_fail(error, "give discount_from_nodes and discount_factor together");
    bool has_gpus = queue->gpus_per_node > 0;
    const bl_scheme_queue *twin = bl_scheme_find(scheme, queue->name, has_gpus);
    return !twin ||
           (strcasecmp(twin->name, queue->name) == 0 && (twin->gpus_per_node > 0) != has_gpus) ||
           bl_fail(error, "the name is repeated; only one entry with GPUs and one without may "
                          "share a name");
}

static bool check_aliases(bl_scheme *scheme, const bl_scheme_queue *queue, bl_error *error)
{
    if (!cJSON_IsArray(queue->aliases))
        return bl_fail(error, "aliases: give a list of names, in [ ]");
    scheme->alias_count += (size_t)cJSON_GetArraySize(queue->aliases);
    if (scheme->alias_count > ALIASES_MAX)
        return bl_fail(error, "aliases: the limit is %d in a scheme", ALIASES_MAX);
    for (const cJSON *alias = queue->aliases->child; alias; alias = alias->next) {
        if (!cJSON_IsString(alias) || !*alias->valuestring)
            return bl_fail(error, "aliases: give names in double quotes");
        const bl_scheme_queue *other = bl_scheme_find(scheme, alias->valuestring, false);
        if (other && strcasecmp(other->name, queue->name) != 0)
            return bl_fail(error, "aliases: '%.60s' already stands for %.60s", alias->valuestring,
                           other->name);
    }
    return true;
}

static bool read_queue(void *context, const cJSON *entry, bl_error *error)
{
    bl_scheme *scheme = context;
    bl_scheme_queue queue = {.aliases = bl_json_at(entry, "aliases")};
    if (!bl_json_configure(entry, queue_params, BL_CHOICES("walltime", "aliases"), &queue, error) ||
        !check_queue(scheme, &queue, error) ||
        (queue.aliases && !check_aliases(scheme, &queue, error)))
        return false;
    double cores = (double)queue.cores_per_node;
    queue.memory_per_core = queue.charge_memory_per_node
                                ? (double)queue.charge_memory_per_node / cores
                                : (double)queue.charge_memory_per_core;
    queue.cores_per_gpu = queue.gpus_per_node ? cores / (double)queue.gpus_per_node : 0;
    bool ok = (!bl_json_at(entry, "walltime") ||
               bl_charging_read_list(entry, "walltime", read_tier, &queue, error)) &&
              bl_vec_push(&scheme->queues, queue, error);
    if (!ok)
        free(queue.tiers.items);
    return ok;
}

static bool read_tree(bl_scheme *scheme, bl_error *error)
{
    if (!bl_json_configure(scheme->tree, scheme_params, BL_CHOICES("format", "queues"), scheme,
                           error) ||
        !bl_charging_read_list(scheme->tree, "queues", read_queue, scheme, error))
        return false;
    return !scheme->default_queue || bl_scheme_find(scheme, scheme->default_queue, false) ||
           bl_fail(error, "default_queue: '%.60s' is not among the queues", scheme->default_queue);
}

bool bl_scheme_read(bl_scheme *scheme, const char *path, const char *preset, bl_error *error)
{
    *scheme = (bl_scheme){.tree = bl_charging_read(path, preset, error)};
    return scheme->tree &&
           (read_tree(scheme, error) || bl_fail_in(error, "%s", path ? path : preset));
}

void bl_scheme_free(bl_scheme *scheme)
{
    for (size_t i = 0; i < scheme->queues.count; i++)
        free(scheme->queues.items[i].tiers.items);
    free(scheme->queues.items);
    cJSON_Delete(scheme->tree);
    *scheme = (bl_scheme){0};
}

void bl_scheme_count_threads(bl_scheme *scheme)
{
    int64_t threads = scheme->threads_per_core;
    for (size_t i = 0; i < scheme->queues.count; i++) {
        bl_scheme_queue *queue = &scheme->queues.items[i];
        queue->cores_per_node *= threads;
        queue->core_multiple *= threads;
        queue->cores_per_gpu *= (double)threads;
        queue->memory_per_core /= (double)threads;
        if (scheme->rate_per == BL_PER_CORE)
            queue->rate /= (double)threads;
        for (size_t t = 0; t < queue->tiers.count; t++)
            queue->tiers.items[t].max_cores *= threads;
    }
    scheme->threads_per_core = 1;
}

static const char *resolve_alias(const bl_scheme *scheme, const char *name)
{
    for (size_t i = 0; i < scheme->queues.count; i++) {
        const cJSON *alias;
        cJSON_ArrayForEach (alias, scheme->queues.items[i].aliases) {
            if (strcasecmp(alias->valuestring, name) == 0)
                return scheme->queues.items[i].name;
        }
    }
    return name;
}

const bl_scheme_queue *bl_scheme_find(const bl_scheme *scheme, const char *name, bool wants_gpus)
{
    name = resolve_alias(scheme, name);
    const bl_scheme_queue *found = NULL;
    for (size_t i = 0; i < scheme->queues.count; i++) {
        const bl_scheme_queue *queue = &scheme->queues.items[i];
        if (strcasecmp(queue->name, name) == 0 &&
            (!found || (queue->gpus_per_node > 0) == wants_gpus))
            found = queue;
    }
    return found;
}
