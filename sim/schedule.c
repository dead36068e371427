#include "sim/schedule.h"

const char *bl_schedule_rejection(const bl_schedule *schedule, size_t job)
{
    bl_obstacle obstacle = schedule->outcomes[job].obstacle;
    return obstacle == BL_REFUSED ? bl_names_text(&schedule->reasons, schedule->refusals[job])
                                  : bl_rejection_cause(obstacle);
}

void bl_schedule_free(bl_schedule *schedule)
{
    free(schedule->queues);
    free(schedule->refusals);
    bl_names_free(&schedule->reasons);
    free(schedule->outcomes);
    free(schedule->promises);
    free(schedule->planned_stints.items);
    free(schedule->setbacks);
    free(schedule->work);
    free(schedule->opted_out);
    free(schedule->users_out);
    free(schedule->boots);
    free(schedule->switchings.items);
    for (size_t i = 0; i < schedule->limits.count; i++)
        free((char *)schedule->limits.items[i].name);
    free(schedule->limits.items);
    free(schedule->placements);
    free(schedule->parcels.items);
    free(schedule->interrupted.items);
    free(schedule->crashes.items);
    free(schedule->casualties.items);
    *schedule = (bl_schedule){0};
}
