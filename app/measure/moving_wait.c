#include "app/measure/moving_wait.h"

#include <math.h>

bool bl_daily_waits_add(bl_daily_waits *days, bl_time since_first, double recorded,
                        double simulated, bl_error *error)
{
    int64_t day = since_first / BL_DAY;
    if ((days->count == 0 || days->items[days->count - 1].day < day) &&
        !bl_vec_push(days, (bl_day_of_waits){.day = day}, error))
        return false;
    bl_day_of_waits *last = &days->items[days->count - 1];
    last->jobs++;
    last->recorded += recorded;
    last->simulated += simulated;
    return true;
}

double bl_moving_error(const bl_daily_waits *days, int64_t span)
{
    double errors = 0, spans = 0;
    int64_t last = days->count ? days->items[days->count - 1].day : 0;
    size_t first = 0;
    for (int64_t from = days->count ? days->items[0].day : 0; from + span - 1 <= last; from++) {
        double recorded = 0, simulated = 0;
        first += days->items[first].day < from;
        for (size_t i = first; i < days->count && days->items[i].day < from + span; i++) {
            recorded += days->items[i].recorded;
            simulated += days->items[i].simulated;
        }
        errors += recorded > 0 ? fabs(simulated / recorded - 1) : 0;
        spans += recorded > 0;
    }
    return spans > 0 ? errors / spans : (double)NAN;
}
