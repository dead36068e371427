#include "policies/slurm/priority.h"

#include <math.h>

#include "base/units.h"

bl_slurm_scale bl_slurm_scale_of(const bl_slurm_config *config, bl_view *view, uint32_t queue)
{
    const bl_queue_facts *facts = bl_view_queue(view, queue);
    bl_slurm_scale scale = {bl_view_cores(view),
                            bl_view_nodes(view),
                            facts->job_factor,
                            facts->largest_job_factor,
                            {0}};
    for (uint32_t r = 0; config->weight_tres && r < BL_FIRST_EXTRA; r++)
        scale.of_partition[r] = bl_view_capacity(view, queue, r);
    return scale;
}

static double size_factor(const bl_slurm_config *config, const bl_slurm_rules *rules,
                          const bl_slurm_scale *scale, const bl_request *job)
{
    double all_cores = scale->cores, all_nodes = scale->nodes > 0 ? scale->nodes : all_cores;
    double cores = job->shape.cores,
           nodes = job->shape.nodes ? job->shape.nodes : ceil(cores * all_nodes / all_cores);
    double factor = (nodes / all_nodes + cores / all_cores) / 2;
    if (rules->small_relative_to_time)
        factor = fmax(cores, nodes * all_cores / all_nodes) / ceil(bl_seconds(job->limit) / 60) /
                 all_cores;
    factor = fmin(factor, 1);
    return config->favor_small ? 1 - factor : factor;
}

static double partition_factor(const bl_slurm_rules *rules, const bl_slurm_scale *scale)
{
    return rules->raw_partition || scale->largest_job_factor == 0
               ? scale->job_factor
               : scale->job_factor / scale->largest_job_factor;
}

static double weighted_tres(const bl_slurm_rules *rules, const bl_slurm_scale *scale,
                            const bl_shape *shape)
{
    double cores = scale->of_partition[BL_CORES], memory = scale->of_partition[BL_MEMORY],
           gpus = scale->of_partition[BL_GPUS];
    if (rules->raw_tres) {
        cores = gpus = 1;
        memory = (double)BL_MIB;
    }
    return rules->weight_cpu * shape->cores / fmax(cores, 1) +
           (memory > 0 ? rules->weight_memory * (double)shape->memory / memory : 0) +
           rules->weight_gpu * shape->gpus / fmax(gpus, 1);
}

double bl_slurm_fixed_priority(const bl_slurm_config *config, const bl_slurm_rules *rules,
                               const bl_slurm_scale *scale, const bl_request *job)
{
    return config->weight_size * size_factor(config, rules, scale, job) +
           config->weight_partition * partition_factor(rules, scale) +
           (config->weight_tres ? weighted_tres(rules, scale, &job->shape) : 0);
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
