/* The result of `tune`. */
#ifndef BL_APP_REPORT_TUNING_H
#define BL_APP_REPORT_TUNING_H

#include "app/report/tuning_tables.h"

extern const bl_renderer bl_tuning_renderer;

#endif
