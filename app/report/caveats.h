/* What a reader must know before trusting an answer, worked out from its result. */
#ifndef BL_APP_REPORT_CAVEATS_H
#define BL_APP_REPORT_CAVEATS_H

#include "app/prepare/input.h"
#include "app/report/outline.h"

/* The subject of a caveat that some kinds of result word for themselves. */
#define BL_OF_REJECTIONS "Rejected jobs"

/* Of the jobs that any run rejected. */
void bl_say_rejections(bl_outline *outline);

void bl_say_cleaning(bl_outline *outline);

/* Completes a page with what the terminal has in its heading and on standard error: synthetic jobs
 * and value, rejections, the caveats of the result and of its scenario, and then those of its notes
 * that the outline does not have yet. */
void bl_say_caveats_and_notes(bl_outline *outline);

#endif
