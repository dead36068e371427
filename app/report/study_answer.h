/* What a study found, in sentences that its page and the terminal share. */
#ifndef BL_APP_REPORT_STUDY_ANSWER_H
#define BL_APP_REPORT_STUDY_ANSWER_H

#include "app/report/outline.h"

/* Who wins over all conditions, a finding for each of the first few, and what decides. */
void bl_say_study_answer(bl_outline *outline);

#endif
