/* The result of `tune`. */
#ifndef BL_APP_REPORT_TUNING_H
#define BL_APP_REPORT_TUNING_H

#include "app/report/tuning_tables.h"

extern const bl_renderer bl_tuning_renderer;

/* How the search was made, in a few sentences. */
typedef struct bl_method {
    char text[600];
} bl_method;

bl_method bl_describe_method(const cJSON *tuning);

#endif
