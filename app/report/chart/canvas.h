/* A chart while it is being drawn: shared by its frame (frame.c) and its marks (marks.c). */
#ifndef BL_APP_REPORT_CHART_CANVAS_H
#define BL_APP_REPORT_CHART_CANVAS_H

#include "app/report/chart/scale.h"

/* assets/chart.css has a class for each: c0, c1, ... and f0, f1, ... */
enum {
    BL_COLOURS = 8,
    BL_GREY = BL_COLOURS,
    BL_DASHES = 4,
    BL_SHADES = 9
};

/* Series differ in symbol and dashes too, so that they survive colour blindness and grey print. */
typedef struct bl_style {
    size_t colour, symbol, dashes;
} bl_style;

bl_style bl_nth_style(size_t n);

typedef struct bl_canvas {
    FILE *out;
    const bl_chart *chart;
    const cJSON *rows;
    const bl_palette *palette;
    bl_scale x, y, fill, series;
    bl_style styles[BL_TICKS_MAX]; /* by series */
    bool is_alone;                 /* in a file of its own, where no script reads it */
    bool has_readings; /* its lines hold their values, for all the drawings of a figure */
    double width, height;
    double dodge; /* how far apart the series' points stand at one x, so that intervals show */
} bl_canvas;

/* Whether the series say more than the categories of y do. */
bool bl_has_own_series(const bl_chart *chart);
bool bl_is_lone_point(const bl_chart *chart, const cJSON *row);

/* NaN if the chart has none. */
double bl_target_of(const bl_canvas *canvas);

void bl_draw_symbol(FILE *out, bl_style style, double x, double y, double radius);
void bl_open_line(FILE *out, bl_style style);

void bl_draw_marks(const bl_canvas *canvas);

#endif
