#include "policies/backfill/job_groups.h"

#include <string.h>

/* Narrowest first. The order of the rest does not matter. */
static inline int compare_keys(const bl_group_key *a, const bl_group_key *b)
{
    if (a->cores != b->cores)
        return BL_COMPARE(a->cores, b->cores);
    if (a->limit_class != b->limit_class)
        return BL_COMPARE(a->limit_class, b->limit_class);
    /* A test for equality alone is compiled in line. */
    return memcmp(a, b, sizeof *a) == 0 ? 0 : memcmp(a, b, sizeof *a);
}

/* Sets *at to where the group is, or would go, and returns whether it is there. */
static inline bool locate(const bl_job_groups *groups, const bl_group_key *key, size_t *at)
{
    size_t low = 0, high = groups->used;
    while (low < high) {
        *at = (low + high) / 2;
        int order = compare_keys(&groups->all.items[*at]->key, key);
        if (order == 0)
            return true;
        if (order < 0)
            low = *at + 1;
        else
            high = *at;
    }
    *at = low;
    return false;
}

bl_job_group *bl_job_groups_find(const bl_job_groups *groups, const bl_group_key *key)
{
    size_t at;
    return locate(groups, key, &at) ? groups->all.items[at] : NULL;
}

static bool open_group(bl_job_groups *groups, size_t at, const bl_group_key *key, bl_error *error)
{
    if (groups->used == groups->all.count) {
        bl_job_group *spare = bl_alloc(1, sizeof *spare, error);
        if (!spare || !bl_vec_push(&groups->all, spare, error)) {
            free(spare);
            return false;
        }
        spare->jobs.measures = groups->measures;
    }
    bl_job_group **all = groups->all.items, *opened = all[groups->used];
    memmove(all + at + 1, all + at, (groups->used++ - at) * sizeof(bl_job_group *));
    all[at] = opened;
    opened->key = *key;
    opened->most_memory = 0;
    return true;
}

bl_job_group *bl_job_groups_add(bl_job_groups *groups, const bl_group_key *key,
                                const bl_request *job, int64_t job_key, bl_error *error)
{
    size_t at;
    if (!locate(groups, key, &at) && !open_group(groups, at, key, error))
        return NULL;
    bl_job_group *joined = groups->all.items[at];
    joined->most_memory = BL_MAX(joined->most_memory, job->shape.memory);
    return bl_job_index_add(&joined->jobs, job, job_key, error) ? joined : NULL;
}

void bl_job_groups_remove(bl_job_groups *groups, bl_job_group *from, size_t place)
{
    bl_job_index_remove(&from->jobs, place);
    size_t at;
    if (from->jobs.count > 0 || !locate(groups, &from->key, &at))
        return;
    bl_job_group **all = groups->all.items;
    memmove(all + at, all + at + 1, (--groups->used - at) * sizeof(bl_job_group *));
    all[groups->used] = from;
}

void bl_job_groups_free(bl_job_groups *groups)
{
    for (size_t i = 0; i < groups->all.count; i++) {
        bl_job_index_free(&groups->all.items[i]->jobs);
        free(groups->all.items[i]);
    }
    free(groups->all.items);
}
