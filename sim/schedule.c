#include "sim/schedule.h"

void bl_schedule_free(bl_schedule *schedule)
{
    free(schedule->outcomes);
    free(schedule->promises);
    free(schedule->setbacks);
    free(schedule->work);
    for (size_t i = 0; i < schedule->limits.count; i++)
        free((char *)schedule->limits.items[i].name);
    free(schedule->limits.items);
    free(schedule->placements);
    free(schedule->allotments.items);
    free(schedule->interrupted.items);
    *schedule = (bl_schedule){0};
}
