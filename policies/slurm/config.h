/* The settings of the `slurm` policy, under Slurm's names and in its units. */
#ifndef BL_POLICIES_SLURM_CONFIG_H
#define BL_POLICIES_SLURM_CONFIG_H

#include "base/catalog.h"
#include "batchlab/site.h"

typedef struct bl_slurm_config {
    int scheduler, priority_type, preempt_type, usage_reset;
    int64_t default_queue_depth, sched_interval, partition_job_depth, batch_sched_delay;
    bool defer;
    int64_t bf_interval, bf_window, bf_resolution, bf_max_job_test, bf_max_job_start;
    int64_t bf_max_job_user, bf_max_job_part, bf_max_job_assoc, bf_max_job_user_part;
    int64_t bf_job_part_count_reserve, bf_min_age_reserve, bf_min_prio_reserve;
    double weight_age, weight_fair_share, weight_size, weight_partition, dampening;
    const char *weight_tres, *flags;
    const char *max_age, *half_life, *calc_period; /* a bare number is minutes */
    bool favor_small;
    bl_caps per_user, per_account;
    bl_time bf_offset, lag;
} bl_slurm_config;

enum {
    BL_SCHED_BACKFILL,
    BL_SCHED_BUILTIN
};

enum {
    BL_PRIORITY_MULTIFACTOR,
    BL_PRIORITY_BASIC
};

enum {
    BL_PREEMPT_NONE,
    BL_PREEMPT_PARTITION_PRIO
};

/* The settings that need more parsing than a parameter gets. */
typedef struct bl_slurm_rules {
    bl_time max_age, half_life, calc_period, reset_period; /* the last is 0 for never */
    double weight_cpu, weight_memory, weight_gpu;
    bool classic, small_relative_to_time, raw_partition, raw_tres, increase_only;
} bl_slurm_rules;

extern const bl_param bl_slurm_params[];

bool bl_slurm_parse_rules(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error);

#endif
