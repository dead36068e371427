#include "sim/peak.h"

#include "base/heap.h"

bool bl_recorded_peak(const bl_job *jobs, size_t count, bl_peak *peak, bl_error *error)
{
    enum {
        END,
        START
    };

    bl_heap changes = {0};
    bl_peak level = {0};
    bool ok = true;
    *peak = level;
    for (size_t next = 0; ok && (next < count || changes.count > 0);) {
        if (next < count && (changes.count == 0 || jobs[next].eligible <= changes.items[0].key)) {
            const bl_job *job = &jobs[next++];
            bl_time start = job->eligible + BL_MAX(job->wait, 0);
            ok = bl_heap_push(&changes, (bl_heap_entry){start, START, (void *)job}, error);
            continue;
        }
        bl_heap_entry change = bl_heap_pop(&changes);
        int64_t sign = change.tie == START ? 1 : -1;
        const bl_job *job = change.item;
        if (change.tie == START) /* The pop has made room. */
            bl_heap_insert(&changes, (bl_heap_entry){change.key + job->runtime, END, change.item});
        level.jobs += sign;
        level.cores += sign * job->cores;
        *peak = (bl_peak){BL_MAX(peak->cores, level.cores), BL_MAX(peak->jobs, level.jobs)};
    }
    free(changes.items);
    return ok;
}
