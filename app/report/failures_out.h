/* --failures-out: a row for each failure, with what it cost. */
#ifndef BL_APP_REPORT_FAILURES_OUT_H
#define BL_APP_REPORT_FAILURES_OUT_H

#include <stdio.h>

#include "app/measure/subject.h"
#include "app/questions/run.h"

void bl_write_failures(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count);

#endif
