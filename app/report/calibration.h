/* The result of `calibrate`. */
#ifndef BL_APP_REPORT_CALIBRATION_H
#define BL_APP_REPORT_CALIBRATION_H

#include "app/report/render.h"

extern const bl_renderer bl_calibration_renderer;

/* Adds to `rows` each of the result's scores that has jobs, with a "name", for these columns. */
void bl_list_scores(cJSON *rows, const cJSON *result);
extern const bl_column bl_score_columns[];

#define BL_SCORES_LEGEND                                                                           \
    "Ratios are the model's wait over the recorded one, so 1.00 is right. The moving error is "    \
    "that of the two-week moving mean. Outages and sizes are read from the whole period, "         \
    "held-out time included."

/* A sentence on how the log was divided. */
typedef struct bl_division {
    char text[200];
} bl_division;

bl_division bl_describe_blocks(const cJSON *result);

#endif
