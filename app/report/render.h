/* Results for people and for spreadsheets. Renderers only read results and compute no metric. */
#ifndef BL_APP_REPORT_RENDER_H
#define BL_APP_REPORT_RENDER_H

#include "app/report/outline.h"
#include "app/scenario/options.h"

/* How one kind of result is shown. One that has a page has an `outline`, which the two share, and
 * its `table` prints only the heading. */
typedef struct bl_renderer {
    void (*table)(FILE *out, const cJSON *result);
    bool (*csv)(FILE *out, const cJSON *result, bl_error *error);
    bl_outliner *outline;
} bl_renderer;

extern const bl_renderer bl_comparison_renderer, bl_inspection_renderer, bl_inventory_renderer,
    bl_explanation_renderer, bl_what_if_renderer;

/* The columns of a comparison's table; their rows are the result's "runs". */
bl_columns bl_run_columns(void);

bool bl_render(FILE *out, const bl_renderer *renderer, bl_result_format format, const cJSON *result,
               bl_error *error);

#endif
