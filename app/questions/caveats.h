/* What a reader must know before trusting the metrics of some runs. */
#ifndef BL_APP_QUESTIONS_CAVEATS_H
#define BL_APP_QUESTIONS_CAVEATS_H

#include "app/questions/run.h"

/* The runs are all of the experiment, and have been measured. */
bool bl_note_caveats(const bl_experiment *experiment, const bl_run *runs, size_t count,
                     bl_notes *notes, bl_error *error);

/* Says so if some job ran in only some of the runs. */
bool bl_note_other_jobs(const bl_run *runs, size_t count, bl_notes *notes, bl_error *error);

#endif
