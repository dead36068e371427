#include "policies/slurm/config.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"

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

const bl_param bl_slurm_params[] = {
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
    {PARAM(defer, "defer", FLAG, "no", "no pass on submission")},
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
    {PARAM(priority_type, "PriorityType", CHOICE, "priority/multifactor", "basic is arrival order"),
     .choices = BL_CHOICES("priority/multifactor", "priority/basic")},
    WEIGHT(weight_age, "PriorityWeightAge", "weight of the time since a job became eligible"),
    WEIGHT(weight_fair_share, "PriorityWeightFairshare", "weight of fair-share"),
    WEIGHT(weight_size, "PriorityWeightJobSize", "weight of size"),
    WEIGHT(weight_partition, "PriorityWeightPartition",
           "weight of the partition's PriorityJobFactor"),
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
           "when usage is forgotten, counting from the first job"),
     .choices = BL_CHOICES("NONE", "NOW", "DAILY", "WEEKLY", "MONTHLY", "QUARTERLY", "YEARLY")},
    {PARAM(dampening, "FairShareDampeningFactor", REAL, "1", "for classic fair-share"), .min = 1,
     .max = 65535},
    {PARAM(preempt_type, "PreemptType", CHOICE, "preempt/none",
           "whether higher tiers requeue the jobs of preemptible partitions"),
     .choices = BL_CHOICES("preempt/none", "preempt/partition_prio")},
    COUNT(per_user.jobs, "MaxJobsPerUser", "0", "running at once; 0 for no limit, as below"),
    COUNT(per_user.cores, "MaxCPUsPerUser", "0", "in use at once"),
    COUNT(per_user.gpus, "MaxGPUsPerUser", "0", "in use at once"),
    COUNT(per_account.jobs, "MaxJobsPerAccount", "0", "running at once"),
    COUNT(per_account.cores, "MaxCPUsPerAccount", "0", "in use at once"),
    COUNT(per_account.gpus, "MaxGPUsPerAccount", "0", "in use at once"),
    {PARAM(bf_offset, "bf_offset", DURATION, "0", "not Slurm's: the phase of the backfill timer"),
     .min = 0, .max = 10800},
    {PARAM(lag, "lag", DURATION, "0", "not Slurm's: how long an ended job's resources stay taken"),
     .min = 0, .max = 3600},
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

static bool parse_tres_weights(const char *text, bl_slurm_rules *rules, bl_error *error)
{
    char *copy = bl_strdup(text, error), *rest = copy, *name = NULL, *value;
    bool ok = copy != NULL;
    while (ok && (ok = bl_next_setting(&rest, &name, &value, error)) && name) {
        /* Jobs carry no other resource, so its weight would multiply 0. */
        double other, *weight = strcasecmp(name, "cpu") == 0        ? &rules->weight_cpu
                                : strcasecmp(name, "mem") == 0      ? &rules->weight_memory
                                : strcasecmp(name, "gres/gpu") == 0 ? &rules->weight_gpu
                                                                    : &other;
        ok = bl_parse_real(value, weight, error);
    }
    free(copy);
    return ok || bl_fail_in(error, "PriorityWeightTRES");
}

static bool parse_flag(const char *flag, bl_slurm_rules *rules, bl_error *error)
{
    /* The flags without a field concern billing or things that jobs here do not have. */
    const struct {
        const char *name;
        bool *field, *also;
    } known[] = {
        {"NO_FAIR_TREE", &rules->classic, NULL},
        {"DEPTH_OBLIVIOUS", &rules->classic, NULL},
        {"SMALL_RELATIVE_TO_TIME", &rules->small_relative_to_time, NULL},
        {"INCR_ONLY", &rules->increase_only, NULL},
        {"NO_NORMAL_PART", &rules->raw_partition, NULL},
        {"NO_NORMAL_TRES", &rules->raw_tres, NULL},
        {"NO_NORMAL_ALL", &rules->raw_partition, &rules->raw_tres},
        {"FAIR_TREE", NULL, NULL},
        {"ACCRUE_ALWAYS", NULL, NULL},
        {"CALCULATE_RUNNING", NULL, NULL},
        {"MAX_TRES", NULL, NULL},
        {"MAX_TRES_GRES", NULL, NULL},
        {"NO_NORMAL_ASSOC", NULL, NULL},
        {"NO_NORMAL_QOS", NULL, NULL},
    };

    bl_suggestion suggestion = {.unknown = flag};
    for (size_t i = 0; i < BL_COUNT(known); i++) {
        bl_suggestion_offer(&suggestion, known[i].name);
        if (strcasecmp(flag, known[i].name) != 0)
            continue;
        if (known[i].field)
            *known[i].field = true;
        if (known[i].also)
            *known[i].also = true;
        return true;
    }
    return bl_fail_unknown(&suggestion, "PriorityFlags value", error);
}

bool bl_slurm_parse_rules(const bl_slurm_config *config, bl_slurm_rules *rules, bl_error *error)
{
    static const bl_time reset_days[] = {0, 0, 1, 7, 30, 91, 365};
    *rules = (bl_slurm_rules){.reset_period = reset_days[config->usage_reset] * BL_DAY};
    for (const char *flags = config->flags; flags && *(flags += strspn(flags, ", "));
         flags += strcspn(flags, ", "))
        if (!parse_flag(bl_labelf("%.*s", (int)strcspn(flags, ", "), flags).text, rules, error))
            return false;
    if (config->sched_interval <= 0 &&
        (config->bf_interval <= 0 || config->scheduler == BL_SCHED_BUILTIN) && config->defer)
        return bl_fail(error, "with defer and neither loop on a timer, no job would ever start");
    return parse_minutes("PriorityMaxAge", config->max_age, 0, &rules->max_age, error) &&
           parse_minutes("PriorityDecayHalfLife", config->half_life, 0, &rules->half_life, error) &&
           parse_minutes("PriorityCalcPeriod", config->calc_period, BL_MINUTE, &rules->calc_period,
                         error) &&
           (!config->weight_tres || parse_tres_weights(config->weight_tres, rules, error));
}
