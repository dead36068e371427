/* A mean with its 95% interval, in words. An estimate is an object of `mean`, `low`, `high` and
 * `margin`, of which the last three may be null. `cut_low` and `cut_high` may stand in for its
 * ends. */
#ifndef BL_APP_REPORT_ESTIMATE_H
#define BL_APP_REPORT_ESTIMATE_H

#include "app/measure/metrics.h"

/* The ends that people are shown, which the metric can really have. */
bl_metric_range bl_shown_interval(const cJSON *estimate);

typedef struct bl_estimate_words {
    bl_label value;  /* 3m, or +6.0 */
    bl_label spread; /* ± 2m, or (0s to 13m), or empty */
    bool is_points;  /* a difference of percentages, whose unit neither text has */
} bl_estimate_words;

bl_estimate_words bl_word_level(bl_formatter *show, const cJSON *estimate);
bl_estimate_words bl_word_difference(bl_formatter *show, const cJSON *estimate);
bl_estimate_words bl_word_gap(bl_formatter *show, const cJSON *estimate); /* a difference's size */

/* On one line. `points` is the word for that unit. */
bl_title bl_estimate_line(bl_estimate_words words, const char *points);

#endif
