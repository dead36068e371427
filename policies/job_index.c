#include "policies/job_index.h"

#include "base/memory.h"

static const bl_time VACANT = INT64_MAX;

static void put(bl_job_index *index, size_t place, bl_indexed_job entry)
{
    bl_time *shortest = index->shortest;
    index->places[place] = entry;
    size_t node = index->capacity + place;
    for (bl_time least = entry.job ? entry.job->planned : VACANT;
         node > 0 && shortest[node] != least; node /= 2) {
        shortest[node] = least;
        least = BL_MIN(least, shortest[node ^ 1]);
    }
}

/* Closes the gaps that removed jobs left, in arrays with as much room again. */
static bool rebuild(bl_job_index *index, bl_error *error)
{
    bl_job_index packed = {.count = index->count, .capacity = 4};
    while (packed.capacity < 2 * index->count)
        packed.capacity *= 2;
    packed.places = bl_alloc(packed.capacity, sizeof *packed.places, error);
    packed.shortest = bl_alloc(2 * packed.capacity, sizeof *packed.shortest, error);
    if (!packed.places || !packed.shortest) {
        bl_job_index_free(&packed);
        return false;
    }
    for (size_t node = 0; node < 2 * packed.capacity; node++)
        packed.shortest[node] = VACANT;
    for (size_t place = index->first; place < index->end; place++)
        if (index->places[place].job)
            put(&packed, packed.end++, index->places[place]);
    bl_job_index_free(index);
    *index = packed;
    return true;
}

bool bl_job_index_add(bl_job_index *index, const bl_request *job, bl_error *error)
{
    if (index->end == index->capacity && !rebuild(index, error))
        return false;
    size_t place = index->end++;
    for (; place > index->first && index->places[place - 1].order > job->order; place--)
        put(index, place, index->places[place - 1]);
    put(index, place, (bl_indexed_job){job, job->order});
    index->count++;
    return true;
}

void bl_job_index_remove(bl_job_index *index, size_t place)
{
    put(index, place, (bl_indexed_job){NULL, index->places[place].order});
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
    if (index->shortest[index->capacity + index->first] <= longest)
        return index->first;
    size_t node = 1;
    while (node < index->capacity)
        node = 2 * node + (index->shortest[2 * node] > longest);
    return node - index->capacity;
}

void bl_job_index_free(bl_job_index *index)
{
    free(index->places);
    free(index->shortest);
    *index = (bl_job_index){0};
}
