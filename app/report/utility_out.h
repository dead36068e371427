/* --utility-out: the true curves of the jobs, as the `file` model reads them. */
#ifndef BL_APP_REPORT_UTILITY_OUT_H
#define BL_APP_REPORT_UTILITY_OUT_H

#include <stdio.h>

#include "app/measure/subject.h"

/* The caller checks ferror. */
bool bl_write_curves(FILE *out, const bl_subject *subject, bl_error *error);

#endif
