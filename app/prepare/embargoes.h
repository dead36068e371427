/* --hold: from the rules of a scenario to each job's embargo. */
#ifndef BL_APP_PREPARE_EMBARGOES_H
#define BL_APP_PREPARE_EMBARGOES_H

#include "app/prepare/job_set.h"
#include "app/scenario/scenario.h"
#include "sim/embargo.h"

/* Gives an array by job, or NULL if there is no rule. It borrows the scenario's texts, and must be
 * freed even if this fails. A rule that covers no job gets a note. */
bool bl_draw_embargoes(bl_embargo **embargoes, const bl_scenario *scenario, const bl_job_set *jobs,
                       bl_notes *notes, bl_error *error);

#endif
