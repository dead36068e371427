/* Fills the {{markers}} of assets/page.html. */
#include <math.h>
#include <string.h>

#include "app/report/chart/canvas.h"
#include "app/report/estimate.h"
#include "app/report/html/page.h"
#include "app/report/markup.h"
#include "app/scenario/scenario.h"
#include "base/asset.h"
#include "sim/version.h"

#define ASSETS "app/report/html/assets/"

enum {
    MEDIUM_TEXT = 14, /* wraps on a phone */
    LONG_TEXT = 32    /* wraps anywhere */
};

typedef struct writer {
    FILE *out;
    const bl_page *page;
    const cJSON *hashes;
    const char *command;
} writer;

static void put_element(FILE *out, const char *opening, const char *text, const char *closing)
{
    fputs(opening, out);
    bl_put_markup(out, text);
    fputs(closing, out);
}

static void put_key(const writer *self, const char *name)
{
    for (size_t s = 0; s < self->page->series.count; s++)
        if (strcmp(self->page->series.items[s], name) == 0) {
            fputs("<svg class=\"chart key\" viewBox=\"0 0 14 14\">", self->out);
            bl_draw_symbol(self->out, bl_nth_style(s), 7, 7, 5.2);
            fputs("</svg>", self->out);
        }
}

/* The cell may be an estimate. One that has `is_noise` is a difference. */
static void put_number(FILE *out, const bl_column *column, const cJSON *row)
{
    const cJSON *estimate = bl_json_at(row, column->path);
    bool is_estimate = cJSON_IsObject(estimate);
    double value =
        is_estimate ? bl_json_number(estimate, "mean") : bl_json_number(row, column->path);
    bl_estimate_words words = {.value = column->show(value)};
    if (is_estimate)
        words = (bl_json_at(estimate, "is_noise") ? bl_word_difference
                                                  : bl_word_level)(column->show, estimate);
    put_element(out, "<td data-path=\"", column->path, "\"");
    if (!isnan(value))
        fprintf(out, " data-value=\"%s\"", bl_exact_real(value).text);
    put_element(out, ">", words.value.text, "");
    bl_title rest = bl_titlef("%s%s", words.spread.text, words.is_points ? " points" : "");
    if (*rest.text)
        put_element(out, " <span class=\"legend\">", rest.text + (*rest.text == ' '), "</span>");
    if (cJSON_IsTrue(bl_json_at(estimate, "is_noise")))
        fputs("<br><span class=\"legend\">within noise</span>", out);
    fputs("</td>", out);
}

static bool is_shown(const bl_column *column, const cJSON *rows)
{
    for (const cJSON *row = rows->child; row; row = row->next)
        if (fabs(bl_json_number(bl_json_at(row, column->path), "mean")) > 0)
            return true;
    return bl_column_is_shown(column, rows);
}

static void put_table(const writer *self, const bl_page_table *table)
{
    FILE *out = self->out;
    if (table->title)
        put_element(out, "<h2>", table->title, "</h2>\n");
    fputs("<div class=\"scroll\"><table><thead><tr>", out);
    uint64_t shown = 0;
    for (size_t c = 0; c < 64 && table->columns[c].title; c++)
        if (is_shown(&table->columns[c], table->rows)) {
            shown |= UINT64_C(1) << c;
            put_element(out,
                        table->columns[c].show ? "<th><button>" : "<th class=\"text\"><button>",
                        table->columns[c].title, "</button></th>");
        }
    fputs("</tr></thead><tbody>\n", out);
    const cJSON *row = table->rows->child;
    for (size_t count = 0; row && count < BL_PAGE_ROWS_MAX; row = row->next, count++) {
        fputs("<tr>", out);
        for (size_t c = 0; c < 64 && table->columns[c].title; c++) {
            const bl_column *column = &table->columns[c];
            if (shown >> c & 1 && column->show) {
                put_number(out, column, row);
            } else if (shown >> c & 1) {
                size_t length = strlen(bl_json_text(row, column->path));
                fprintf(out, "<td class=\"text%s\">",
                        length > LONG_TEXT     ? " long"
                        : length > MEDIUM_TEXT ? " medium"
                                               : "");
                put_key(self, c == 0 ? bl_json_text(row, column->path) : "");
                put_element(out, "", bl_json_text(row, column->path), "</td>");
            }
        }
        fputs("</tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
    if (row)
        fprintf(out,
                "<p class=\"legend\">These are the first %d rows; --format csv gives all.</p>\n",
                BL_PAGE_ROWS_MAX);
    if (table->legend)
        put_element(out, "<p class=\"legend\">", table->legend, "</p>\n");
}

static void put_figures(const writer *self)
{
    bl_palette palette = {self->page->series.items, self->page->series.count};
    const char *last_caption = "";
    /* The narrow ones first, so that they pair up. */
    for (int wide = 0; wide < 2; wide++)
        for (size_t i = 0; i < self->page->figures.count; i++) {
            const bl_page_figure *figure = &self->page->figures.items[i];
            if (figure->chart.is_wide != wide)
                continue;
            put_element(self->out, "<figure id=\"", figure->chart.name,
                        wide ? "\" class=\"wide\">" : "\">");
            put_element(self->out, "<figcaption><h3>", figure->chart.title, "</h3>");
            const char *caption = figure->chart.caption ? figure->chart.caption : "";
            put_element(self->out, "<p>", strcmp(caption, last_caption) != 0 ? caption : "",
                        "</p></figcaption>\n");
            last_caption = caption;
            bl_chart_draw(self->out, &figure->chart, figure->rows, &palette, BL_CHART_NARROW);
            if (wide)
                bl_chart_draw(self->out, &figure->chart, figure->rows, &palette, BL_CHART_WIDE);
            fputs("</figure>\n", self->out);
        }
}

static void put_warnings(const writer *self)
{
    const cJSON *result = self->page->result, *notes = bl_json_at(result, "notes");
    double records = bl_json_number(result, "input.records"),
           dropped = records - bl_json_number(result, "input.jobs");
    if (!notes || !(notes->child || dropped > 0))
        return;
    fputs("<ul class=\"warnings\">", self->out);
    for (const cJSON *note = notes->child; note; note = note->next)
        put_element(self->out, "<li>", note->valuestring, "</li>");
    if (dropped > 0)
        fprintf(self->out,
                "<li>Cleaning dropped %s of %s; the reasons are at the end of the page.</li>",
                bl_human_count(dropped).text, bl_human_tally(records, "record").text);
    fputs("</ul>", self->out);
}

static void put_setting(FILE *out, const cJSON *setting)
{
    put_element(out, "<dt>", setting->string, "</dt><dd>");
    bl_label room;
    const char *text;
    for (int n = 0; (text = bl_setting_text(setting, n, &room)); n++)
        put_element(out, n ? "<br>" : "", text, "");
    fputs("</dd>\n", out);
}

static void put_options(const writer *self, bool defaults)
{
    const cJSON *scenario = bl_json_at(self->page->result, "scenario");
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        const cJSON *setting = bl_json_at(scenario, option->param.name);
        if (setting && bl_setting_is_default(option, setting) == defaults)
            put_setting(self->out, setting);
    }
}

static void put_input(const writer *self)
{
    const cJSON *input = bl_json_at(self->page->result, "input"), *item;
    cJSON_ArrayForEach (item, self->hashes) {
        put_element(self->out, "<dt>", item->string, "</dt>");
        put_element(self->out, "<dd>SHA-256 ", item->valuestring, "</dd>\n");
    }
    if (input)
        fprintf(self->out, "<dt>records</dt><dd>%s, of which %s became jobs</dd>\n",
                bl_human_count(bl_json_number(input, "records")).text,
                bl_human_count(bl_json_number(input, "jobs")).text);
    for (const char *const *kind = BL_CHOICES("dropped", "adjusted"); *kind; kind++)
        cJSON_ArrayForEach (item, bl_json_at(input, *kind)) {
            fprintf(self->out, "<dt>%s</dt><dd>%s: ", *kind,
                    bl_human_count(item->valuedouble).text);
            put_element(
                self->out, "",
                bl_json_text(bl_json_at(bl_json_at(input, "reasons"), item->string), "meaning"),
                "</dd>\n");
        }
}

static void fill(const writer *self, const char *marker)
{
    const bl_page *page = self->page;
    const char *const texts[][2] = {{"title", page->title.text},
                                    {"subtitle", page->subtitle.text},
                                    {"question", bl_json_text(page->result, "study.description")},
                                    {"answer", page->answer},
                                    {"remarks", page->remarks},
                                    {"command", self->command},
                                    {"version", BL_VERSION}};
    for (size_t i = 0; i < BL_COUNT(texts); i++)
        if (strcmp(marker, texts[i][0]) == 0)
            bl_put_markup(self->out, texts[i][1]);
    for (size_t i = 0; i < page->tables.count; i++)
        if (strcmp(marker, page->tables.items[i].title ? "other tables" : "first table") == 0)
            put_table(self, &page->tables.items[i]);
    if (strcmp(marker, "scenario") == 0 || strcmp(marker, "defaults") == 0)
        put_options(self, strcmp(marker, "defaults") == 0);
    else if (strcmp(marker, "findings") == 0)
        for (const cJSON *text = page->findings ? page->findings->child : NULL; text;
             text = text->next)
            put_element(self->out, "<li>", text->valuestring, "</li>\n");
    else if (strcmp(marker, "warnings") == 0)
        put_warnings(self);
    else if (strcmp(marker, "figures") == 0)
        put_figures(self);
    else if (strcmp(marker, "input") == 0)
        put_input(self);
    else if (strchr(marker, '.'))
        fputs(bl_asset(bl_labelf(ASSETS "%s", marker).text), self->out);
}

bool bl_page_write(FILE *out, const bl_page *page, const cJSON *hashes, const char *command,
                   bl_error *error)
{
    if (page->out_of_memory || (page->owned && !bl_json_check(page->owned, error)))
        return bl_fail_memory(error);
    const writer self = {out, page, hashes, command};
    const char *rest = bl_asset(ASSETS "page.html");
    for (const char *marker; (marker = strstr(rest, "{{")); rest = strstr(marker, "}}") + 2) {
        fwrite(rest, 1, (size_t)(marker - rest), out);
        fill(&self, bl_labelf("%.*s", (int)strcspn(marker + 2, "}"), marker + 2).text);
    }
    fputs(rest, out);
    return true;
}
