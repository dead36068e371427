/* Whether a further column of a log tells what became of its jobs, which no scheduler could know.
 * This catches the columns that exports usually carry. It cannot catch every function of an
 * outcome. */
#ifndef BL_SIM_HINDSIGHT_H
#define BL_SIM_HINDSIGHT_H

#include "sim/workload.h"

/* Why the column is withheld, as a constant clause for a message; NULL if it may be shown. It reads
 * the whole log, so the answer is the same for every window of it. */
const char *bl_column_hindsight(const bl_workload *log, bl_name column);

#endif
