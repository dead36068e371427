/* Jobs never hold more than the machine has. */
#include "sim/base/units.h"
#include "sim/check/rules.h"
#include "sim/timeline.h"

bool bl_check_capacity(const bl_setup *setup, const bl_schedule *schedule, bl_error *error)
{
    bl_timeline timeline;
    bool ok = bl_timeline_init(&timeline, schedule, error);
    int64_t busy = 0;
    for (size_t i = 0; ok && i < timeline.count; i++) {
        const bl_change *change = &timeline.items[i];
        busy += change->starts ? setup->jobs[change->job].cores : -setup->jobs[change->job].cores;
        if (busy > setup->machine->cores) {
            bl_error_set(error, "its start at %s s exceeds the machine's cores",
                         bl_exact_seconds(change->time).text);
            ok = bl_check_blame(setup, change->job, error);
        }
    }
    free(timeline.items);
    return ok;
}
