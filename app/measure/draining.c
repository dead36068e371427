/* What emptying the machine for its outages costs. */
#include "app/measure/parts.h"

/* A drain lasts from when a job that waits out the outage could first no longer finish before it.
 * Drains do not overlap each other or the outages. */
typedef struct drain {
    bl_time earliest; /* when the replay began, or the machine last came back */
    bl_time start, end;
    bl_time reopening;
} drain;

typedef BL_VEC(drain) drains;

static int by_end(const void *left, const void *right)
{
    return BL_COMPARE(((const drain *)left)->end, ((const drain *)right)->end);
}

static bool list_drains(const bl_machine *machine, bl_time begin, drains *list, bl_error *error)
{
    int32_t whole = bl_machine_is_pool(machine) ? machine->cores : machine->nodes;
    for (size_t i = 0; i < machine->outages.count; i++) {
        const bl_outage *outage = &machine->outages.items[i];
        drain empty = {.earliest = begin,
                       .start = outage->start,
                       .end = outage->start,
                       .reopening = outage->end};
        if (outage->count >= whole && !bl_outage_is_reservation(outage) &&
            outage->onset == BL_ANNOUNCED && !bl_vec_push(list, empty, error))
            return false;
    }
    bl_sort(list->items, list->count, sizeof(drain), by_end);
    for (size_t i = 1; i < list->count; i++)
        list->items[i].earliest = BL_MAX(list->items[i - 1].earliest, list->items[i - 1].reopening);
    return true;
}

static size_t first_ending_after(const drains *list, bl_time time)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Moves the start of each drain back to suit every job that waited through its end. */
static void find_starts(const bl_subject *subject, const bl_schedule *schedule, drains *list)
{
    for (size_t job = 0; job < schedule->count; job++) {
        const bl_outcome *outcome = &schedule->outcomes[job];
        bl_time queued = bl_schedule_queued(schedule, job);
        for (size_t i = first_ending_after(list, queued);
             outcome->fate != BL_REJECTED && i < list->count &&
             list->items[i].end <= outcome->start;
             i++) {
            drain *each = &list->items[i];
            bl_time too_late = BL_MAX(queued, each->end - subject->setup.jobs[job].limit);
            each->start = BL_MIN(each->start, BL_MAX(too_late, each->earliest));
        }
    }
}

static double busy_core_hours(const bl_schedule *schedule, const drains *list)
{
    double busy = 0;
    for (size_t s = 0; s < bl_schedule_stint_count(schedule); s++) {
        bl_stint stint = bl_schedule_stint(schedule, s);
        for (size_t i = first_ending_after(list, stint.start);
             i < list->count && list->items[i].start < stint.end; i++)
            busy += stint.amount.cores * bl_hours(BL_MIN(stint.end, list->items[i].end) -
                                                  BL_MAX(stint.start, list->items[i].start));
    }
    return busy;
}

bool bl_measure_draining(const bl_meter *meter, bl_error *error)
{
    if (!bl_wants_part(meter, BL_PART_DRAINING))
        return true;
    const bl_subject *subject = meter->subject;
    const bl_schedule *schedule = meter->schedule;
    const bl_machine *machine = subject->setup.machine;
    drains list = {0};
    bool ok = list_drains(machine, subject->setup.begin, &list, error);
    if (ok && list.count > 0) {
        find_starts(subject, schedule, &list);
        bl_time length = 0;
        for (size_t i = 0; i < list.count; i++)
            length += list.items[i].end - list.items[i].start;
        double idle = machine->cores * bl_hours(length) - busy_core_hours(schedule, &list);
        bl_record_metric(meter, BL_METRIC_DRAINING, bl_seconds(length));
        bl_record_metric(meter, BL_METRIC_IDLE_WHILE_DRAINING, BL_MAX(idle, 0));
    }
    free(list.items);
    return ok;
}
