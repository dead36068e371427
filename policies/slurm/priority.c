#include "policies/slurm/priority.h"

#include <math.h>

#include "base/units.h"

static double size_factor(const bl_slurm_config *config, const bl_slurm_rules *rules,
                          const bl_machine *machine, const bl_request *job)
{
    double all_cores = machine->cores, all_nodes = machine->nodes ? machine->nodes : all_cores;
    double cores = job->shape.cores,
           nodes = job->shape.nodes ? job->shape.nodes : ceil(cores * all_nodes / all_cores);
    double factor = (nodes / all_nodes + cores / all_cores) / 2;
    if (rules->small_relative_to_time)
        factor = fmax(cores, nodes * all_cores / all_nodes) / ceil(bl_seconds(job->limit) / 60) /
                 all_cores;
    factor = fmin(factor, 1);
    return config->favor_small ? 1 - factor : factor;
}

static double partition_factor(const bl_slurm_rules *rules, const bl_machine *machine,
                               const bl_queue *queue)
{
    double largest = 0;
    for (size_t i = 0; i < machine->queues.count; i++)
        largest = fmax(largest, machine->queues.items[i].job_factor);
    return rules->raw_partition || largest == 0 ? queue->job_factor : queue->job_factor / largest;
}

static double weighted_tres(const bl_slurm_rules *rules, const bl_machine *machine,
                            const bl_queue *queue, const bl_shape *shape)
{
    double cores = bl_machine_is_pool(machine) ? machine->cores : 0, memory = 0, gpus = 0;
    for (size_t g = 0; g < machine->groups.count; g++) {
        const bl_node_group *group = &machine->groups.items[g];
        double count = bl_machine_admits(machine, g, queue, "") ? group->count : 0;
        cores += count * group->each.cores;
        memory += count * (double)group->each.memory;
        gpus += count * group->each.gpus;
    }
    if (rules->raw_tres) {
        cores = gpus = 1;
        memory = (double)BL_MIB;
    }
    return rules->weight_cpu * shape->cores / fmax(cores, 1) +
           (memory > 0 ? rules->weight_memory * (double)shape->memory / memory : 0) +
           rules->weight_gpu * shape->gpus / fmax(gpus, 1);
}

double bl_slurm_fixed_priority(const bl_slurm_config *config, const bl_slurm_rules *rules,
                               const bl_machine *machine, const bl_queue *queue,
                               const bl_request *job)
{
    return config->weight_size * size_factor(config, rules, machine, job) +
           config->weight_partition * partition_factor(rules, machine, queue) +
           (config->weight_tres ? weighted_tres(rules, machine, queue, &job->shape) : 0);
}

uint32_t bl_slurm_priority(const bl_slurm_config *config, const bl_slurm_rules *rules, double fixed,
                           bl_time age, double fair_share)
{
    if (config->priority_type == BL_PRIORITY_BASIC)
        return 1;
    double age_factor = age >= rules->max_age ? 1 : (double)age / (double)rules->max_age;
    double sum = fixed + config->weight_age * age_factor + config->weight_fair_share * fair_share;
    return sum < 1 ? 1 : sum > UINT32_MAX ? UINT32_MAX : (uint32_t)sum;
}
