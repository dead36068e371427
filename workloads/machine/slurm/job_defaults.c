#include "workloads/machine/slurm/job_defaults.h"

#include <string.h>
#include <strings.h>

#include "workloads/machine/slurm/lines.h"
#include "workloads/machine/slurm/values.h"

#define NUMBER_KEYS                                                                                \
    "DefMemPerCPU,DefMemPerNode,DefMemPerGPU,MaxMemPerCPU,MaxMemPerNode,DefCpuPerGPU"

bool bl_slurm_is_job_default(const char *key)
{
    return bl_slurm_list_has(NUMBER_KEYS ",JobDefaults", key);
}

static bool set_number(bl_job_defaults *defaults, const char *key, const char *value,
                       bl_error *error)
{
    const struct {
        const char *key;
        int64_t *bytes;
    } sizes[] = {
        {"DefMemPerCPU", &defaults->memory_per_core},
        {"DefMemPerNode", &defaults->memory_per_node},
        {"DefMemPerGPU", &defaults->memory_per_gpu},
        {"MaxMemPerCPU", &defaults->max_memory_per_core},
        {"MaxMemPerNode", &defaults->max_memory_per_node},
    };

    int64_t number;
    if (!bl_slurm_number(value, INT32_MAX, 0, &number, error))
        return false;
    if (strcasecmp(key, "DefCpuPerGPU") == 0)
        defaults->cores_per_gpu = (int32_t)number;
    for (size_t i = 0; i < BL_COUNT(sizes); i++)
        if (strcasecmp(key, sizes[i].key) == 0)
            *sizes[i].bytes = number * BL_MIB;
    return true;
}

bool bl_slurm_job_default_set(bl_job_defaults *defaults, const char *key, const char *value,
                              bl_error *error)
{
    if (strcasecmp(key, "JobDefaults") != 0)
        return set_number(defaults, key, value, error);
    /* scontrol lists those for GPUs under this one key. */
    for (; *(value += strspn(value, ",")); value += strcspn(value, ",")) {
        bl_label item = bl_labelf("%.*s", (int)strcspn(value, ","), value);
        char *number = item.text;
        const char *name = strsep(&number, "=");
        if (number && !set_number(defaults, name, number, error))
            return false;
    }
    return true;
}

/* Slurm has one setting for both, in which an amount for the node wins. */
static void merge_pair(int64_t *per_core, int64_t *per_node, int64_t cluster_per_core,
                       int64_t cluster_per_node)
{
    if (!*per_core && !*per_node) {
        *per_core = cluster_per_core;
        *per_node = cluster_per_node;
    }
    if (*per_node)
        *per_core = 0;
}

bl_job_defaults bl_slurm_job_defaults_merge(bl_job_defaults own, const bl_job_defaults *cluster)
{
    merge_pair(&own.memory_per_core, &own.memory_per_node, cluster->memory_per_core,
               cluster->memory_per_node);
    merge_pair(&own.max_memory_per_core, &own.max_memory_per_node, cluster->max_memory_per_core,
               cluster->max_memory_per_node);
    own.memory_per_gpu = own.memory_per_gpu ? own.memory_per_gpu : cluster->memory_per_gpu;
    own.cores_per_gpu = own.cores_per_gpu ? own.cores_per_gpu : cluster->cores_per_gpu;
    return own;
}
