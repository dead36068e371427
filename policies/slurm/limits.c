#include "policies/slurm/limits.h"

#include "base/memory.h"

/* `names` are for the caps on jobs, CPUs and GPUs. */
static void add_caps(bl_view *view, bl_per per, uint32_t association, const bl_caps *caps,
                     const char *const *names)
{
    const uint32_t resources[] = {BL_JOB_COUNT, BL_CORES, BL_GPUS};
    const int64_t most[] = {caps->jobs, caps->cores, caps->gpus};
    for (size_t i = 0; i < BL_COUNT(resources); i++)
        if (most[i] > 0)
            bl_view_add_limit(view, &(bl_limit){.size = sizeof(bl_limit),
                                                .per = per,
                                                .association = association,
                                                .queue = BL_ANY_QUEUE,
                                                .resource = resources[i],
                                                .most = most[i],
                                                .spares_lone_job = true,
                                                .name = names[i]});
}

void bl_slurm_add_limits(const bl_slurm_config *config, bl_view *view)
{
    static const char *const of_user[] = {"MaxJobsPerUser", "MaxCPUsPerUser", "MaxGPUsPerUser"};
    static const char *const of_account[] = {"MaxJobsPerAccount", "MaxCPUsPerAccount",
                                             "MaxGPUsPerAccount"};
    static const char *const of_association[] = {"its association's limit on jobs",
                                                 "its association's limit on CPUs",
                                                 "its association's limit on GPUs"};
    add_caps(view, BL_PER_USER, 0, &config->per_user, of_user);
    add_caps(view, BL_PER_ACCOUNT, 0, &config->per_account, of_account);
    const bl_association *association;
    for (uint32_t i = 1; (association = bl_view_association(view, i)); i++)
        add_caps(view, BL_PER_ASSOCIATION, i, &association->limits, of_association);
}
