/* No start takes a group of jobs past a limit. */
#include "base/units.h"
#include "sim/check/rules.h"
#include "sim/timeline.h"

/* The group that the job is counted in, and how many there are. */
static size_t group_of(const bl_setup *setup, const bl_limit *limit, const bl_job *job,
                       size_t *count)
{
    const bl_job_names *names = setup->names;

    const struct {
        const bl_names *all;
        bl_name own;
    } by[] = {[BL_PER_USER] = {&names->users, job->user},
              [BL_PER_ACCOUNT] = {&names->accounts, job->account},
              [BL_PER_QUEUE] = {&names->queues, job->queue},
              [BL_PER_ARRAY] = {&names->arrays, job->array},
              [BL_PER_THROTTLE] = {&names->arrays, job->array}};

    *count = limit->per == BL_PER_ASSOCIATION ? 1 : bl_names_count(by[limit->per].all);
    return limit->per == BL_PER_ASSOCIATION ? 0 : by[limit->per].own;
}

static bool is_under(const bl_accounts *accounts, uint32_t job, uint32_t association)
{
    uint32_t at = accounts->association_of[job];
    while (at > association) /* a parent comes before its children */
        at = accounts->associations.items[at].parent;
    return at == association;
}

static bool check_limit(const bl_setup *setup, const bl_schedule *schedule,
                        const bl_timeline *timeline, const bl_limit *limit, bl_error *error)
{
    size_t groups;
    group_of(setup, limit, &(bl_job){0}, &groups);
    int64_t *totals = bl_alloc(groups, sizeof *totals, error);
    bool ok = totals != NULL;
    for (size_t i = 0; ok && i < timeline->count; i++) {
        const bl_change *change = &timeline->items[i];
        uint32_t index = bl_schedule_stint(schedule, change->stint).job;
        const bl_job *job = &setup->jobs[index];
        if (limit->per == BL_PER_ASSOCIATION &&
            !is_under(setup->accounts, index, limit->association))
            continue;
        int64_t weight = bl_limit_weight(limit, setup->names, setup->demands, setup->logged, job);
        int64_t *total = &totals[group_of(setup, limit, job, &groups)];
        *total += change->starts ? weight : -weight;
        bool is_inherited = job->flags & BL_JOB_UNDER_WAY && change->time == setup->begin;
        if (!change->starts || weight == 0 || *total <= limit->most || *total == weight ||
            is_inherited)
            continue;
        bl_error_set(error, "its start at %s s breaks the limit %s",
                     bl_exact_seconds(change->time).text, limit->name);
        ok = bl_check_blame(setup, index, error);
    }
    free(totals);
    return ok;
}

bool bl_check_limits(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    size_t given = setup->limits ? setup->limits->count : 0;
    if (given == 0 && schedule->limits.count == 0)
        return true;
    bl_timeline timeline;
    bool ok = bl_timeline_init(&timeline, schedule, error);
    /* The user's are taken from the setup, in case the engine lost one. */
    for (size_t i = 0; ok && i < BL_MAX(given, schedule->limits.count); i++)
        ok = check_limit(setup, schedule, &timeline,
                         i < given ? &setup->limits->items[i] : &schedule->limits.items[i], error);
    free(timeline.items);
    return ok;
}
