/* The result of `validate`. */
#ifndef BL_APP_REPORT_VALIDATION_H
#define BL_APP_REPORT_VALIDATION_H

#include "app/questions/verdict.h"
#include "app/report/render.h"

extern const bl_renderer bl_validation_renderer;

/* Whether the group is among the `count` whose waiting in all is most off, as are those that a
 * verdict names. Ties go to the one with more jobs, and then to the earlier. */
bool bl_is_among_worst(const cJSON *groups, const cJSON *group, bl_wait_paths waits, int count);

#endif
