/* Energy with its cost and carbon: the machine's, and each stint's part of that.
 *
 * A stint gets what it adds to its nodes' draw, and their idle power. Jobs on one node divide its
 * idle power in proportion to their cores there, anew whenever one comes or goes. So a node that
 * has any job is paid for in full, and the rest of the machine's energy is that of empty nodes. */
#ifndef BL_MODELS_ENERGY_CONSUMPTION_H
#define BL_MODELS_ENERGY_CONSUMPTION_H

#include "sim/power/series.h"
#include "sim/schedule.h"

typedef struct bl_consumption {
    double kwh, cost, carbon_kg;
} bl_consumption;

/* What is counted: the time from `from` up to `until`, at the price and the grams of a kWh. An
 * empty series counts as 0. */
typedef struct bl_metering {
    const bl_series *price, *carbon;
    bl_time from, until;
} bl_metering;

static inline void bl_consumption_add(bl_consumption *sum, bl_consumption more, double factor)
{
    sum->kwh += more.kwh * factor;
    sum->cost += more.cost * factor;
    sum->carbon_kg += more.carbon_kg * factor;
}

/* Of a draw in watts, such as the machine's trace. */
bl_consumption bl_consumption_of(const bl_series *watts, bl_metering metering);

/* By stint, for a schedule with placements. The caller frees it. NULL if memory runs out. */
bl_consumption *bl_consumption_by_stint(const bl_machine *machine, const bl_schedule *schedule,
                                        bl_metering metering, bl_error *error);

/* The sum over a job's stints, of what that function gave. */
bl_consumption bl_job_consumption(const bl_schedule *schedule, const bl_consumption *stints,
                                  size_t job);

#endif
