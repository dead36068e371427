/* How much nodes slept, and how long jobs waited for them to wake. */
#include "app/measure/parts.h"
#include "app/measure/period.h"
#include "app/measure/stints.h"

static void record_switchings(const bl_meter *meter, bl_period during)
{
    const bl_switchings *all = &meter->schedule->switchings;
    double boots = 0, asleep = 0;
    for (size_t i = 0; i < all->count; i++) {
        const bl_switching *each = &all->items[i];
        double node_time_left = each->count * bl_overlap(during, each->time, BL_NEVER);
        asleep += each->is_boot ? -node_time_left : node_time_left;
        if (each->is_boot && each->time >= during.from && each->time < during.until)
            boots += each->count;
    }
    bl_record_metric(meter, BL_METRIC_BOOTS, boots);
    bl_record_metric(meter, BL_METRIC_ASLEEP,
                     bl_fraction_used(asleep, meter->subject->setup.machine->nodes, during));
}

static double mean_boot_wait(const bl_subject *subject, const bl_schedule *schedule)
{
    double seconds = 0, jobs = 0;
    for (size_t i = subject->measured.first; i < subject->measured.first + subject->measured.count;
         i++)
        if (bl_outcome_ran(&schedule->outcomes[i])) {
            seconds += bl_seconds(bl_first_of_attempt(schedule, i).boot);
            jobs++;
        }
    return bl_ratio(seconds, jobs);
}

bool bl_measure_sleep(const bl_meter *meter, bl_error *error)
{
    (void)error;
    const bl_subject *subject = meter->subject;
    if (!meter->schedule->boots || !bl_wants_part(meter, BL_PART_SLEEP))
        return true;
    record_switchings(meter,
                      bl_measured_period(subject, bl_whole_period(subject, meter->schedule)));
    bl_record_metric(meter, BL_METRIC_BOOT_WAIT, mean_boot_wait(subject, meter->schedule));
    return true;
}
