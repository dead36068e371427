#include "app/measure/groups.h"

enum {
    SIZE_CLASSES = 32
};

static size_t group_of(const bl_job *job, bl_grouping by)
{
    if (by != BL_BY_SIZE)
        return by == BL_BY_USER ? job->user : by == BL_BY_ACCOUNT ? job->account : job->queue;
    size_t power = 0;
    while (INT64_C(1) << power < job->cores)
        power++;
    return power;
}

bool bl_groups_init(bl_groups *groups, bl_grouping by, const bl_job *jobs, bl_range range,
                    const bl_job_names *names, bl_error *error)
{
    *groups = (bl_groups){.by = by, .count = SIZE_CLASSES};
    if (by != BL_BY_SIZE) {
        groups->names = by == BL_BY_USER      ? &names->users
                        : by == BL_BY_ACCOUNT ? &names->accounts
                                              : &names->queues;
        groups->count = bl_names_count(groups->names);
    }
    groups->starts = bl_alloc(groups->count + 1, sizeof *groups->starts, error);
    groups->members = bl_alloc(range.count, sizeof *groups->members, error);
    if (!groups->starts || !groups->members)
        return false;
    /* A counting sort: each group's end is found first, then filled from the back. */
    for (size_t i = range.first; i < range.first + range.count; i++)
        groups->starts[group_of(&jobs[i], by)]++;
    for (size_t g = 1; g <= groups->count; g++)
        groups->starts[g] += groups->starts[g - 1];
    for (size_t i = range.first + range.count; i-- > range.first;)
        groups->members[--groups->starts[group_of(&jobs[i], by)]] = (uint32_t)i;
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
    long long most = 1LL << group;
    *room = most <= 2 ? bl_labelf("%lld", most) : bl_labelf("%lld-%lld", most / 2 + 1, most);
    return room->text;
}
