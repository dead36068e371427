/* A chart is a description of how to draw a table, whose rows are JSON objects. The same table is
 * the chart's CSV, and the same drawing serves the report and a paper. */
#ifndef BL_APP_REPORT_CHART_CHART_H
#define BL_APP_REPORT_CHART_CHART_H

#include <stdio.h>

#include "app/measure/metrics.h"

/* A column of the table, and how it is shown. */
typedef struct bl_channel {
    const char *column; /* NULL if the chart does not use the channel */
    const char *title;
    bl_unit unit;
    bool logarithmic;
    bool floats; /* a linear axis need not reach 0 */

    /* For x alone: its values are moments, in seconds from the time `since` of a calendar
     * (app/measure/calendar.h). That is NULL where there are no dates. */
    bool is_moment;
    const cJSON *calendar;
    double since;
} bl_channel;

/* For a table whose rows are runs or groups. */
static inline bl_channel bl_metric_channel(bl_metric_id id)
{
    return (bl_channel){bl_metrics[id].path, bl_metrics[id].title, .unit = bl_metrics[id].unit};
}

/* `holder` may have a member "calendar". */
static inline bl_channel bl_moment_channel(const char *column, const cJSON *holder)
{
    return (bl_channel){column, "time since the first job", BL_UNIT_SECONDS, .is_moment = true,
                        .calendar = bl_json_at(holder, "calendar")};
}

typedef enum bl_mark {
    BL_MARK_BARS, /* of length x, in category y */
    BL_MARK_POINTS,
    BL_MARK_LINES, /* through each series' rows, with points where they are few */
    BL_MARK_CELLS, /* in categories x and y, shaded by `fill` */
    BL_MARK_BOXES, /* of the Gantt chart: from (x, y) to (x_end, y_end), shaded by `fill` */
} bl_mark;

typedef struct bl_chart {
    const char *name; /* of its table, and of its files */
    const char *title, *caption;
    bl_mark mark;
    bl_channel x, y, fill;
    const char *series; /* the column whose texts choose colours */
    const char *hue; /* if set, it chooses them instead, and series of one hue differ in dashes */
    const char *low, *high; /* an interval around y */
    const char *x_end, *y_end;
    const char *point;  /* rows of lines that have this column set are drawn as points alone */
    const char *target; /* a column that gives a level of y to mark */
    const char *detail; /* a column of text to add on hover */
    const char *unseen; /* for boxes: says which jobs it lacks, when a search finds none */
    bool is_wide;       /* it gets a whole row of a wide page */
    const cJSON *peers; /* more rows for the scales of shades and boxes to hold; may be NULL */
} bl_chart;

/* Names that keep one colour throughout a page. Other series take the colours that follow, or
 * grey if there is only one. */
typedef struct bl_palette {
    const char *const *names;
    size_t count;
} bl_palette;

typedef enum bl_chart_form {
    BL_CHART_NARROW,
    BL_CHART_WIDE,  /* follows the narrow one in a page's figure, and shares its tips' values */
    BL_CHART_ALONE, /* a file of its own, with its title and styles */
} bl_chart_form;

/* Whether any row has what the chart needs. */
bool bl_chart_has_data(const bl_chart *chart, const cJSON *rows);

void bl_chart_draw(FILE *out, const bl_chart *chart, const cJSON *rows, const bl_palette *palette,
                   bl_chart_form form);

#endif
