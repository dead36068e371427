#include "policies/backfill/job_index.h"

#include "base/assert.h"
#include "base/memory.h"

static bool keeps(const bl_job_index *index, bl_job_measure measure)
{
    return index->measures >> measure & 1;
}

/* It does nothing for a measure that is not kept. */
static inline void put(bl_job_index *index, bl_job_measure measure, size_t place, int64_t value)
{
    if (!keeps(index, measure))
        return;
    int64_t *least = index->least + 2 * index->capacity * measure;
    for (size_t node = index->capacity + place; node > 0 && least[node] != value; node /= 2) {
        least[node] = value;
        value = BL_MIN(value, least[node ^ 1]);
    }
}

/* Closes the gaps that removed jobs left, in arrays with as much room again. */
static bool rebuild(bl_job_index *index, bl_error *error)
{
    bl_job_index packed = {.measures = index->measures, .count = index->count, .capacity = 4};
    while (packed.capacity < 2 * index->count)
        packed.capacity *= 2;
    size_t trees = BL_JOB_MEASURES;
    while (!keeps(index, (bl_job_measure)(trees - 1)))
        trees--;
    size_t nodes = 2 * packed.capacity * trees;
    packed.places = bl_alloc(packed.capacity, sizeof *packed.places, error);
    packed.least = bl_alloc(nodes, sizeof *packed.least, error);
    if (!packed.places || !packed.least) {
        bl_job_index_free(&packed);
        return false;
    }
    for (size_t node = 0; node < nodes; node++)
        packed.least[node] = BL_VACANT;
    for (size_t place = index->first; place < index->end; place++) {
        if (!index->places[place].job)
            continue;
        for (bl_job_measure m = 0; m < trees; m++)
            put(&packed, m, packed.end, bl_job_index_least(index, m, index->capacity + place));
        packed.places[packed.end++] = index->places[place];
    }
    bl_job_index old = *index;
    *index = packed;
    bl_job_index_free(&old);
    return true;
}

bool bl_job_index_add(bl_job_index *index, const bl_request *job, int64_t key, bl_error *error)
{
    BL_ASSERT(index->count == 0 || index->places[index->end - 1].order < job->order);
    if (index->end == index->capacity && !rebuild(index, error))
        return false;
    size_t place = index->end++;
    index->places[place] = (bl_indexed_job){job, job->order};
    index->count++;
    put(index, BL_LEAST_PLANNED, place, job->planned);
    put(index, BL_LEAST_MEMORY, place, job->shape.memory);
    put(index, BL_LEAST_ARRIVAL, place, job->arrival);
    put(index, BL_LEAST_KEY, place, key);
    return true;
}

void bl_job_index_set_key(bl_job_index *index, size_t place, int64_t key)
{
    BL_ASSERT(keeps(index, BL_LEAST_KEY) && index->places[place].job);
    put(index, BL_LEAST_KEY, place, key);
}

void bl_job_index_remove(bl_job_index *index, size_t place)
{
    index->places[place].job = NULL;
    for (bl_job_measure m = 0; m < BL_JOB_MEASURES; m++)
        put(index, m, place, BL_VACANT);
    if (--index->count == 0)
        index->first = index->end = 0;
    else
        while (!index->places[index->first].job)
            index->first++;
}

/* A removed job leaves its `order` behind, so the places stay sorted. */
size_t bl_job_index_locate(const bl_job_index *index, const bl_request *job)
{
    size_t low = index->first, high = index->end;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (index->places[middle].order <= job->order)
            low = middle + 1;
        else
            high = middle;
    }
    return low > index->first && index->places[low - 1].job == job ? low - 1 : SIZE_MAX;
}

size_t bl_job_index_find(const bl_job_index *index, bl_time longest)
{
    if (bl_job_index_least(index, BL_LEAST_PLANNED, index->capacity + index->first) <= longest)
        return index->first;
    size_t node = 1;
    while (node < index->capacity)
        node = 2 * node + (bl_job_index_least(index, BL_LEAST_PLANNED, 2 * node) > longest);
    return node - index->capacity;
}

void bl_job_index_free(bl_job_index *index)
{
    free(index->places);
    free(index->least);
    *index = (bl_job_index){0};
}
