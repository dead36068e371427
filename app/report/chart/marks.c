/* What a chart draws inside its axes. A mark has a <title>, which the page shows as its tip. Lines
 * and the Gantt chart have too many values for that, and give the page's scripts attributes. */
#include <math.h>
#include <string.h>

#include "app/measure/calendar.h"
#include "app/report/chart/canvas.h"
#include "app/report/markup.h"
#include "base/memory.h"

enum {
    FEW_POINTS = 16
};

static const double LEAST_BOX = 0.4;

bl_style bl_nth_style(size_t n)
{
    return (bl_style){n % BL_COLOURS, n, (n + n / BL_COLOURS) % BL_DASHES};
}

bool bl_has_own_series(const bl_chart *chart)
{
    return chart->series && strcmp(chart->series, chart->y.column) != 0;
}

bool bl_is_lone_point(const bl_chart *chart, const cJSON *row)
{
    return chart->point && cJSON_IsTrue(bl_json_at(row, chart->point));
}

double bl_target_of(const bl_canvas *canvas)
{
    return bl_scale_value(&canvas->y, canvas->rows->child, canvas->chart->target);
}

void bl_draw_symbol(FILE *out, bl_style style, double x, double y, double radius)
{
    static const struct {
        int corners;
        double turn, size;
    } shapes[] = {{12, 0, 1}, {4, 0.125, 1.2}, {3, 0.75, 1.35}, {4, 0, 1.3}, {3, 0.25, 1.35}};

    size_t shape = style.symbol % BL_COUNT(shapes);
    fprintf(out, "<path class=\"dot c%zu\" d=\"", style.colour);
    for (int corner = 0; corner < shapes[shape].corners; corner++) {
        double angle = 2 * M_PI * (shapes[shape].turn + (double)corner / shapes[shape].corners),
               reach = radius * shapes[shape].size;
        fprintf(out, "%c%.1f %.1f", corner ? 'L' : 'M', x + reach * cos(angle),
                y + reach * sin(angle));
    }
    fputs("Z\"/>", out);
}

void bl_open_line(FILE *out, bl_style style)
{
    fprintf(out, "<path class=\"line c%zu d%zu\" d=\"", style.colour, style.dashes);
}

static void put_value(FILE *out, const bl_channel *channel, const cJSON *row, const char *column)
{
    double value = bl_json_number(row, column);
    if (channel->unit == BL_UNIT_CATEGORY)
        bl_put_markup(out, bl_json_text(row, column));
    else if (channel->is_moment)
        fputs(bl_calendar_label(channel->calendar, channel->since + value).text, out);
    else
        fputs(bl_unit_formatter(channel->unit)(value).text, out);
}

static void describe_channel(FILE *out, const bl_channel *channel, const cJSON *row)
{
    if (!channel->column)
        return;
    if (channel->title && !channel->calendar) {
        bl_put_markup(out, channel->title);
        fputs(": ", out);
    }
    put_value(out, channel, row, channel->column);
    fputc('\n', out);
}

static void describe_interval(const bl_canvas *canvas, const char *before, const cJSON *row)
{
    const bl_chart *chart = canvas->chart;
    if (chart->low && !isnan(bl_json_number(row, chart->low)))
        fprintf(canvas->out, "%s95%% interval: %s to %s", before,
                bl_unit_formatter(chart->y.unit)(bl_json_number(row, chart->low)).text,
                bl_unit_formatter(chart->y.unit)(bl_json_number(row, chart->high)).text);
}

/* Opens a group, which the caller closes. A tip's first line is its heading. */
static void open_mark(const bl_canvas *canvas, const cJSON *row)
{
    const bl_chart *chart = canvas->chart;
    bool is_bar = chart->mark == BL_MARK_BARS;
    fputs("<g class=\"mark\"><title>", canvas->out);
    if (is_bar)
        describe_channel(canvas->out, &chart->y, row);
    if (bl_has_own_series(chart))
        describe_channel(canvas->out,
                         &(bl_channel){.column = chart->series, .unit = BL_UNIT_CATEGORY}, row);
    if (chart->detail && *bl_json_text(row, chart->detail))
        describe_channel(canvas->out,
                         &(bl_channel){.column = chart->detail, .unit = BL_UNIT_CATEGORY}, row);
    if (chart->mark != BL_MARK_BOXES)
        describe_channel(canvas->out, &chart->x, row);
    if (chart->mark != BL_MARK_BOXES && !is_bar)
        describe_channel(canvas->out, &chart->y, row);
    describe_channel(canvas->out, &chart->fill, row);
    describe_interval(canvas, "", row);
    fputs("</title>", canvas->out);
}

/* A row's place. `series` is its place among the series. */
typedef struct spot {
    double x, y;
    size_t series;
    bl_style style;
} spot;

static bool locate(const bl_canvas *canvas, const cJSON *row, spot *at)
{
    const bl_chart *chart = canvas->chart;
    double x = bl_scale_value(&canvas->x, row, chart->x.column),
           y = bl_scale_value(&canvas->y, row, chart->y.column);
    double series = chart->series ? bl_scale_value(&canvas->series, row, chart->series) : 0;
    if (isnan(x) || isnan(y) || isnan(series))
        return false;
    /* In one category, the series' points stand side by side. */
    if (chart->mark == BL_MARK_POINTS && chart->x.unit == BL_UNIT_CATEGORY &&
        canvas->series.count > 1 &&
        canvas->series.count * canvas->x.count <= (size_t)cJSON_GetArraySize(canvas->rows))
        x += 0.6 * (series / (double)canvas->series.count - 0.5);
    double dodge = canvas->dodge * (series - (double)canvas->series.count / 2);
    *at = (spot){bl_scale_position(&canvas->x, x) + dodge, bl_scale_position(&canvas->y, y),
                 (size_t)series, canvas->styles[(size_t)series]};
    return true;
}

static double band(const bl_scale *scale)
{
    return fabs(scale->to - scale->from) / scale->high;
}

static void draw_bar(const bl_canvas *canvas, const cJSON *row, spot at)
{
    const bl_chart *chart = canvas->chart;
    bool is_grouped = bl_has_own_series(chart);
    double bars = is_grouped ? (double)canvas->series.count : 1,
           thickness = fmin(0.74 * band(&canvas->y) / bars, 26);
    double middle = at.y + (is_grouped ? (double)at.series - (bars - 1) / 2 : 0) * thickness;
    double zero = bl_scale_position(&canvas->x, 0);
    fprintf(canvas->out,
            "<rect class=\"bar c%zu\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            at.style.colour, fmin(zero, at.x), middle - thickness / 2, fabs(at.x - zero),
            thickness - 1);
    fprintf(canvas->out, "<text class=\"value\" x=\"%.1f\" y=\"%.1f\">%s</text>",
            fmax(zero, at.x) + 4, middle + 3.5,
            bl_unit_formatter(chart->x.unit)(bl_json_number(row, chart->x.column)).text);
}

static int shade_of(const bl_canvas *canvas, const cJSON *row)
{
    double value = bl_json_number(row, canvas->chart->fill.column);
    return isnan(value)
               ? -1
               : (int)fmin(BL_SHADES * bl_scale_fraction(&canvas->fill, value), BL_SHADES - 1);
}

static void draw_shaded(const bl_canvas *canvas, int shade, double x, double y, double x_end,
                        double y_end)
{
    fprintf(canvas->out,
            "<rect class=\"%s f%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            canvas->chart->mark == BL_MARK_CELLS ? "cell" : "box", shade, fmin(x, x_end),
            fmin(y, y_end), fmax(fabs(x_end - x), LEAST_BOX), fmax(fabs(y_end - y), LEAST_BOX));
}

static void draw_point(const bl_canvas *canvas, const cJSON *row, spot at, double radius)
{
    const bl_chart *chart = canvas->chart;
    double low = bl_scale_value(&canvas->y, row, chart->low),
           high = bl_scale_value(&canvas->y, row, chart->high);
    if (!isnan(low) && !isnan(high))
        fprintf(canvas->out,
                "<path class=\"interval c%zu\" d=\"M%.1f %.1fh5m-2.5 0V%.1fm-2.5 0h5\"/>",
                at.style.colour, at.x - 2.5, bl_scale_position(&canvas->y, low),
                bl_scale_position(&canvas->y, high));
    bl_draw_symbol(canvas->out, at.style, at.x, at.y, radius);
}

static bool is_on_line(const bl_canvas *canvas, const cJSON *row, size_t series, spot *at)
{
    return locate(canvas, row, at) && at->series == series && !bl_is_lone_point(canvas->chart, row);
}

/* For assets/tips.js: the texts of x and y at each of a line's points. Each ends in a tab, which
 * users' text cannot hold once it is markup. */
static void put_readings(const bl_canvas *canvas, size_t series)
{
    const bl_chart *chart = canvas->chart;
    fputs("\" data-series=\"", canvas->out);
    bl_put_markup(canvas->out, chart->series ? canvas->series.categories[series] : "");
    fputs("\" data-measure=\"", canvas->out);
    bl_put_markup(canvas->out, chart->y.title ? chart->y.title : "");
    fputs("\" data-place=\"", canvas->out);
    bl_put_markup(canvas->out, chart->x.title && !chart->x.calendar ? chart->x.title : "");
    fputs("\" data-readings=\"", canvas->out);
    spot at;
    for (const cJSON *row = canvas->rows->child; row; row = row->next) {
        if (!is_on_line(canvas, row, series, &at))
            continue;
        put_value(canvas->out, &chart->x, row, chart->x.column);
        fputc('\t', canvas->out);
        put_value(canvas->out, &chart->y, row, chart->y.column);
        describe_interval(canvas, ", ", row);
        if (chart->detail && *bl_json_text(row, chart->detail)) {
            fputs(", ", canvas->out);
            bl_put_markup(canvas->out, bl_json_text(row, chart->detail));
        }
        fputc('\t', canvas->out);
    }
}

static void draw_line(const bl_canvas *canvas, size_t series)
{
    size_t count = 0;
    spot at;
    fputs("<g class=\"series\">", canvas->out);
    bl_open_line(canvas->out, canvas->styles[series]);
    for (const cJSON *row = canvas->rows->child; row; row = row->next)
        if (is_on_line(canvas, row, series, &at))
            fprintf(canvas->out, "%c%.1f %.1f", count++ ? 'L' : 'M', at.x, at.y);
    if (canvas->has_readings && count > 0)
        put_readings(canvas, series);
    fputs("\"/>", canvas->out);
    for (const cJSON *row = canvas->rows->child; row; row = row->next)
        if (count <= FEW_POINTS && !canvas->chart->point && is_on_line(canvas, row, series, &at)) {
            open_mark(canvas, row);
            draw_point(canvas, row, at, 3.5);
            fputs("</g>", canvas->out);
        }
    fputs("</g>", canvas->out);
}

/* For assets/gantt.js, which draws the boxes afresh from the chart's CSV: the ends of the scales,
 * the calendar's steps, and a digit for each row's shade. */
static void open_boxes(const bl_canvas *canvas)
{
    const bl_channel *x = &canvas->chart->x;
    fprintf(canvas->out,
            "<g class=\"boxes\" data-extent=\"%.15g %.15g %.15g %.15g\" data-since=\"%.15g\" "
            "data-steps=\"",
            canvas->x.low, canvas->x.high, canvas->y.low, canvas->y.high, x->since);
    const cJSON *step;
    cJSON_ArrayForEach (step, bl_json_at(x->calendar, "steps")) {
        fprintf(canvas->out, "%.15g %.15g,", bl_json_number(step, "from"),
                bl_json_number(step, "lead"));
    }
    fputs("\" data-shades=\"", canvas->out);
    for (const cJSON *row = canvas->rows->child; row; row = row->next)
        fputc('0' + shade_of(canvas, row), canvas->out);
    fputs("\">", canvas->out);
}

/* One path for each shade keeps a page small. */
static void draw_boxes(const bl_canvas *canvas)
{
    const bl_chart *chart = canvas->chart;
    open_boxes(canvas);
    for (int shade = 0; shade < BL_SHADES; shade++) {
        fprintf(canvas->out, "<path class=\"box f%d\" d=\"", shade);
        spot at;
        for (const cJSON *row = canvas->rows->child; row; row = row->next) {
            if (shade_of(canvas, row) != shade || !locate(canvas, row, &at))
                continue;
            double right = bl_scale_position(&canvas->x, bl_json_number(row, chart->x_end)),
                   top = bl_scale_position(&canvas->y, bl_json_number(row, chart->y_end));
            fprintf(canvas->out, "M%.1f %.1fH%.1fV%.1fH%.1fz", at.x, at.y,
                    fmax(right, at.x + LEAST_BOX), fmin(top, at.y - LEAST_BOX), at.x);
        }
        fputs("\"/>", canvas->out);
    }
    fputs("</g>", canvas->out);
}

/* A point that later ones would hide is drawn larger, so that it shows around them. */
static double radius_of(const bl_canvas *canvas, const cJSON *row, spot at)
{
    double radius = 5;
    spot other;
    for (int seen = 0; seen < FEW_POINTS && (row = row->next); seen++)
        if (locate(canvas, row, &other) && other.series != at.series &&
            hypot(other.x - at.x, other.y - at.y) < 2)
            radius += 3;
    return fmin(radius, 14);
}

static void draw_row(const bl_canvas *canvas, const cJSON *row, spot at)
{
    const bl_chart *chart = canvas->chart;
    double half_x = band(&canvas->x) / 2, half_y = band(&canvas->y) / 2;
    open_mark(canvas, row);
    if (chart->mark == BL_MARK_BARS)
        draw_bar(canvas, row, at);
    else if (chart->mark == BL_MARK_CELLS)
        draw_shaded(canvas, shade_of(canvas, row), at.x - half_x, at.y - half_y, at.x + half_x,
                    at.y + half_y);
    else if (chart->mark == BL_MARK_BOXES)
        draw_shaded(canvas, shade_of(canvas, row), at.x, at.y,
                    bl_scale_position(&canvas->x, bl_json_number(row, chart->x_end)),
                    bl_scale_position(&canvas->y, bl_json_number(row, chart->y_end)));
    else
        draw_point(canvas, row, at, radius_of(canvas, row, at));
    fputs("</g>", canvas->out);
}

static void draw_target(const bl_canvas *canvas)
{
    double target = bl_target_of(canvas);
    if (!isnan(target))
        fprintf(canvas->out, "<path class=\"target\" d=\"M%.1f %.1fH%.1f\"/>", canvas->x.from,
                bl_scale_position(&canvas->y, target), canvas->x.to);
}

void bl_draw_marks(const bl_canvas *canvas)
{
    const bl_chart *chart = canvas->chart;
    if (chart->mark == BL_MARK_BOXES && !canvas->is_alone) {
        draw_boxes(canvas);
        return;
    }
    draw_target(canvas);
    for (size_t series = 0;
         chart->mark == BL_MARK_LINES && series < BL_MAX(canvas->series.count, 1); series++)
        draw_line(canvas, series);
    for (const cJSON *row = canvas->rows->child; row; row = row->next) {
        spot at;
        bool stands_alone = chart->mark != BL_MARK_LINES || bl_is_lone_point(chart, row);
        if (stands_alone && locate(canvas, row, &at) &&
            (!chart->fill.column || shade_of(canvas, row) >= 0))
            draw_row(canvas, row, at);
    }
}
