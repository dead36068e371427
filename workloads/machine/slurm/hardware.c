#include "workloads/machine/slurm/hardware.h"

#include <string.h>
#include <strings.h>

#include "base/units.h"
#include "sim/workload.h"
#include "workloads/machine/slurm/values.h"

#define CPU_IDS 65536
#define MENDED_NOTES_MAX 3

static int64_t *number_of(bl_slurm_node_keys *keys, const char *key)
{
    const struct {
        const char *keys;
        int64_t *number;
    } numbers[] = {
        {"CPUs,Procs,CPUTot", &keys->cpus},
        {"CPUEfctv", &keys->usable_cpus},
        {"Boards", &keys->boards},
        {"Sockets", &keys->sockets},
        {"SocketsPerBoard", &keys->sockets_per_board},
        {"CoresPerSocket", &keys->cores},
        {"ThreadsPerCore", &keys->threads},
        {"RealMemory", &keys->memory},
        {"MemSpecLimit", &keys->kept_memory},
        {"CoreSpecCount", &keys->kept_cores},
        {"TmpDisk", &keys->scratch},
        {"Weight", &keys->weight},
    };

    for (size_t i = 0; i < BL_COUNT(numbers); i++)
        if (bl_slurm_list_has(numbers[i].keys, key))
            return numbers[i].number;
    return NULL;
}

static bool set_key(bl_slurm_node_keys *keys, const bl_slurm_pair *pair, bool is_shown,
                    bl_slurm_remarks *remarks, bl_error *error)
{
    const char *key = pair->key, *value = pair->value;
    int64_t *number = number_of(keys, key);
    keys->has_weight |= number == &keys->weight;
    if (number)
        return bl_slurm_number(value, UINT32_MAX, UINT32_MAX - 1, number, error);
    if (strcasecmp(key, "Gres") == 0)
        keys->gres = value;
    else if (bl_slurm_list_has("Features,Feature,AvailableFeatures", key))
        keys->features = value;
    else if (strcasecmp(key, "State") == 0)
        keys->state = value;
    else if (strcasecmp(key, "CpuSpecList") == 0)
        keys->kept_cpus = value;
    else if (bl_slurm_sleep_key_of(key) == BL_SUSPEND_TIME)
        return bl_slurm_sleep_key_set(&keys->sleep_keys, BL_SUSPEND_TIME, value, error);
    else if (bl_slurm_list_has("RestrictedCoresPerGPU,TRESWeights,Topology", key))
        return bl_slurm_list_has("0,GLOBAL", value) || bl_slurm_is_unlimited(value) ||
               bl_slurm_ignore(remarks, key, NULL, error);
    else if (!is_shown && !bl_slurm_list_has("NodeHostname,NodeAddr,BcastAddr,Port,Reason,Comment,"
                                             "Extra,CpuBind,Parameters,GresConf",
                                             key))
        return bl_fail(error, "a node has no such key; check its spelling");
    return true;
}

bool bl_slurm_node_keys_add(bl_slurm_node_keys *keys, const bl_slurm_line *line,
                            bl_slurm_remarks *remarks, bl_error *error)
{
    for (size_t i = 1; i < line->pairs.count; i++)
        if (!set_key(keys, &line->pairs.items[i], line->is_shown, remarks, error))
            return bl_fail_in(error, "%.60s", line->pairs.items[i].key);
    return true;
}

/* Sockets is the node's total. */
static double count_sockets(const bl_slurm_node_keys *keys, double cpus_per_socket)
{
    double boards = (double)BL_MAX(keys->boards, 1);
    if (keys->sockets_per_board)
        return boards * (double)keys->sockets_per_board;
    if (keys->sockets)
        return (double)keys->sockets;
    bool divides =
        (double)keys->cpus >= cpus_per_socket && keys->cpus % (int64_t)cpus_per_socket == 0;
    return divides ? (double)keys->cpus / cpus_per_socket : boards;
}

/* A list such as 0-1,32 keeps the whole core of each CPU in it. Slurm ignores one that is bad. */
static int64_t count_kept_cores(const char *list, const bl_slurm_hardware *hardware)
{
    bool is_kept[CPU_IDS] = {0};
    int64_t count = 0;
    for (char *end; *list; list = end + (*end == ',')) {
        long first = strtol(list, &end, 10), last = *end == '-' ? strtol(end + 1, &end, 10) : first;
        if (end == list || first < 0 || last >= BL_MIN(hardware->cpus, CPU_IDS))
            return 0;
        for (long cpu = first; cpu <= last; cpu++) {
            count += !is_kept[cpu / hardware->cpus_per_core];
            is_kept[cpu / hardware->cpus_per_core] = true;
        }
    }
    return count;
}

static int32_t count_usable_cpus(const bl_slurm_node_keys *keys, const bl_slurm_hardware *hardware)
{
    if (keys->usable_cpus)
        return (int32_t)BL_MIN(keys->usable_cpus, hardware->cpus);
    int64_t kept = keys->kept_cpus ? count_kept_cores(keys->kept_cpus, hardware) : keys->kept_cores;
    if (kept * hardware->cpus_per_core >= hardware->cpus)
        kept = 1;
    return hardware->cpus - (int32_t)kept * hardware->cpus_per_core;
}

bool bl_slurm_hardware_of(const bl_slurm_node_keys *keys, const bl_slurm_line *line,
                          bl_slurm_hardware *hardware, bl_slurm_remarks *remarks, bl_error *error)
{
    double cores = (double)BL_MAX(keys->cores, 1), threads = (double)BL_MAX(keys->threads, 1);
    double sockets = count_sockets(keys, cores * threads), all = sockets * cores * threads;
    double cpus = keys->cpus ? (double)keys->cpus : all;
    if (!line->is_shown && cpus != all && cpus != sockets * cores && cpus != sockets) {
        if (remarks->notes.count < MENDED_NOTES_MAX &&
            !bl_note(&remarks->notes, error,
                     "%s: CPUs=%.0f fits neither the sockets, the cores nor the threads, so Slurm "
                     "takes %.0f.",
                     line->place, cpus, all))
            return false;
        cpus = all;
    }
    if (cpus > BL_CORES_MAX)
        return bl_fail(error, "that makes %.0f CPUs on a node; give 1 to %d", cpus, BL_CORES_MAX);
    /* Slurm's default of 1 MiB says that the memory is not described. */
    int64_t kept_memory = keys->kept_memory < keys->memory ? keys->kept_memory : 0;
    *hardware = (bl_slurm_hardware){
        .cpus = (int32_t)cpus,
        .cpus_per_core = cpus == all ? (int32_t)threads : 1,
        .sockets = (int32_t)BL_MIN(sockets, cpus),
        .memory = keys->memory > 1 ? (keys->memory - kept_memory) * BL_MIB : 0,
        .scratch = keys->scratch * BL_MIB,
        .weight = keys->has_weight ? (uint32_t)keys->weight : 1,
        .features = keys->features ? keys->features : "",
        .gres = keys->gres ? keys->gres : "",
        .sleep_keys = keys->sleep_keys,
    };
    hardware->cpus = count_usable_cpus(keys, hardware);
    return hardware->cpus > 0 || bl_fail(error, "that leaves jobs no CPU on a node");
}
