/* The result of `capacity`. */
#ifndef BL_APP_REPORT_CAPACITY_H
#define BL_APP_REPORT_CAPACITY_H

#include "app/questions/capacity/capacity.h"
#include "app/report/render.h"

extern const bl_renderer bl_capacity_renderer;

/* What the search varied, as in "gpu nodes". It takes the result's member "capacity". */
bl_title bl_capacity_title(const cJSON *capacity);

/* The unit of one of its "targets". */
bl_unit bl_capacity_unit(const cJSON *target);

#endif
