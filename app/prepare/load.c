#include "app/prepare/load.h"

#include "app/prepare/over_limit.h"
#include "sim/plan/screen.h"
#include "workloads/transforms/scale.h"

static bool move_arrivals(bl_job_set *jobs, const bl_options *options, double load, bl_error *error)
{
    if (options->load > 0 && !(load > 0))
        return bl_fail(
            error, "--load needs jobs that fit the machine and are submitted at different times");
    if (options->load > 0)
        jobs->arrival_scale = load / options->load;
    else if (options->arrival_scale > 0)
        jobs->arrival_scale = options->arrival_scale;
    if (jobs->arrival_scale == 1)
        return true;
    bl_jobs *moved = bl_job_set_edit(jobs, error);
    return moved && bl_scale_arrivals(moved, jobs->arrival_scale, error);
}

static double load_of(const bl_job_set *jobs, const bool *is_refused, const bl_site *site)
{
    return bl_offered_load_without(jobs->items, jobs->count, is_refused, site->machine.cores,
                                   jobs->grace);
}

/* Whether a job can be refused for more than being wider than the machine. */
static bool has_rules(const bl_machine *machine)
{
    return !bl_machine_is_pool(machine) || machine->queues.count > 0;
}

/* NULL on failure. */
static bool *find_refused(const bl_job_set *jobs, const bl_options *options, const bl_site *site,
                          bl_error *error)
{
    bl_setup setup = {.jobs = jobs->items,
                      .job_count = jobs->count,
                      .names = &jobs->log->names,
                      .machine = &site->machine,
                      .queues = site->queues};
    bool *is_refused = bl_alloc(jobs->count, sizeof *is_refused, error);
    if (!is_refused || !bl_screen_jobs(&setup, is_refused, error)) {
        free(is_refused);
        return NULL;
    }
    for (size_t i = 0; i < jobs->count; i++)
        is_refused[i] |= bl_stays_over_time(jobs, site, options, &jobs->items[i]);
    return is_refused;
}

bool bl_set_load(bl_job_set *jobs, const bl_options *options, const bl_site *site,
                 double *offered_load, bl_error *error)
{
    bool has_target = options->load > 0, *is_refused = NULL;
    if ((has_target || offered_load) && has_rules(&site->machine) &&
        !(is_refused = find_refused(jobs, options, site, error)))
        return false;
    bool ok = move_arrivals(jobs, options, has_target ? load_of(jobs, is_refused, site) : 0, error);
    if (ok && offered_load)
        *offered_load = load_of(jobs, is_refused, site);
    free(is_refused);
    return ok;
}
