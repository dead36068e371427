/* The result of `capacity`. */
#ifndef BL_APP_REPORT_CAPACITY_H
#define BL_APP_REPORT_CAPACITY_H

#include "app/questions/capacity/capacity.h"
#include "app/report/render.h"

extern const bl_renderer bl_capacity_renderer;

/* The answer, and under it how far it can be trusted. */
void bl_print_capacity_answer(FILE *out, const cJSON *result);

/* The rest is also shared with the page, and takes the result's member "capacity". */

/* The columns for bl_capacity_rows. They borrow from the result. */
bl_columns bl_capacity_columns(const cJSON *capacity);

/* The unit in which the limit of one of its "targets" was written. */
bl_unit bl_capacity_unit(const cJSON *target);

/* A row for each point, with each target's value under the target's text. The caller frees it. */
cJSON *bl_capacity_rows(const cJSON *capacity, bool for_people);

void bl_print_capacity_caveats(FILE *out, const cJSON *capacity);

#endif
