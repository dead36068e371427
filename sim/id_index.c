#include "sim/id_index.h"

#include <string.h>

static int compare_keys(const void *left, const void *right)
{
    const bl_job_key *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order ? order : BL_COMPARE(a->position, b->position);
}

bool bl_id_index_init(bl_id_index *index, const bl_workload *log, bl_error *error)
{
    *index = (bl_id_index){.count = log->jobs.count};
    index->keys = bl_alloc(index->count, sizeof *index->keys, error);
    if (!index->keys)
        return false;
    for (size_t i = 0; i < index->count; i++)
        index->keys[i] = (bl_job_key){bl_names_text(&log->names.ids, log->jobs.items[i].id), i};
    bl_sort(index->keys, index->count, sizeof *index->keys, compare_keys);
    for (size_t i = 1; i < index->count && !index->has_repeats; i++)
        index->has_repeats = strcmp(index->keys[i - 1].id, index->keys[i].id) == 0;
    return true;
}

void bl_id_index_free(bl_id_index *index)
{
    free(index->keys);
    *index = (bl_id_index){0};
}

static size_t count_before(const bl_id_index *index, bl_job_key key)
{
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&index->keys[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const bl_job_key *bl_id_index_find(const bl_id_index *index, const char *id, size_t *count)
{
    size_t first = count_before(index, (bl_job_key){id, 0});
    *count = count_before(index, (bl_job_key){id, SIZE_MAX}) - first;
    return index->keys + first;
}

size_t bl_id_index_occurrence(const bl_id_index *index, bl_job_key job)
{
    return count_before(index, job) - count_before(index, (bl_job_key){job.id, 0}) + 1;
}
