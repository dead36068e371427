/* Which of a log's GPU jobs leave room on their nodes for a CPU job. */
#ifndef BL_APP_MEASURE_ROOM_H
#define BL_APP_MEASURE_ROOM_H

#include "app/scenario/window.h"
#include "base/json.h"
#include "sim/machine.h"

/* Adds "room_for_neighbours" if any job has GPUs. Its fractions are null unless the machine has
 * nodes for such jobs. */
void bl_add_room_for_neighbours(const bl_workload *log, bl_range window, const bl_machine *machine,
                                const bl_queue *queues, cJSON *result);

#endif
