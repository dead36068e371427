/* --utility-out: the true curves of an experiment's jobs, as the `file` model reads them. */
#ifndef BL_APP_REPORT_UTILITY_OUT_H
#define BL_APP_REPORT_UTILITY_OUT_H

#include <stdio.h>

#include "app/prepare/experiment.h"

/* The caller checks ferror. */
bool bl_write_curves(FILE *out, const bl_experiment *experiment, bl_error *error);

#endif
