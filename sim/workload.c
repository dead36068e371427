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
                       &names->arrays,
                       &names->needs,
                       &names->qos,
                       &workload->predecessors,
                       &workload->hosts.texts,
                       &workload->extras.columns,
                       &workload->extras.texts};
    for (size_t i = 0; i < BL_COUNT(all); i++)
        bl_names_free(all[i]);
    bl_wish_table_free(&names->wishes);
    free(names->throttles.items);
    bl_asks_free(&workload->asks);
    free(workload->jobs.items);
    free(workload->unreplayed.items);
    free(workload->tasks.items);
    free(workload->links.items);
    free(workload->hosts.by_job.items);
    free(workload->extras.cells.items);
    free(workload->dropped.items);
    free(workload->adjusted.items);
    bl_notes_free(&workload->notes);
    *workload = (bl_workload){0};
}

bool bl_set_throttle(bl_job_names *names, bl_name array, int32_t throttle, bl_error *error)
{
    if (!bl_vec_extend(&names->throttles, (size_t)array + 1, error))
        return false;
    names->throttles.items[array] = throttle;
    return true;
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

static void sort_stretch(bl_job *jobs, arrival *room, size_t count)
{
    for (size_t i = 0; i < count; i++)
        room[i] = (arrival){jobs[i].eligible, i};
    bl_sort(room, count, sizeof *room, compare_arrivals);
    permute(jobs, room, count);
}

/* Disorder is mostly local, so each stretch that no job has to leave is sorted by itself. */
bool bl_jobs_sort(bl_jobs *jobs, bl_error *error)
{
    bl_job *items = jobs->items;
    size_t sorted = 1, count = jobs->count;
    while (sorted < count && items[sorted - 1].eligible <= items[sorted].eligible)
        sorted++;
    if (sorted >= count)
        return true;
    arrival *room = bl_alloc(count, sizeof *room, error);
    if (!room)
        return false;
    /* Until its stretch is sorted, a job's room holds the earliest arrival after it. */
    room[count - 1].time = INT64_MAX;
    for (size_t i = count - 1; i > 0; i--)
        room[i - 1].time = BL_MIN(room[i].time, items[i].eligible);
    bl_time latest = INT64_MIN;
    for (size_t first = 0, i = 0; i < count; i++) {
        latest = BL_MAX(latest, items[i].eligible);
        if (latest <= room[i].time) {
            sort_stretch(items + first, room + first, i + 1 - first);
            first = i + 1;
        }
    }
    free(room);
    return true;
}
