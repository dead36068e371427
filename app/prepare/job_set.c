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

void bl_job_set_free(bl_job_set *set)
{
    free(set->owned.items);
    *set = (bl_job_set){0};
}
