/* The result of `validate`. */
#ifndef BL_APP_REPORT_VALIDATION_H
#define BL_APP_REPORT_VALIDATION_H

#include "app/report/render.h"

extern const bl_renderer bl_validation_renderer;

/* Whether the group is among the `count` with the most jobs; ties go to the earlier. */
bool bl_is_among_busiest(const cJSON *groups, const cJSON *group, int count);

#endif
