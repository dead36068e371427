/* Results for people and for spreadsheets. Renderers only read results and compute no figure. */
#ifndef BL_APP_REPORT_RENDER_H
#define BL_APP_REPORT_RENDER_H

#include "app/report/table.h"
#include "app/study/scenario/options.h"

/* How one kind of result is shown. */
typedef struct bl_renderer {
    void (*table)(FILE *out, const cJSON *result);
    bool (*csv)(FILE *out, const cJSON *result, bl_error *error);
} bl_renderer;

extern const bl_renderer bl_comparison_renderer, bl_inspection_renderer, bl_validation_renderer,
    bl_explanation_renderer;

/* The columns of a comparison's table; their rows are the result's "runs". */
extern const bl_column bl_run_columns[];

bool bl_render(FILE *out, const bl_renderer *renderer, bl_result_format format, const cJSON *result,
               bl_error *error);

/* What the result's jobs came from, such as a file's name without its folder. */
typedef struct bl_title {
    char text[320];
} bl_title;

bl_title bl_input_title(const cJSON *result);

/* The jobs, the machine and the settings of a result that has an "experiment". */
void bl_print_heading(FILE *out, const cJSON *result);

#endif
