#include "sim/schedule.h"

void bl_schedule_free(bl_schedule *schedule)
{
    free(schedule->outcomes);
    free(schedule->promises);
    *schedule = (bl_schedule){0};
}
