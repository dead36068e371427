#include "policies/slurm/books/own_caps.h"

/* `names` are for the caps on jobs, CPUs and GPUs. */
static void add_caps(bl_view *view, bl_per per, const bl_caps *caps, const char *const *names)
{
    const uint32_t resources[] = {BL_JOB_COUNT, BL_CORES, BL_GPUS};
    const int64_t most[] = {caps->jobs, caps->cores, caps->gpus};
    for (size_t i = 0; i < BL_COUNT(resources); i++)
        if (most[i] > 0)
            bl_view_add_limit(view, &(bl_limit){.size = sizeof(bl_limit),
                                                .per = per,
                                                .queue = BL_ANY_QUEUE,
                                                .resource = resources[i],
                                                .most = most[i],
                                                .spares_lone_job = true,
                                                .name = names[i]});
}

void bl_add_own_caps(const bl_slurm_config *config, bl_view *view)
{
    add_caps(view, BL_PER_USER, &config->per_user,
             BL_CHOICES("MaxJobsPerUser", "MaxCPUsPerUser", "MaxGPUsPerUser"));
    add_caps(view, BL_PER_ACCOUNT, &config->per_account,
             BL_CHOICES("MaxJobsPerAccount", "MaxCPUsPerAccount", "MaxGPUsPerAccount"));
}
