/* What a reader must know before trusting a run's figures. */
#ifndef BL_APP_QUESTIONS_CAVEATS_H
#define BL_APP_QUESTIONS_CAVEATS_H

#include "app/questions/comparison.h"

/* Adds to the experiment's notes. `run` is one of the comparison's, which have all been made. */
bool bl_note_caveats(bl_comparison *comparison, const bl_run *run, bl_error *error);

#endif
