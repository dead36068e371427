/* A chart while it is being drawn: shared by its frame (frame.c) and its marks (marks.c). */
#ifndef BL_APP_REPORT_CHART_CANVAS_H
#define BL_APP_REPORT_CHART_CANVAS_H

#include "app/report/chart/scale.h"

/* assets/chart.css has a class for each: c0, c1, ... and f0, f1, ... */
enum {
    BL_COLOURS = 8,
    BL_SHADES = 9
};

typedef struct bl_canvas {
    FILE *out;
    const bl_chart *chart;
    const cJSON *rows;
    const bl_palette *palette;
    bl_scale x, y, fill, series;
    size_t styles[BL_TICKS_MAX]; /* by series: its colour, dashes and symbol */
    double width, height;
} bl_canvas;

/* Series differ in symbol and dashes too, so that they survive colour blindness and grey print. */
void bl_draw_symbol(FILE *out, size_t style, double x, double y, double radius);
void bl_open_line(FILE *out, size_t style);

void bl_draw_marks(const bl_canvas *canvas);

#endif
