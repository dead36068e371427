/* How far the model behind an answer can be trusted: by the grade of its calibration, and by how
 * close a replay comes to the log's own waits. */
#ifndef BL_APP_REPORT_TRUST_H
#define BL_APP_REPORT_TRUST_H

#include "app/questions/grade.h"
#include "app/report/outline.h"

/* Warns if the model is not fit for what is asked of it. Call it just before the answer. */
void bl_warn_unless_fit(bl_outline *outline, bl_grade needed);

/* How close a replay is to the log's own waits. A page also says if that is not known. */
void bl_say_fidelity(bl_outline *outline);

/* Whether these have said what one of the result's notes says. */
bool bl_trust_covers(const bl_outline *outline, const char *note);

#endif
