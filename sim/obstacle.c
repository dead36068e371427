#include "sim/obstacle.h"

const char *bl_rejection_cause(bl_obstacle obstacle)
{
    switch (obstacle) {
    case BL_OVER_QUEUE_LIMITS:
        return "breaking their queue's limits";
    case BL_OVER_LIMIT:
        return "needing more than a --limit allows";
    case BL_NEVER_FITS:
        return "needing more than the machine, or their queue's nodes, can ever give";
    case BL_OVER_POWER_CAP:
        return "drawing more than the power cap ever leaves for jobs";
    case BL_MISSES_POWER:
        return "finding no window left in the power cap that is long enough";
    case BL_REFUSED:
        return "breaking a rule of the scheduler's";
    case BL_NOT_ADMITTED:
        return "costing more than a whole grant";
    default:
        return "having no recorded wait to show under `recorded`";
    }
}
