#include "app/prepare/energy/measured_power.h"

#include <math.h>

#include "base/divide.h"
#include "base/units.h"
#include "sim/power/draw.h"
#include "sim/setup.h"

typedef struct census {
    size_t used, shared, below_idle;
} census;

/* What is known of a job's nodes from the groups that it could have run on. */
typedef struct whereabouts {
    bool fills_nodes;
    double least_idle; /* in watts, of all its nodes */
} whereabouts;

static whereabouts locate(const bl_setup *setup, const bl_job *job)
{
    whereabouts found = {.least_idle = HUGE_VAL};
    bool may_leave_room = false;
    for (size_t g = 0; g < setup->machine->groups.count; g++) {
        const bl_node_group *group = &setup->machine->groups.items[g];
        int64_t cores = group->each.cores;
        if (group->count == 0 || cores == 0 || (job->gpus > 0 && group->each.gpus == 0) ||
            !bl_job_may_use(setup, job, &setup->queues[job->queue], g))
            continue;
        int64_t nodes = job->nodes ? job->nodes : bl_divide_up(job->cores, cores);
        if (nodes * cores < job->cores)
            continue;
        found.fills_nodes |= nodes * cores == job->cores;
        may_leave_room |= nodes * cores > job->cores;
        found.least_idle = fmin(found.least_idle, (double)nodes * group->power.idle);
    }
    found.fills_nodes &= !may_leave_room;
    return found;
}

static bool note_census(census seen, size_t count, bl_notes *notes, bl_error *error)
{
    return (seen.used + seen.shared == 0 ||
            bl_note(notes, error,
                    "Power is as the log measured it for %s of %s; any others draw what the "
                    "machine says.",
                    bl_human_count((double)seen.used).text,
                    bl_human_tally((double)count, "job").text)) &&
           (seen.shared == 0 ||
            bl_note(notes, error,
                    "The measured energy of %s is not used: it is that of whole nodes, which other "
                    "jobs may have shared.",
                    bl_human_tally((double)seen.shared, "job").text)) &&
           (seen.below_idle == 0 ||
            bl_note(notes, error,
                    "The measured power of %s is less than idle nodes draw. Either the machine's "
                    "idle power is too high, or the meter saw only part of a node, as RAPL does.",
                    bl_human_tally((double)seen.below_idle, "job").text));
}

bool bl_screen_measured_power(bl_job_set *jobs, const bl_site *site, bool sharing_is_sites,
                              bl_notes *notes, bl_error *error)
{
    if (!bl_machine_has_power(&site->machine))
        return true;
    bl_setup setup = {
        .names = &jobs->log->names, .machine = &site->machine, .queues = site->queues};
    census seen = {0};
    for (size_t i = 0; i < jobs->count; i++) {
        const bl_job *job = &jobs->items[i];
        double watts = bl_job_measured_watts(job);
        if (watts == 0)
            continue;
        whereabouts nodes = locate(&setup, job);
        if (bl_job_crowding_in(&setup, job, job->queue) == 1 &&
            (nodes.fills_nodes || job->flags & BL_JOB_EXCLUSIVE ||
             site->queues[job->queue].exclusive ||
             (sharing_is_sites && site->machine.sharing == BL_EXCLUSIVE))) {
            seen.used++;
            seen.below_idle += watts < nodes.least_idle && isfinite(nodes.least_idle);
            continue;
        }
        bl_jobs *edited = bl_job_set_edit(jobs, error);
        if (!edited)
            return false;
        edited->items[i].used.watts = BL_USAGE_UNKNOWN.watts;
        seen.shared++;
    }
    return note_census(seen, jobs->count, notes, error);
}
