#include "sim/id_index.h"

#include <string.h>

static int compare_keys(const void *left, const void *right)
{
    const bl_job_key *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order ? order : BL_COMPARE(a->position, b->position);
}

bool bl_id_index_init(bl_id_index *self, const bl_workload *log, bl_error *error)
{
    *self = (bl_id_index){.count = log->jobs.count};
    self->keys = bl_alloc(self->count, sizeof *self->keys, error);
    if (!self->keys)
        return false;
    for (size_t i = 0; i < self->count; i++)
        self->keys[i] = (bl_job_key){bl_names_text(&log->names.ids, log->jobs.items[i].id), i};
    bl_sort(self->keys, self->count, sizeof *self->keys, compare_keys);
    for (size_t i = 1; i < self->count && !self->has_repeats; i++)
        self->has_repeats = strcmp(self->keys[i - 1].id, self->keys[i].id) == 0;
    return true;
}

void bl_id_index_free(bl_id_index *self)
{
    free(self->keys);
    *self = (bl_id_index){0};
}

static size_t count_before(const bl_id_index *self, bl_job_key key)
{
    size_t low = 0, high = self->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&self->keys[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const bl_job_key *bl_id_index_find(const bl_id_index *self, const char *id, size_t *count)
{
    size_t first = count_before(self, (bl_job_key){id, 0});
    *count = count_before(self, (bl_job_key){id, SIZE_MAX}) - first;
    return self->keys + first;
}

size_t bl_id_index_occurrence(const bl_id_index *self, bl_job_key job)
{
    return count_before(self, job) - count_before(self, (bl_job_key){job.id, 0}) + 1;
}
