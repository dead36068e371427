#include "policies/slurm/config.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/date.h"
#include "base/memory.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"
#include "sim/slurm_release.h"
#include "sim/tres.h"

#define PARAM(...) BL_PARAM(bl_slurm_config, __VA_ARGS__)
#define COUNT(field, name, preset, help)                                                           \
    {                                                                                              \
        PARAM(field, name, INTEGER, preset, help), .min = 0, .max = 4294967295.0                   \
    }
#define SETTING(name, preset, help) COUNT(name, #name, preset, help)
#define WEIGHT(field, name, help)                                                                  \
    {                                                                                              \
        PARAM(field, name, REAL, "0", help), .min = 0, .max = 4294967295.0                         \
    }

#define SWITCH(name, help)                                                                         \
    {                                                                                              \
        PARAM(name, #name, FLAG, "no", help)                                                       \
    }

#define NEWEST_VERSION 2605

const bl_param bl_slurm_params[] = {
    {PARAM(version, "version", TEXT, NULL,
           "the release to imitate, such as 22.05 (default: the newest)")},
    {PARAM(scheduler, "SchedulerType", CHOICE, "sched/backfill",
           "whether there is a backfill loop"),
     .choices = BL_CHOICES("sched/backfill", "sched/builtin")},
    SETTING(default_queue_depth, "100", "jobs that a pass after an event looks at"),
    {PARAM(sched_interval, "sched_interval", INTEGER, "60",
           "seconds between full passes of the main loop; -1 for none"),
     .min = -1, .max = 1e6},
    SETTING(partition_job_depth, "0",
            "jobs of one partition that the main loop looks at; 0 for all"),
    SETTING(batch_sched_delay, "3", "seconds for which submissions may be gathered"),
    {PARAM(defer, "defer", FLAG, "no", "ends are gathered for batch_sched_delay too")},
    {PARAM(bf_interval, "bf_interval", INTEGER, "30",
           "seconds between backfill passes; -1 for none"),
     .min = -1, .max = 10800},
    {PARAM(bf_window, "bf_window", INTEGER, "1440", "minutes that backfill plans ahead"), .min = 1,
     .max = 43200},
    {PARAM(bf_resolution, "bf_resolution", INTEGER, "60",
           "seconds to which reservations are rounded"),
     .min = 1, .max = 3600},
    {PARAM(bf_max_job_test, "bf_max_job_test", INTEGER, "500", "jobs tried in a backfill pass"),
     .min = 1, .max = 1e6},
    SETTING(bf_max_job_start, "0", "jobs started in a backfill pass; 0 for no cap, as below"),
    SETTING(bf_max_job_user, "0", "jobs tried for one user"),
    SETTING(bf_max_job_part, "0", "jobs tried for one partition"),
    SETTING(bf_max_job_assoc, "0", "jobs tried for one user in one account"),
    SETTING(bf_max_job_user_part, "0", "jobs tried for one user in one partition"),
    SETTING(bf_job_part_count_reserve, "0", "reservations for one partition"),
    SETTING(bf_min_age_reserve, "0", "seconds that a job must have waited to reserve or block"),
    SETTING(bf_min_prio_reserve, "0", "priority that a job must have to reserve or block"),
    SETTING(bf_window_linear, "0", "seconds by which a start's estimate widens; 0 to double"),
    SETTING(bf_node_space_size, "0", "time slices that backfill may plan; 0 for bf_max_job_test"),
    SETTING(bf_max_job_array_resv, "20", "reservations for one job array"),
    SWITCH(bf_busy_nodes, "plan later starts on nodes that are in use"),
    SWITCH(bf_licenses, "plan licences, instead of passing over jobs that lack them"),
    SWITCH(bf_one_resv_per_job, "one reservation for a job, however many partitions it names"),
    SWITCH(bf_running_job_reserve, "begin each plan with the running jobs that have whole nodes"),
    SETTING(sched_max_job_start, "0", "jobs started in a pass of the main loop"),
    SWITCH(assoc_limit_stop, "a job that a limit holds blocks its partition"),
    {PARAM(select_type, "SelectType", CHOICE, "select/cons_tres", "linear gives out whole nodes"),
     .choices = BL_CHOICES("select/cons_tres", "select/cons_res", "select/linear")},
    {PARAM(select_parameters, "SelectTypeParameters", TEXT, NULL,
           "CR_LLN takes the least loaded nodes")},
    SWITCH(pack_serial_at_end, "jobs of one CPU take the last nodes"),
    {PARAM(topology_parameters, "TopologyParam", TEXT, NULL,
           "with TopoOptional, only --switches heeds the network")},
    SETTING(max_switch_wait, "300", "seconds that a job may hold out for its --switches"),
    {PARAM(priority_type, "PriorityType", CHOICE, "priority/multifactor", "basic is arrival order"),
     .choices = BL_CHOICES("priority/multifactor", "priority/basic")},
    WEIGHT(weight_age, "PriorityWeightAge", "weight of the time since a job became eligible"),
    WEIGHT(weight_fair_share, "PriorityWeightFairshare", "weight of fair-share"),
    WEIGHT(weight_size, "PriorityWeightJobSize", "weight of size"),
    WEIGHT(weight_partition, "PriorityWeightPartition",
           "weight of the partition's PriorityJobFactor"),
    WEIGHT(weight_qos, "PriorityWeightQOS", "weight of the Priority of the job's QOS"),
    WEIGHT(weight_association, "PriorityWeightAssoc", "weight of the Priority of its association"),
    {PARAM(weight_tres, "PriorityWeightTRES", TEXT, NULL,
           "in quotes, such as 'CPU=10,Mem=20,GRES/gpu=30'")},
    {PARAM(flags, "PriorityFlags", TEXT, NULL,
           "in quotes, such as 'NO_FAIR_TREE,SMALL_RELATIVE_TO_TIME'")},
    {PARAM(favor_small, "PriorityFavorSmall", FLAG, "no",
           "whether small jobs get the higher size factor")},
    {PARAM(max_age, "PriorityMaxAge", TEXT, "7-0", "the age at which the age factor is full")},
    {PARAM(half_life, "PriorityDecayHalfLife", TEXT, "7-0", "of past usage; 0 for no decay")},
    {PARAM(calc_period, "PriorityCalcPeriod", TEXT, "5", "between updates of usage and priority")},
    {PARAM(usage_reset, "PriorityUsageResetPeriod", CHOICE, "NONE",
           "when usage is forgotten, at local midnight"),
     .choices = BL_CHOICES("NONE", "NOW", "DAILY", "WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY")},
    {PARAM(dampening, "FairShareDampeningFactor", REAL, "1", "for classic fair-share"), .min = 1,
     .max = 65535},
    {PARAM(boot_time, "BOOT_TIME", TEXT, NULL,
           "the date from which PriorityCalcPeriod counts (default: the first job's)")},
    {PARAM(enforce, "AccountingStorageEnforce", TEXT, NULL,
           "limits, safe or none (default: limits, unless there is a slurm.conf)")},
    {PARAM(preempt_type, "PreemptType", CHOICE, "preempt/none",
           "whether higher tiers preempt, or the QOSs that are set to"),
     .choices = BL_CHOICES("preempt/none", "preempt/partition_prio", "preempt/qos")},
    {PARAM(preempt_mode, "PreemptMode", TEXT, "REQUEUE",
           "CANCEL, REQUEUE or 'SUSPEND,GANG', unless a partition or QOS says")},
    {PARAM(preempt_exempt_time, "PreemptExemptTime", TEXT, "0",
           "how long a job runs before it can be preempted")},
    {PARAM(preempt_parameters, "PreemptParameters", TEXT, NULL,
           "youngest_first, strict_order or reorder_count=N")},
    SWITCH(preempt_youngest_first, "the older name of youngest_first"),
    SWITCH(preempt_strict_order, "the older name of strict_order"),
    SETTING(preempt_reorder_count, "1", "the older name of reorder_count"),
    {PARAM(job_requeue, "JobRequeue", FLAG, "yes",
           "whether jobs may be requeued, unless they say")},
    SETTING(requeue_delay, "120", "seconds for which a requeued job is not eligible, plus one"),
    COUNT(kill_wait, "KillWait", "30",
          "with MessageTimeout, the seconds before a job preempts again"),
    COUNT(message_timeout, "MessageTimeout", "10", "see KillWait"),
    COUNT(per_user.jobs, "MaxJobsPerUser", "0", "running at once; 0 for no limit, as below"),
    COUNT(per_user.cores, "MaxCPUsPerUser", "0", "in use at once"),
    COUNT(per_user.gpus, "MaxGPUsPerUser", "0", "in use at once"),
    COUNT(per_account.jobs, "MaxJobsPerAccount", "0", "running at once"),
    COUNT(per_account.cores, "MaxCPUsPerAccount", "0", "in use at once"),
    COUNT(per_account.gpus, "MaxGPUsPerAccount", "0", "in use at once"),
    {PARAM(node_counts, "node_counts", CHOICE, "requested",
           "not Slurm's: what NNodes is in a log that does not show requests"),
     .choices = BL_CHOICES("requested", "outcome")},
    {PARAM(bf_offset, "bf_offset", DURATION, "0", "not Slurm's: the phase of the backfill timer"),
     .min = 0, .max = 10800},
    {PARAM(lag, "lag", DURATION, "0", "not Slurm's: how long an ended job's resources stay taken"),
     .min = 0, .max = 3600},
    {PARAM(submit_lag, "submit_lag", TEXT, NULL,
           "not Slurm's: how long a submission goes unnoticed (default: lag if the version is "
           "known, else 0)")},
    {0},
};

static bool parse_minutes(const char *name, const char *text, bl_time least, bl_time *time,
                          bl_error *error)
{
    if (!bl_parse_duration(text, time, error))
        return bl_fail_in(error, "%s", name);
    if (strspn(text, "0123456789") == strlen(text))
        *time *= 60;
    return *time >= least || bl_fail(error, "%s: must be at least %s", name,
                                     bl_human_duration(bl_seconds(least)).text);
}

static bool check_tres_weights(const char *text, bl_error *error)
{
    bl_tres_weights weights = {0};
    bool ok = bl_tres_weights_parse(&weights, text, -HUGE_VAL, error);
    free(weights.items);
    return ok || bl_fail_in(error, "PriorityWeightTRES");
}

static bool parse_flag(const char *flag, bl_slurm_rules *rules, bl_error *error)
{
    /* The one without a field changes only what sprio shows. */
    const struct {
        const char *name;
        bool *field;
    } known[] = {
        {"FAIR_TREE", &rules->fair_tree},
        {"CALCULATE_RUNNING", NULL},
        {"NO_FAIR_TREE", &rules->classic},
        {"DEPTH_OBLIVIOUS", &rules->depth_oblivious},
        {"SMALL_RELATIVE_TO_TIME", &rules->small_relative_to_time},
        {"INCR_ONLY", &rules->increase_only},
        {"ACCRUE_ALWAYS", &rules->accrues_always},
        {"MAX_TRES", &rules->bills_max_tres},
        {"MAX_TRES_GRES", &rules->bills_max_tres_gres},
        {"NO_NORMAL_PART", &rules->raw_partition},
        {"NO_NORMAL_TRES", &rules->raw_tres},
        {"NO_NORMAL_ASSOC", &rules->raw_association},
        {"NO_NORMAL_QOS", &rules->raw_qos},
        {"NO_NORMAL_ALL", &rules->raw_all},
    };

    bl_suggestion suggestion = {.unknown = flag};
    for (size_t i = 0; i < BL_COUNT(known); i++) {
        bl_suggestion_offer(&suggestion, known[i].name);
        if (strcasecmp(flag, known[i].name) != 0)
            continue;
        if (known[i].field)
            *known[i].field = true;
        return true;
    }
    return bl_fail_unknown(&suggestion, "PriorityFlags value", error);
}

/* Where the list has an item that begins with `word`, what follows that word; else NULL. */
static const char *find_item(const char *list, const char *word)
{
    for (; list && *(list += strspn(list, ", ")); list += strcspn(list, ", "))
        if (strncasecmp(list, word, strlen(word)) == 0)
            return list + strlen(word);
    return NULL;
}

bool bl_slurm_enforces_limits(const char *list)
{
    return find_item(list, "limits") || find_item(list, "safe") || find_item(list, "all") ||
           find_item(list, "2");
}

static bool parse_accounting(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error)
{
    static const char *const words[] = {
        "associations", "limits", "safe", "qos", "wckeys", "nojobs", "nosteps",
        "tres",         "all",    "none", "0",   "1",      "2"};
    for (const char *list = config->enforce; list && *(list += strspn(list, ", "));
         list += strcspn(list, ", ")) {
        bl_label word = bl_labelf("%.*s", (int)strcspn(list, ", "), list);
        bl_suggestion suggestion = {.unknown = word.text};
        size_t i = 0;
        while (i < BL_COUNT(words) && strcasecmp(word.text, words[i]) != 0)
            bl_suggestion_offer(&suggestion, words[i++]);
        if (i == BL_COUNT(words))
            return bl_fail_unknown(&suggestion, "AccountingStorageEnforce value", error);
    }
    rules->is_safe = find_item(config->enforce, "safe") || find_item(config->enforce, "all");
    return (!config->weight_tres || check_tres_weights(config->weight_tres, error)) &&
           (!config->boot_time || bl_parse_date(config->boot_time, NULL, &(bl_instant){0}, error) ||
            bl_fail_in(error, "BOOT_TIME"));
}

static bool parse_version(const char *text, int *version, bl_error *error)
{
    *version = text ? bl_slurm_release(text) : NEWEST_VERSION;
    return *version != 0 ||
           bl_fail(error, "version: '%.40s' is no release of Slurm; write it like 22.05", text);
}

static bool parse_preemption(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error)
{
    const char *mode = config->preempt_mode, *more = config->preempt_parameters;
    /* ON and CHECKPOINT are words of old releases. */
    rules->preempt_mode = find_item(mode, "CANCEL") ? BL_PREEMPT_CANCEL
                          : find_item(mode, "REQUEUE") || find_item(mode, "CHECKPOINT")
                              ? BL_PREEMPT_REQUEUE
                          : find_item(mode, "SUSPEND") || find_item(mode, "ON") ? BL_PREEMPT_SUSPEND
                                                                                : BL_PREEMPT_OFF;
    bool is_known = rules->preempt_mode != BL_PREEMPT_OFF;
    for (const char *const *word = BL_CHOICES("OFF", "CLUSTER", "GANG", "WITHIN", "PRIORITY");
         *word; word++)
        is_known |= find_item(mode, *word) != NULL;
    if (!is_known)
        return bl_fail(error, "PreemptMode: '%.60s' is not OFF, CANCEL, REQUEUE or SUSPEND", mode);
    rules->preempts_within = find_item(mode, "WITHIN");
    rules->preempts_by_priority = find_item(mode, "PRIORITY");
    rules->youngest_first = config->preempt_youngest_first || find_item(more, "youngest_first");
    rules->strict_order = config->preempt_strict_order || find_item(more, "strict_order");
    const char *count = find_item(more, "reorder_count=");
    rules->reorder_count = count ? strtol(count, NULL, 10) : config->preempt_reorder_count;
    rules->requeue_delay = (config->requeue_delay + 1) * BL_SECOND;
    return parse_minutes("PreemptExemptTime", config->preempt_exempt_time, 0,
                         &rules->preempt_exempt, error);
}

bool bl_slurm_parse_rules(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error)
{
    *rules = (bl_slurm_rules){0};
    for (const char *flags = config->flags; flags && *(flags += strspn(flags, ", "));
         flags += strcspn(flags, ", "))
        if (!parse_flag(bl_labelf("%.*s", (int)strcspn(flags, ", "), flags).text, rules, error))
            return false;
    if (config->sched_interval < 0 &&
        (config->bf_interval <= 0 || config->scheduler == BL_SCHED_BUILTIN))
        return bl_fail(error, "with neither the main loop nor backfill, no job would ever start");
    rules->submit_lag = config->version ? config->lag : 0;
    if (config->submit_lag && !bl_parse_duration(config->submit_lag, &rules->submit_lag, error))
        return bl_fail_in(error, "submit_lag");
    rules->whole_nodes = config->select_type == BL_SELECT_LINEAR;
    rules->least_loaded_first = find_item(config->select_parameters, "CR_LLN");
    rules->topology_is_optional = find_item(config->topology_parameters, "TopoOptional");
    rules->max_job_test = config->bf_max_job_test;
    rules->node_space_size =
        config->bf_node_space_size ? config->bf_node_space_size : rules->max_job_test;
    return parse_version(config->version, &rules->version, error) &&
           parse_preemption(config, rules, error) &&
           parse_minutes("PriorityMaxAge", config->max_age, 0, &rules->max_age, error) &&
           parse_minutes("PriorityDecayHalfLife", config->half_life, 0, &rules->half_life, error) &&
           parse_minutes("PriorityCalcPeriod", config->calc_period, BL_MINUTE, &rules->calc_period,
                         error) &&
           parse_accounting(config, rules, error);
}
