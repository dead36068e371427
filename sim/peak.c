#include "sim/peak.h"

#include "base/heap.h"

typedef struct sweep {
    bl_heap waiting, running; /* by start, and by end */
    int64_t cores;
} sweep;

static bool push(bl_heap *heap, bl_time time, const bl_job *job, bl_error *error)
{
    return bl_heap_push(heap, (bl_heap_entry){.key = time, .item = (void *)job}, error);
}

/* Jobs that end at the same instant have gone by then. */
static bool start_next(sweep *self, bl_error *error)
{
    bl_heap_entry start = bl_heap_pop(&self->waiting);
    while (self->running.count > 0 && self->running.items[0].key <= start.key)
        self->cores -= ((const bl_job *)bl_heap_pop(&self->running).item)->cores;
    const bl_job *job = start.item;
    self->cores += job->cores;
    return push(&self->running, start.key + job->runtime, job, error);
}

bool bl_recorded_peak(const bl_job *jobs, size_t count, bl_peak *peak, bl_error *error)
{
    sweep self = {0};
    bool ok = true;
    *peak = (bl_peak){0};
    for (size_t next = 0; ok && (next < count || self.waiting.count > 0);) {
        if (next < count &&
            (self.waiting.count == 0 || jobs[next].eligible < self.waiting.items[0].key)) {
            const bl_job *job = &jobs[next++];
            ok = push(&self.waiting, job->eligible + BL_MAX(job->wait, 0), job, error);
            continue;
        }
        ok = start_next(&self, error);
        *peak = (bl_peak){BL_MAX(peak->cores, self.cores),
                          BL_MAX(peak->jobs, (int64_t)self.running.count)};
    }
    free(self.waiting.items);
    free(self.running.items);
    return ok;
}
