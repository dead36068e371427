#include "app/measure/groups.h"

enum {
    SIZE_CLASSES = 32
};

const char *const bl_class_names[] = {"cpu-jobs", "gpu-jobs", NULL};

static size_t size_class(const bl_job *job)
{
    size_t power = 0;
    while (INT64_C(1) << power < job->cores)
        power++;
    return power;
}

size_t bl_group_of(const bl_job *job, bl_grouping by)
{
    switch (by) {
    case BL_BY_USER:
        return job->user;
    case BL_BY_ACCOUNT:
        return job->account;
    case BL_BY_QOS:
        return job->qos;
    case BL_BY_APP:
        return job->app;
    case BL_BY_SIZE:
        return size_class(job);
    case BL_BY_CLASS:
        return job->gpus > 0;
    default:
        return job->queue;
    }
}

bool bl_groups_init(bl_groups *groups, bl_grouping by, const bl_job *jobs, bl_range range,
                    const bl_job_names *names, bl_error *error)
{
    const bl_names *const tables[] = {
        [BL_BY_USER] = &names->users,   [BL_BY_ACCOUNT] = &names->accounts,
        [BL_BY_QUEUE] = &names->queues, [BL_BY_SIZE] = NULL,
        [BL_BY_QOS] = &names->qos,      [BL_BY_APP] = &names->apps,
        [BL_BY_CLASS] = NULL,
    };
    *groups = (bl_groups){.by = by, .names = tables[by]};
    groups->count = groups->names      ? bl_names_count(groups->names)
                    : by == BL_BY_SIZE ? SIZE_CLASSES
                                       : BL_COUNT(bl_class_names) - 1;
    groups->starts = bl_alloc(groups->count + 1, sizeof *groups->starts, error);
    groups->members = bl_alloc(range.count, sizeof *groups->members, error);
    if (!groups->starts || !groups->members)
        return false;
    /* A counting sort: each group's end is found first, then filled from the back. */
    for (size_t i = range.first; i < range.first + range.count; i++)
        groups->starts[bl_group_of(&jobs[i], by)]++;
    for (size_t g = 1; g <= groups->count; g++)
        groups->starts[g] += groups->starts[g - 1];
    for (size_t i = range.first + range.count; i-- > range.first;)
        groups->members[--groups->starts[bl_group_of(&jobs[i], by)]] = (uint32_t)i;
    return true;
}

void bl_groups_free(bl_groups *groups)
{
    free(groups->starts);
    free(groups->members);
    *groups = (bl_groups){0};
}

const char *bl_group_name(const bl_groups *groups, size_t group, bl_label *room)
{
    if (groups->names)
        return group ? bl_names_text(groups->names, (bl_name)group) : "(unknown)";
    if (groups->by == BL_BY_CLASS)
        return bl_class_names[group];
    long long most = 1LL << group;
    *room = most <= 2 ? bl_labelf("%lld", most) : bl_labelf("%lld-%lld", most / 2 + 1, most);
    return room->text;
}
