/* A chart's layout, axes and legend. Lengths are pixels at full size. */
#include <math.h>
#include <string.h>

#include "app/report/chart/canvas.h"
#include "app/report/chart/moments.h"
#include "app/report/chart/text.h"
#include "app/report/markup.h"
#include "base/asset.h"
#include "base/memory.h"

static const double LINE = 18, MARGIN = 8, LABEL_WIDTH = 150;

bool bl_chart_has_data(const bl_chart *chart, const cJSON *rows)
{
    const bl_channel *channels[] = {&chart->x, &chart->y, &chart->fill};
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
        bool is_whole = true;
        for (size_t c = 0; c < BL_COUNT(channels); c++)
            is_whole &= !channels[c]->column || channels[c]->unit == BL_UNIT_CATEGORY ||
                        !isnan(bl_json_number(row, channels[c]->column));
        if (is_whole)
            return true;
    }
    return false;
}

static void put_text(const bl_canvas *self, const char *classes, double x, double y,
                     const char *text)
{
    bl_wrapped line = bl_wrap_text(text, self->width - 2 * MARGIN, 1);
    bl_put_wrapped(self->out, classes, x, y, &line);
}

/* The room that the labels of a scale's ticks need, each wrapped to a width. */
typedef struct extent {
    double width, depth;
    bool is_whole;
} extent;

static extent measure_ticks(const bl_scale *scale, double width, size_t lines)
{
    extent most = {.is_whole = true};
    bl_label room;
    for (size_t t = 0; t < scale->count; t++) {
        bl_wrapped label = bl_wrap_text(bl_scale_tick_label(scale, t, &room), width, lines);
        most = (extent){fmax(most.width, label.width), fmax(most.depth, bl_wrapped_depth(&label)),
                        most.is_whole && label.is_whole};
    }
    return most;
}

static const char *hue_of(const bl_canvas *self, size_t series)
{
    const bl_chart *chart = self->chart;
    for (const cJSON *row = self->rows->child; row && chart->hue; row = row->next)
        if (strcmp(bl_json_text(row, chart->series), self->series.categories[series]) == 0)
            return bl_json_text(row, chart->hue);
    return self->series.categories[series];
}

static size_t place_in(const bl_palette *palette, const char *name)
{
    size_t place = 0;
    while (place < palette->count && strcmp(palette->names[place], name) != 0)
        place++;
    return place;
}

static void choose_styles(bl_canvas *self)
{
    const bl_style grey = {.colour = BL_GREY};
    size_t named = self->palette->count, unnamed = 0, last_unnamed = 0;
    self->styles[0] = named == 1 ? bl_nth_style(0) : grey;
    for (size_t s = 0; s < self->series.count; s++) {
        size_t place = place_in(self->palette, hue_of(self, s)), alike = 0;
        if (place == named) {
            place += unnamed++;
            last_unnamed = s;
        }
        self->styles[s] = bl_nth_style(place);
        if (!self->chart->hue)
            continue;
        for (size_t earlier = 0; earlier < s; earlier++)
            alike += self->styles[earlier].colour == self->styles[s].colour;
        self->styles[s].dashes = alike % BL_DASHES;
        self->styles[s].symbol += self->chart->mark == BL_MARK_LINES ? alike / BL_DASHES : alike;
    }
    if (unnamed == 1)
        self->styles[last_unnamed] = grey;
}

static void make_room_to_dodge(bl_canvas *self)
{
    self->dodge = fmin(8, 0.4 * self->width / cJSON_GetArraySize(self->rows));
    double reach = self->dodge * (double)self->series.count / 2 + MARGIN;
    double room = (self->x.high - self->x.low) * reach / (0.8 * self->width - 2 * reach);
    self->x.low -= room;
    self->x.high += room;
}

static void make_scales(bl_canvas *self)
{
    const bl_chart *chart = self->chart;
    self->x = bl_scale_of(&chart->x);
    self->y = bl_scale_of(&chart->y);
    self->fill = bl_scale_of(&chart->fill);
    self->series = bl_scale_of(&(bl_channel){.unit = BL_UNIT_CATEGORY});
    bl_scale_see(&self->x, self->rows, chart->x.column);
    bl_scale_see(&self->x, self->rows, chart->x_end);
    const char *const heights[] = {chart->y.column, chart->y_end, chart->low, chart->high,
                                   chart->target};
    for (size_t i = 0; i < BL_COUNT(heights); i++)
        bl_scale_see(&self->y, self->rows, heights[i]);
    if (chart->mark == BL_MARK_BOXES && chart->peers) {
        bl_scale_see(&self->x, chart->peers, chart->x_end);
        bl_scale_see(&self->y, chart->peers, chart->y_end);
    }
    bl_scale_see(&self->fill, chart->peers ? chart->peers : self->rows, chart->fill.column);
    bl_scale_see(&self->series, self->rows, chart->series);
    if (chart->x.is_moment)
        bl_round_moments(&self->x, (size_t)(self->width / (chart->x.calendar ? 70 : 95)));
    else
        bl_scale_round(&self->x, (size_t)(self->width / (chart->x.logarithmic ? 48 : 75)));
    bl_scale_round(&self->y, chart->y.logarithmic ? 9 : 5);
    bl_scale_round(&self->fill, 5);
    if (chart->low && chart->mark == BL_MARK_LINES)
        make_room_to_dodge(self);
    choose_styles(self);
}

/* Where a legend's next entry goes. It only measures unless it `draws`. */
typedef struct legend {
    double x, y;
    bool draws;
} legend;

/* Adds an entry's name, and gives the place of its sample. */
static legend add_entry(const bl_canvas *self, legend *next, const char *text)
{
    bl_wrapped name = bl_wrap_text(text, self->width - 36 - MARGIN, 3);
    double width = name.count > 1 ? self->width : 36 + name.width;
    if (next->x > MARGIN && next->x + width > self->width) {
        next->x = MARGIN;
        next->y += LINE;
    }
    legend entry = *next;
    if (entry.draws)
        bl_put_wrapped(self->out, "", entry.x + 26, entry.y + 4, &name);
    next->x += width;
    next->y += bl_wrapped_depth(&name);
    return entry;
}

static bool has_line(const bl_canvas *self, size_t series)
{
    const bl_chart *chart = self->chart;
    for (const cJSON *row = self->rows->child; row && chart->mark == BL_MARK_LINES; row = row->next)
        if (bl_scale_value(&self->series, row, chart->series) == (double)series + 0.5 &&
            !bl_is_lone_point(chart, row))
            return true;
    return false;
}

/* Both legends start at `top` and return where they end. They draw only if `draws`. A target is
 * named here, since any place beside its line may have points. */
static double series_legend(const bl_canvas *self, double top, bool draws)
{
    legend next = {MARGIN, top + LINE / 2, draws};
    for (size_t s = 0; bl_has_own_series(self->chart) && s < self->series.count; s++) {
        legend entry = add_entry(self, &next, self->series.categories[s]);
        if (draws && has_line(self, s)) {
            bl_open_line(self->out, self->styles[s]);
            fprintf(self->out, "M%.1f %.1fh22\"/>", entry.x, entry.y);
        } else if (draws) {
            bl_draw_symbol(self->out, self->styles[s], entry.x + 14, entry.y, 5);
        }
    }
    double target = bl_target_of(self);
    if (!isnan(target)) {
        bl_label value = bl_unit_formatter(self->chart->y.unit)(target);
        legend entry = add_entry(self, &next, bl_titlef("target %s", value.text).text);
        if (draws)
            fprintf(self->out, "<path class=\"target\" d=\"M%.1f %.1fh22\"/>", entry.x, entry.y);
    }
    return next.x > MARGIN ? next.y + LINE : top;
}

static double fill_legend(const bl_canvas *self, double top, bool draws)
{
    if (!self->chart->fill.column)
        return top;
    bl_scale fill = self->fill;
    fill.from = 2 * MARGIN + bl_wrap_text(fill.channel.title, LABEL_WIDTH, 1).width;
    fill.to = fmin(fill.from + 260, self->width - 3 * MARGIN);
    double each = (fill.to - fill.from) / BL_SHADES;
    for (int shade = 0; draws && shade < BL_SHADES; shade++)
        fprintf(self->out,
                "<rect class=\"f%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"10\"/>", shade,
                fill.from + shade * each, top + 3, each + 0.3);
    bl_label room;
    for (size_t t = 0; draws && t < fill.count; t++)
        put_text(self, "tick middle", bl_scale_position(&fill, fill.ticks[t]), top + 27,
                 bl_scale_tick_label(&fill, t, &room));
    if (draws)
        put_text(self, "", MARGIN, top + 12, fill.channel.title);
    return top + 2 * LINE;
}

/* The room for a label along the bottom, short of its neighbours. */
static double category_width(const bl_canvas *self)
{
    return 0.9 * (self->x.to - self->x.from) / self->x.high;
}

/* In degrees. Labels along the bottom are turned only where they do not fit even when wrapped. */
static double slant_of_labels(const bl_canvas *self)
{
    if (self->x.channel.unit != BL_UNIT_CATEGORY ||
        measure_ticks(&self->x, category_width(self), BL_WRAPPED_LINES_MAX).is_whole)
        return 0;
    return category_width(self) < 20 ? 90 : 35;
}

/* Makes room for the labels along the bottom, and returns how much deeper than a line they are. */
static double fit_bottom_labels(bl_canvas *self)
{
    if (self->x.channel.unit != BL_UNIT_CATEGORY)
        return 0;
    if (slant_of_labels(self) == 0)
        return measure_ticks(&self->x, category_width(self), BL_WRAPPED_LINES_MAX).depth;
    double width = measure_ticks(&self->x, LABEL_WIDTH, 1).width;
    self->x.from = fmax(self->x.from, width * cos(slant_of_labels(self) * M_PI / 180));
    return width * sin(slant_of_labels(self) * M_PI / 180);
}

static bool leaves_out_rows(const bl_canvas *self)
{
    return self->series.overflows || self->x.overflows || self->y.overflows;
}

static void lay_out(bl_canvas *self, double top)
{
    const bl_chart *chart = self->chart;
    top = fill_legend(self, series_legend(self, top, false), false) +
          (chart->y.title ? LINE + MARGIN : MARGIN / 2);
    extent labels = measure_ticks(&self->y, LABEL_WIDTH, 3);
    self->x.from = MARGIN + labels.width + 6;
    self->x.to = self->width - (chart->mark == BL_MARK_BARS    ? 62
                                : chart->mark == BL_MARK_CELLS ? MARGIN
                                : chart->x.is_moment           ? 34
                                                               : 24);
    double bars = bl_has_own_series(chart) ? (double)self->series.count : 1;
    double row = fmax(fmax(self->y.high > 6 ? 22 : 42, 19 * bars + 8), LINE + labels.depth);
    double height = chart->mark == BL_MARK_BARS    ? self->y.high * row
                    : chart->mark == BL_MARK_BOXES ? 320
                                                   : 215;
    self->y.from = chart->mark == BL_MARK_BARS ? top : top + height;
    self->y.to = chart->mark == BL_MARK_BARS ? top + height : top;
    self->height = top + height + fit_bottom_labels(self) + 2 * LINE + MARGIN +
                   (leaves_out_rows(self) ? LINE : 0);
}

static void draw_side_ticks(const bl_canvas *self)
{
    for (size_t t = 0; t < self->y.count; t++) {
        double y = bl_scale_position(&self->y, self->y.ticks[t]);
        if (self->y.channel.unit != BL_UNIT_CATEGORY)
            fprintf(self->out, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", self->x.from, y,
                    self->x.to);
        bl_label room;
        bl_wrapped label = bl_wrap_text(bl_scale_tick_label(&self->y, t, &room), LABEL_WIDTH, 3);
        bl_put_wrapped(self->out, "tick end", self->x.from - 6,
                       y + 4 - bl_wrapped_depth(&label) / 2, &label);
    }
}

static void draw_bottom_ticks(const bl_canvas *self, double top, double bottom)
{
    bool has_categories = self->x.channel.unit == BL_UNIT_CATEGORY;
    double slant = slant_of_labels(self);
    for (size_t t = 0; t < self->x.count; t++) {
        double x = bl_scale_position(&self->x, self->x.ticks[t]);
        if (!has_categories)
            fprintf(self->out, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", x, top, bottom);
        bl_label room =
            self->x.channel.is_moment ? bl_moment_tick_label(&self->x, t) : (bl_label){""};
        const char *text = *room.text ? room.text : bl_scale_tick_label(&self->x, t, &room);
        bl_wrapped label = has_categories && slant == 0
                               ? bl_wrap_text(text, category_width(self), BL_WRAPPED_LINES_MAX)
                               : bl_wrap_text(text, LABEL_WIDTH, 1);
        if (slant == 0) {
            bl_put_wrapped(self->out, "tick middle", fmin(x, self->width - label.width / 2),
                           bottom + 15, &label);
            continue;
        }
        fprintf(self->out, "<g transform=\"translate(%.1f %.1f) rotate(-%g)\">", x, bottom + 8,
                slant);
        bl_put_wrapped(self->out, "tick end", 0, 4, &label);
        fputs("</g>", self->out);
    }
}

static void draw_axes(const bl_canvas *self)
{
    const bl_chart *chart = self->chart;
    double top = fmin(self->y.from, self->y.to), bottom = fmax(self->y.from, self->y.to),
           foot = self->height - MARGIN;
    fputs("<g class=\"ticks\">", self->out);
    draw_side_ticks(self);
    draw_bottom_ticks(self, top, bottom);
    fprintf(self->out, "</g><path class=\"axis\" d=\"M%.1f %.1fV%.1fH%.1f\"/>", self->x.from, top,
            bottom, self->x.to);
    if (leaves_out_rows(self)) {
        put_text(self, "warning", MARGIN, foot,
                 bl_titlef("Only the first %d %s are drawn; the CSV has all.", BL_TICKS_MAX,
                           self->series.overflows ? "series" : "groups")
                     .text);
        foot -= LINE;
    }
    if (chart->y.title)
        put_text(self, "", MARGIN, top - 11, chart->y.title);
    if (chart->x.title)
        put_text(self, "middle", (self->x.from + self->x.to) / 2, foot,
                 chart->x.is_moment ? bl_moments_title(&self->x).text : chart->x.title);
}

void bl_chart_draw(FILE *out, const bl_chart *chart, const cJSON *rows, const bl_palette *palette,
                   bl_chart_form form)
{
    bool is_wide = chart->is_wide && form != BL_CHART_NARROW;
    bl_canvas self = {.out = out,
                      .chart = chart,
                      .rows = rows,
                      .palette = palette,
                      .is_alone = form == BL_CHART_ALONE,
                      .has_readings = form == BL_CHART_NARROW,
                      .width = is_wide ? 900 : 420};
    /* A heading's type is larger, and bold. */
    bl_wrapped heading = bl_wrap_text(chart->title, 0.74 * self.width, 3);
    double top = self.is_alone ? LINE + MARGIN + bl_wrapped_depth(&heading) : 0;
    make_scales(&self);
    lay_out(&self, top);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart %s\" viewBox=\"0 0 %.0f "
            "%.0f\" width=\"%.0f\" height=\"%.0f\" role=\"img\" aria-label=\"",
            is_wide ? "wide" : "narrow", self.width, self.height, self.width, self.height);
    bl_put_markup(out, chart->title);
    fputs("\">", out);
    if (self.is_alone) {
        fprintf(out, "<style>%s</style><rect fill=\"#fff\" width=\"100%%\" height=\"100%%\"/>",
                bl_asset("app/report/html/assets/chart.css"));
        bl_put_wrapped(out, "heading", MARGIN, LINE, &heading);
    }
    fill_legend(&self, series_legend(&self, top, true), true);
    draw_axes(&self);
    bl_draw_marks(&self);
    fputs("</svg>\n", out);
}
