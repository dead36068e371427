/* The energy of single jobs, for the groups of a run and its jobs file. */
#ifndef BL_APP_MEASURE_ENERGY_H
#define BL_APP_MEASURE_ENERGY_H

#include "app/measure/meter.h"
#include "models/energy/consumption.h"

/* Of a run that has no energy. */
#define BL_NO_CONSUMPTION ((bl_consumption){(double)NAN, (double)NAN, (double)NAN})

/* Sets *stints to what each stint used, or to NULL if the run has no energy. The caller frees it.
 */
bool bl_measure_stint_energy(const bl_subject *subject, const bl_schedule *schedule,
                             bl_consumption **stints, bl_error *error);

/* Leaves out the cost or the carbon if the scenario gives no rate for it. */
void bl_record_consumption(const bl_meter *meter, bl_consumption used);

#endif
