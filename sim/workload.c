#include "sim/workload.h"

#include <string.h>

void bl_workload_free(bl_workload *workload)
{
    bl_job_names *names = &workload->names;
    bl_names *all[] = {&names->ids,
                       &names->users,
                       &names->accounts,
                       &names->queues,
                       &names->apps,
                       &names->features,
                       &workload->predecessors,
                       &workload->extras.columns,
                       &workload->extras.texts};
    for (size_t i = 0; i < BL_COUNT(all); i++)
        bl_names_free(all[i]);
    free(workload->jobs.items);
    free(workload->unreplayed.items);
    free(workload->links.items);
    free(workload->extras.cells.items);
    free(workload->dropped.items);
    free(workload->adjusted.items);
    bl_notes_free(&workload->notes);
    *workload = (bl_workload){0};
}

static bl_tally *find_tally(const bl_tallies *tallies, const char *reason)
{
    for (size_t i = 0; i < tallies->count; i++)
        if (strcmp(tallies->items[i].reason, reason) == 0)
            return &tallies->items[i];
    return NULL;
}

bool bl_tally_add(bl_tallies *tallies, const char *reason, const char *meaning, size_t line,
                  bl_error *error)
{
    bl_tally *tally = find_tally(tallies, reason);
    if (!tally) {
        bl_tally first = {.reason = reason, .meaning = meaning, .count = 1, .lines = {line}};
        return bl_vec_push(tallies, first, error);
    }
    if (tally->count < BL_COUNT(tally->lines))
        tally->lines[tally->count] = line;
    tally->count++;
    return true;
}

size_t bl_tally_count(const bl_tallies *tallies, const char *reason)
{
    const bl_tally *tally = find_tally(tallies, reason);
    return tally ? tally->count : 0;
}

typedef struct arrival {
    bl_time time;
    size_t position;
} arrival;

static int compare_arrivals(const void *left, const void *right)
{
    const arrival *a = left, *b = right;
    return a->time != b->time ? BL_COMPARE(a->time, b->time) : BL_COMPARE(a->position, b->position);
}

/* Moves job order[i].position to place i, following each cycle to need no second array. */
static void permute(bl_job *jobs, arrival *order, size_t count)
{
    for (size_t first = 0; first < count; first++) {
        bl_job displaced = jobs[first];
        size_t place = first;
        while (order[place].position != first) {
            size_t source = order[place].position;
            jobs[place] = jobs[source];
            order[place].position = place;
            place = source;
        }
        jobs[place] = displaced;
        order[place].position = place;
    }
}

bool bl_jobs_sort(bl_jobs *jobs, bl_error *error)
{
    size_t sorted = 1;
    while (sorted < jobs->count && jobs->items[sorted - 1].eligible <= jobs->items[sorted].eligible)
        sorted++;
    if (sorted >= jobs->count)
        return true;
    arrival *order = bl_alloc(jobs->count, sizeof *order, error);
    if (!order)
        return false;
    for (size_t i = 0; i < jobs->count; i++)
        order[i] = (arrival){jobs->items[i].eligible, i};
    bl_sort(order, jobs->count, sizeof *order, compare_arrivals);
    permute(jobs->items, order, jobs->count);
    free(order);
    return true;
}
