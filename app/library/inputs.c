/* The library's scenarios and workloads. */
#include "app/library/objects.h"
#include "app/library/plain_locale.h"
#include "app/prepare/input.h"
#include "app/prepare/sources.h"
#include "base/random.h"
#include "sim/version.h"

const char *batchlab_version(void)
{
    return BL_VERSION;
}

batchlab_scenario *batchlab_scenario_new(bl_error *error)
{
    bl_gsl_init(); /* nothing can be done without a scenario */
    return bl_alloc(1, sizeof(batchlab_scenario), error);
}

bool batchlab_scenario_set(batchlab_scenario *scenario, const char *option, const char *value,
                           bl_error *error)
{
    locale_t hosts = bl_plain_locale_enter();
    bool ok = bl_scenario_set(&scenario->settings, option, value, error);
    bl_plain_locale_leave(hosts);
    return ok;
}

bool batchlab_scenario_read(batchlab_scenario *scenario, const char *path, bl_error *error)
{
    bl_scenario read = {0};
    locale_t hosts = bl_plain_locale_enter();
    bool ok = bl_scenario_read(&read, path, error) &&
              bl_scenario_override(&scenario->settings, &read, error);
    bl_plain_locale_leave(hosts);
    bl_scenario_free(&read);
    return ok;
}

void batchlab_scenario_free(batchlab_scenario *scenario)
{
    if (scenario)
        bl_scenario_free(&scenario->settings);
    free(scenario);
}

batchlab_workload *batchlab_workload_load(const batchlab_scenario *scenario, bl_error *error)
{
    batchlab_workload *workload = bl_alloc(1, sizeof *workload, error);
    locale_t hosts = bl_plain_locale_enter();
    bool ok = workload && bl_input_load(&scenario->settings, &workload->log, error) &&
              bl_hash_sources(&scenario->settings, &workload->files, error);
    bl_plain_locale_leave(hosts);
    if (ok)
        return workload;
    batchlab_workload_free(workload);
    return NULL;
}

void batchlab_workload_free(batchlab_workload *workload)
{
    if (!workload)
        return;
    bl_workload_free(&workload->log);
    bl_digests_free(&workload->files);
    free(workload);
}

size_t batchlab_workload_jobs(const batchlab_workload *workload)
{
    return workload->log.jobs.count;
}

bl_time batchlab_workload_offset(const batchlab_workload *workload, size_t job)
{
    const bl_jobs *jobs = &workload->log.jobs;
    return job < jobs->count ? jobs->items[job].eligible - jobs->items[0].eligible : BL_NEVER;
}
