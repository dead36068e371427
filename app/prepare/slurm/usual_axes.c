/* Settings that cannot matter at this site are left out. So are those such as bf_interval whose
 * only price is the controller's own time, which a replay does not count. */
#include "app/prepare/slurm/usual_axes.h"

#include "policies/slurm/config.h"
#include "workloads/machine/slurm/lines.h"

#define WEIGHTS "=0..1000000:log"
#define BY_TIME "SMALL_RELATIVE_TO_TIME"

static bool partitions_differ(const bl_setup *setup)
{
    for (size_t q = 2; q < bl_names_count(&setup->names->queues); q++)
        if (setup->queues[q].job_factor != setup->queues[1].job_factor)
            return true;
    return false;
}

static bool qos_differ(const bl_accounts *accounts)
{
    for (size_t i = 1; accounts && i < accounts->qos.count; i++)
        if (accounts->qos.items[i].priority != accounts->qos.items[0].priority)
            return true;
    return false;
}

bool bl_slurm_list_axes(const bl_setup *setup, bl_notes *axes, bl_error *error)
{
    const bl_slurm_config *config = setup->policy->config;
    bool has_users = bl_names_count(&setup->names->users) > 2,
         has_owners = has_users || bl_names_count(&setup->names->accounts) > 2,
         backfills = config->scheduler != BL_SCHED_BUILTIN;

    const struct {
        const char *axis;
        bool applies;
    } usual[] = {
        {"PriorityType=priority/multifactor", config->priority_type == BL_PRIORITY_BASIC},
        {"PriorityWeightAge" WEIGHTS, true},
        {"PriorityWeightJobSize" WEIGHTS, true},
        {"PriorityWeightFairshare" WEIGHTS, has_owners},
        {"PriorityWeightPartition" WEIGHTS, partitions_differ(setup)},
        {"PriorityWeightQOS" WEIGHTS, qos_differ(setup->accounts)},
        {"PriorityFavorSmall=no,yes", true},
        {"PriorityMaxAge=1d,2d,4d,7d,14d,28d", true},
        {"PriorityDecayHalfLife=6h,1d,3d,7d,14d,28d", has_owners},
        {"bf_window=60..20160:log", backfills},
        {"bf_resolution=30,60,120,300,600", backfills},
        {"bf_min_age_reserve=0..604800:log", backfills},
        {"bf_job_part_count_reserve=1,2,4,8,16,64,present", backfills},
        {"bf_max_job_user=1,2,5,20,100,present", backfills && has_users},
    };

    for (size_t i = 0; i < BL_COUNT(usual); i++)
        if (usual[i].applies && !bl_note(axes, error, "policy.%s", usual[i].axis))
            return false;
    return bl_slurm_list_has(config->flags, BY_TIME) ||
           bl_note(axes, error, "policy.PriorityFlags=present,'%s%s" BY_TIME "'",
                   config->flags ? config->flags : "", config->flags ? "," : "");
}
