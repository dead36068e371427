/* What nodes draw: an idle power each, and more for every core and GPU in use. */
#ifndef BL_SIM_POWER_DRAW_H
#define BL_SIM_POWER_DRAW_H

#include "sim/schedule.h"

/* Whether any of the machine's nodes draws any power. */
bool bl_machine_has_power(const bl_machine *machine);

/* What the whole machine draws with no job running. */
double bl_machine_idle_watts(const bl_machine *machine);

/* What all cores and GPUs together add to that. A GPU that is cut into slices counts once. */
double bl_machine_full_load_watts(const bl_machine *machine);

/* What a stint draws, in watts. */
typedef struct bl_draw {
    double idle; /* of the stint's nodes, whoever else is on them */
    /* By its own cores and GPUs; or the rest of what was measured, even if negative. */
    double added;
} bl_draw;

bl_draw bl_stint_draw(const bl_machine *machine, const bl_schedule *schedule, bl_stint stint);

/* What the job is planned to add to the idle machine's draw if it is placed so, which is never
 * negative. A parcel may be made up, with more nodes than its group has. */
double bl_planned_watts(const bl_machine *machine, const bl_job *job, bl_extra_list extras,
                        const bl_parcels *parcels);

/* Converts watts multiplied by a bl_time to kilowatt-hours. */
static inline double bl_kwh(double watt_time)
{
    return watt_time / BL_HOUR / 1000;
}

#endif
