/* The settings of the `slurm` policy, under Slurm's names and in its units. */
#ifndef BL_POLICIES_SLURM_CONFIG_H
#define BL_POLICIES_SLURM_CONFIG_H

#include "base/catalog.h"
#include "sim/machine.h"

typedef struct bl_slurm_config {
    int scheduler, priority_type, preempt_type, usage_reset;
    int64_t default_queue_depth, sched_interval, partition_job_depth, batch_sched_delay;
    bool defer;
    int64_t bf_interval, bf_window, bf_resolution, bf_max_job_test, bf_max_job_start;
    int64_t bf_max_job_user, bf_max_job_part, bf_max_job_assoc, bf_max_job_user_part;
    int64_t bf_job_part_count_reserve, bf_min_age_reserve, bf_min_prio_reserve;
    double weight_age, weight_fair_share, weight_size, weight_partition, dampening;
    double weight_qos, weight_association;
    const char *weight_tres, *flags, *boot_time, *enforce;
    const char *max_age, *half_life, *calc_period; /* a bare number is minutes */
    bool favor_small;
    const char *version;
    int node_counts, select_type;
    const char *select_parameters, *topology_parameters, *preempt_mode, *preempt_parameters;
    const char *preempt_exempt_time;
    int64_t bf_window_linear, bf_node_space_size, bf_max_job_array_resv, sched_max_job_start;
    int64_t max_switch_wait, preempt_reorder_count, requeue_delay, kill_wait, message_timeout;
    bool bf_busy_nodes, bf_licenses, bf_one_resv_per_job, bf_running_job_reserve;
    bool assoc_limit_stop, pack_serial_at_end, preempt_strict_order, preempt_youngest_first;
    bool job_requeue;
    bl_caps per_user, per_account;
    bl_time bf_offset, lag;
    const char *submit_lag;
} bl_slurm_config;

enum {
    BL_SCHED_BACKFILL,
    BL_SCHED_BUILTIN
};

enum {
    BL_PRIORITY_MULTIFACTOR,
    BL_PRIORITY_BASIC
};

typedef enum bl_usage_reset {
    BL_RESET_NEVER,
    BL_RESET_NOW,
    BL_RESET_DAILY,
    BL_RESET_WEEKLY,
    BL_RESET_MONTHLY,
    BL_RESET_QUARTERLY,
    BL_RESET_YEARLY
} bl_usage_reset;

enum {
    BL_PREEMPT_NONE,
    BL_PREEMPT_PARTITION_PRIO,
    BL_PREEMPT_QOS
};

enum {
    BL_SELECT_CONS_TRES,
    BL_SELECT_CONS_RES,
    BL_SELECT_LINEAR
};

enum {
    BL_NODE_COUNTS_REQUESTED,
    BL_NODE_COUNTS_OUTCOME
};

/* The settings that need more parsing than a parameter gets. */
typedef struct bl_slurm_rules {
    int version; /* 2205 for 22.05 */
    bool whole_nodes, least_loaded_first, topology_is_optional;
    int64_t max_job_test, node_space_size;

    bl_preempt_mode preempt_mode; /* never BL_PREEMPT_DEFAULT */
    bool preempts_within, preempts_by_priority;
    bool youngest_first, strict_order;
    int64_t reorder_count;
    bl_time preempt_exempt, requeue_delay;
    bl_time submit_lag;

    bl_time max_age, half_life, calc_period;
    bool classic, fair_tree, depth_oblivious; /* as the flags say */
    bool small_relative_to_time, increase_only, accrues_always;
    bool raw_partition, raw_tres, raw_association, raw_qos, raw_all; /* not normalised */
    bool bills_max_tres, bills_max_tres_gres;
    bool is_safe; /* a job starts only if the allowances cover all its time limit */
} bl_slurm_rules;

extern const bl_param bl_slurm_params[];

bool bl_slurm_parse_rules(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error);

/* Judges a value of AccountingStorageEnforce, which may be NULL. */
bool bl_slurm_enforces_limits(const char *list);

#endif
