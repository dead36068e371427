/* What nodes draw: an idle power each, and more for every core and GPU in use. */
#ifndef BL_MODELS_ENERGY_ENERGY_H
#define BL_MODELS_ENERGY_ENERGY_H

#include "sim/schedule.h"

/* Whether any of the machine's nodes draws any power. */
bool bl_machine_has_power(const bl_machine *machine);

/* What the whole machine draws with no job running. */
double bl_machine_idle_watts(const bl_machine *machine);

/* What a stint draws, in watts. */
typedef struct bl_draw {
    double idle; /* of the stint's nodes, whoever else is on them */
    double
        added; /* by its own cores and GPUs; or the rest of what was measured, even if negative */
} bl_draw;

bl_draw bl_stint_draw(const bl_machine *machine, const bl_schedule *schedule, bl_stint stint);

/* Converts watts multiplied by a bl_time to kilowatt-hours. */
static inline double bl_kwh(double watt_time)
{
    return watt_time / BL_HOUR / 1000;
}

#endif
