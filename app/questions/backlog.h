/* Whether a run's queue is still growing as its log ends. A load below 1 does not rule that out: a
 * policy, a limit, an outage or the packing of nodes may leave too little, or demand may rise. */
#ifndef BL_APP_QUESTIONS_BACKLOG_H
#define BL_APP_QUESTIONS_BACKLOG_H

#include "app/questions/run.h"

/* Adds one note for all the simulated runs in which it is. */
bool bl_note_backlog(const bl_experiment *experiment, const bl_run *runs, size_t count,
                     bl_notes *notes, bl_error *error);

#endif
