#include "app/prepare/job_set.h"

bl_jobs *bl_job_set_edit(bl_job_set *set, bl_error *error)
{
    if (!set->owned.items) {
        bl_job *copy = bl_duplicate(set->items, set->count, sizeof *copy, error);
        if (!copy)
            return NULL;
        bl_job_set_replace(set, (bl_jobs){copy, set->count, set->count});
    }
    return &set->owned;
}

void bl_job_set_replace(bl_job_set *set, bl_jobs jobs)
{
    free(set->owned.items);
    set->owned = jobs;
    set->items = jobs.items;
    set->count = jobs.count;
}

size_t bl_job_set_count_never_ran(const bl_job_set *set)
{
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        count += bl_job_never_ran(&set->items[i]);
    return count;
}

bool bl_job_set_drop_never_ran(bl_job_set *set, bl_error *error)
{
    if (bl_job_set_count_never_ran(set) == 0)
        return true;
    bl_jobs kept = {0};
    for (size_t i = 0; i < set->count; i++)
        if (!bl_job_never_ran(&set->items[i]) && !bl_vec_push(&kept, set->items[i], error)) {
            free(kept.items);
            return false;
        }
    bl_job_set_replace(set, kept);
    return true;
}

void bl_job_set_free(bl_job_set *set)
{
    free(set->owned.items);
    *set = (bl_job_set){0};
}
