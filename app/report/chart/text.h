/* A chart's texts. SVG neither wraps them nor says how wide they are, so both are done here. */
#ifndef BL_APP_REPORT_CHART_TEXT_H
#define BL_APP_REPORT_CHART_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* In pixels. */
#define BL_WRAPPED_LINE 14.0

enum {
    BL_WRAPPED_LINES_MAX = 4
};

/* It borrows its text. */
typedef struct bl_wrapped {
    struct {
        const char *start, *end;
    } lines[BL_WRAPPED_LINES_MAX];

    size_t count;
    double width;
    bool is_cut;   /* the last line ends in an ellipsis */
    bool is_whole; /* no word is split, and nothing is cut */
} bl_wrapped;

/* What does not fit on the last line gives way to an ellipsis. */
bl_wrapped bl_wrap_text(const char *text, double width, size_t most_lines);

/* How much lower the last line is than the first. */
double bl_wrapped_depth(const bl_wrapped *text);

/* `y` is the baseline of the first line. */
void bl_put_wrapped(FILE *out, const char *classes, double x, double y, const bl_wrapped *text);

#endif
