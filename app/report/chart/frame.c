/* A chart's layout, axes and legend. Lengths are pixels at full size. */
#include <math.h>
#include <string.h>

#include "app/report/chart/canvas.h"
#include "app/report/markup.h"
#include "base/asset.h"
#include "base/memory.h"
#include "base/utf8.h"

/* Text cannot be measured here, so each character is given a generous width. */
static const double CHARACTER = 6.9, LINE = 18, MARGIN = 8;

enum {
    LABEL_MOST = 20,
    LEGEND_MOST = 48
};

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
                     const char *text, size_t most)
{
    fprintf(self->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">", classes, x, y);
    bl_put_markup_within(self->out, text, most);
    fputs("</text>", self->out);
}

static double text_width(const char *text, size_t most)
{
    return CHARACTER * (double)BL_MIN(bl_utf8_count(text), most);
}

static double widest_tick(const bl_scale *scale)
{
    double widest = 0;
    bl_label room;
    for (size_t t = 0; t < scale->count; t++)
        widest = fmax(widest, text_width(bl_scale_tick_label(scale, t, &room), LABEL_MOST));
    return widest;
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
    /* An interval may reach below 0 where no value can. */
    if (chart->low && !chart->y.logarithmic)
        self->y.low = fmax(self->y.low, 0);
    bl_scale_see(&self->fill, chart->peers ? chart->peers : self->rows, chart->fill.column);
    bl_scale_see(&self->series, self->rows, chart->series);
    bl_scale_round(&self->x, (size_t)(self->width / (chart->x.logarithmic ? 48 : 75)));
    bl_scale_round(&self->y, chart->y.logarithmic ? 9 : 5);
    bl_scale_round(&self->fill, 5);
    if (chart->low && chart->mark == BL_MARK_LINES)
        make_room_to_dodge(self);
    choose_styles(self);
}

/* Both legends start at `top` and return where they end. They draw only if `draws`. */
static double series_legend(const bl_canvas *self, double top, bool draws)
{
    const bl_chart *chart = self->chart;
    if (!chart->series || strcmp(chart->series, chart->y.column) == 0)
        return top;
    double x = MARGIN, y = top + LINE / 2;
    for (size_t s = 0; s < self->series.count; s++) {
        double width = 36 + text_width(self->series.categories[s], LEGEND_MOST);
        if (x > MARGIN && x + width > self->width) {
            x = MARGIN;
            y += LINE;
        }
        bool has_line = false;
        for (const cJSON *row = self->rows->child; row && chart->mark == BL_MARK_LINES;
             row = row->next)
            has_line |= bl_scale_value(&self->series, row, chart->series) == (double)s + 0.5 &&
                        !(chart->point && cJSON_IsTrue(bl_json_at(row, chart->point)));
        if (draws && has_line) {
            bl_open_line(self->out, self->styles[s]);
            fprintf(self->out, "M%.1f %.1fh22\"/>", x, y);
        } else if (draws) {
            bl_draw_symbol(self->out, self->styles[s], x + 14, y, 5);
        }
        if (draws)
            put_text(self, "", x + 26, y + 4, self->series.categories[s], LEGEND_MOST);
        x += width;
    }
    return y + LINE;
}

static double fill_legend(const bl_canvas *self, double top, bool draws)
{
    if (!self->chart->fill.column)
        return top;
    bl_scale fill = self->fill;
    fill.from = 2 * MARGIN + text_width(fill.channel.title, LABEL_MOST);
    fill.to = fmin(fill.from + 260, self->width - 3 * MARGIN);
    double each = (fill.to - fill.from) / BL_SHADES;
    for (int shade = 0; draws && shade < BL_SHADES; shade++)
        fprintf(self->out,
                "<rect class=\"f%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"10\"/>", shade,
                fill.from + shade * each, top + 3, each + 0.3);
    bl_label room;
    for (size_t t = 0; draws && t < fill.count; t++)
        put_text(self, "tick middle", bl_scale_position(&fill, fill.ticks[t]), top + 27,
                 bl_scale_tick_label(&fill, t, &room), LABEL_MOST);
    if (draws)
        put_text(self, "", MARGIN, top + 12, fill.channel.title, LABEL_MOST);
    return top + 2 * LINE;
}

static bool slants_labels(const bl_canvas *self)
{
    return self->x.channel.unit == BL_UNIT_CATEGORY &&
           widest_tick(&self->x) + 4 > (self->x.to - self->x.from) / self->x.high;
}

static void lay_out(bl_canvas *self, double top)
{
    const bl_chart *chart = self->chart;
    top = fill_legend(self, series_legend(self, top, false), false) +
          (chart->y.title ? LINE + MARGIN : MARGIN / 2);
    self->x.from = MARGIN + widest_tick(&self->y) + 6;
    self->x.to = self->width - (chart->mark == BL_MARK_BARS    ? 58
                                : chart->mark == BL_MARK_CELLS ? MARGIN
                                                               : 24);
    double bars = chart->series && strcmp(chart->series, chart->y.column) != 0
                      ? (double)self->series.count
                      : 1;
    double height = chart->mark == BL_MARK_BARS
                        ? self->y.high * fmax(self->y.high > 6 ? 22 : 42, 19 * bars + 8)
                        : 215;
    self->y.from = chart->mark == BL_MARK_BARS ? top : top + height;
    self->y.to = chart->mark == BL_MARK_BARS ? top + height : top;
    self->height =
        top + height + (slants_labels(self) ? 0.6 * widest_tick(&self->x) : 0) + 2 * LINE + MARGIN;
}

static void draw_axes(const bl_canvas *self)
{
    double top = fmin(self->y.from, self->y.to), bottom = fmax(self->y.from, self->y.to);
    bl_label room;
    for (size_t t = 0; t < self->y.count; t++) {
        double y = bl_scale_position(&self->y, self->y.ticks[t]);
        if (self->y.channel.unit != BL_UNIT_CATEGORY)
            fprintf(self->out, "<path class=\"grid\" d=\"M%.1f %.1fH%.1f\"/>", self->x.from, y,
                    self->x.to);
        put_text(self, "tick end", self->x.from - 6, y + 4, bl_scale_tick_label(&self->y, t, &room),
                 LABEL_MOST);
    }
    for (size_t t = 0; t < self->x.count; t++) {
        double x = bl_scale_position(&self->x, self->x.ticks[t]);
        if (self->x.channel.unit != BL_UNIT_CATEGORY)
            fprintf(self->out, "<path class=\"grid\" d=\"M%.1f %.1fV%.1f\"/>", x, top, bottom);
        fprintf(self->out, "<g transform=\"translate(%.1f %.1f)%s\">", x, bottom + 15,
                slants_labels(self) ? " rotate(-35)" : "");
        put_text(self, slants_labels(self) ? "tick end" : "tick middle", 0, 0,
                 bl_scale_tick_label(&self->x, t, &room), LABEL_MOST);
        fputs("</g>", self->out);
    }
    fprintf(self->out, "<path class=\"axis\" d=\"M%.1f %.1fV%.1fH%.1f\"/>", self->x.from, top,
            bottom, self->x.to);
    if (self->chart->y.title)
        put_text(self, "", MARGIN, top - 11, self->chart->y.title, LEGEND_MOST);
    if (self->chart->x.title)
        put_text(self, "middle", (self->x.from + self->x.to) / 2, self->height - MARGIN,
                 self->chart->x.title, LEGEND_MOST);
}

void bl_chart_draw(FILE *out, const bl_chart *chart, const cJSON *rows, const bl_palette *palette,
                   bl_chart_form form)
{
    bool is_alone = form == BL_CHART_ALONE, is_wide = chart->is_wide && form != BL_CHART_NARROW;
    bl_canvas self = {
        .out = out, .chart = chart, .rows = rows, .palette = palette, .width = is_wide ? 900 : 420};
    double top = is_alone ? LINE + MARGIN : 0;
    make_scales(&self);
    lay_out(&self, top);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"chart %s\" viewBox=\"0 0 %.0f "
            "%.0f\" width=\"%.0f\" height=\"%.0f\" role=\"img\" aria-label=\"",
            is_wide ? "wide" : "narrow", self.width, self.height, self.width, self.height);
    bl_put_markup(out, chart->title);
    fputs("\">", out);
    if (is_alone) {
        fprintf(out, "<style>%s</style><rect fill=\"#fff\" width=\"100%%\" height=\"100%%\"/>",
                bl_asset("app/report/html/assets/chart.css"));
        put_text(&self, "heading", MARGIN, LINE, chart->title,
                 (size_t)(self.width / CHARACTER) - 6);
    }
    fill_legend(&self, series_legend(&self, top, true), true);
    draw_axes(&self);
    bl_draw_marks(&self);
    fputs("</svg>\n", out);
}
