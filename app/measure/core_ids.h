/* Numbers the cores that each job held, for Gantt charts. The engine only counts cores, so each job
 * is given the lowest-numbered free ones afterwards. */
#ifndef BL_APP_MEASURE_CORE_IDS_H
#define BL_APP_MEASURE_CORE_IDS_H

#include "app/scenario/window.h"
#include "sim/schedule.h"

/* Cores first .. end - 1. */
typedef struct bl_id_range {
    int32_t first, end;
} bl_id_range;

typedef BL_VEC(bl_id_range) bl_id_ranges;

typedef struct bl_core_ids {
    bl_id_ranges ranges;
    bl_range *of_stint; /* which of the ranges are each stint's, in rising order */
} bl_core_ids;

/* It must be freed even if this fails. */
bool bl_core_ids_init(bl_core_ids *ids, const bl_machine *machine, const bl_schedule *schedule,
                      bl_error *error);
void bl_core_ids_free(bl_core_ids *ids);

#endif
