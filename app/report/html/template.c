/* Fills the {{markers}} of assets/page.html. */
#include <math.h>
#include <string.h>

#include "app/report/chart/canvas.h"
#include "app/report/estimate.h"
#include "app/report/html/figures.h"
#include "app/report/html/prose.h"
#include "app/report/markup.h"
#include "app/scenario/scenario.h"
#include "base/asset.h"
#include "base/utf8.h"
#include "sim/version.h"

#define ASSETS "app/report/html/assets/"

enum {
    LONG_TEXT = 14, /* characters; a longer text wraps */
    LONG_EMS = 11,  /* to no less than this, as page.css says */
    PHONE_EMS = 27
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

/* The lines of a cell that has a number. It may be an estimate; one that has `is_noise` is a
 * difference. */
typedef struct number_words {
    double value;
    bl_label figure;
    bl_title spread;
    const char *verdict;
} number_words;

static number_words word_number(const bl_column *column, const cJSON *row)
{
    const cJSON *estimate = bl_json_at(row, column->path);
    bool is_estimate = cJSON_IsObject(estimate);
    double value =
        is_estimate ? bl_json_number(estimate, "mean") : bl_json_number(row, column->path);
    bl_estimate_words words = {.value = column->show(value)};
    if (is_estimate)
        words = (bl_json_at(estimate, "is_noise") ? bl_word_difference
                                                  : bl_word_level)(column->show, estimate);
    bl_title rest = bl_titlef("%s%s", words.spread.text, words.is_points ? " points" : "");
    return (number_words){value, words.value, bl_titlef("%s", rest.text + (*rest.text == ' ')),
                          cJSON_IsTrue(bl_json_at(estimate, "is_noise")) ? "within noise" : ""};
}

static void put_number(FILE *out, const bl_column *column, const cJSON *row)
{
    number_words words = word_number(column, row);
    put_element(out, " data-path=\"", column->path, "\"");
    if (!isnan(words.value))
        fprintf(out, " data-value=\"%s\"", bl_exact_real(words.value).text);
    put_element(out, ">", words.figure.text, "");
    if (*words.spread.text)
        put_element(out, " <span class=\"legend\">", words.spread.text, "</span>");
    if (*words.verdict)
        put_element(out, " <span class=\"legend\">", words.verdict, "</span>");
}

static void put_cell(const writer *self, const bl_table *table, const bl_column *column,
                     const cJSON *row)
{
    put_element(self->out, "<td data-label=\"", column->title, "\"");
    if (column->show) {
        put_number(self->out, column, row);
    } else {
        const char *text = bl_json_text(row, column->path);
        fprintf(self->out, " class=\"text%s\">", bl_utf8_count(text) > LONG_TEXT ? " long" : "");
        put_key(self, column == table->columns ? text : "");
        bl_put_markup(self->out, text);
    }
    fputs("</td>", self->out);
}

/* The least width of a column, with its padding, in the broadest of the usual fonts. */
static double ems_of(const bl_column *column, const cJSON *rows)
{
    const double character = 0.62, bold_character = 0.68, small_character = 0.5, padding = 1.2;
    double ems = 0;
    for (const char *word = column->title; *word; word += strspn(word, " ")) {
        ems = fmax(ems, bold_character * (double)strcspn(word, " "));
        word += strcspn(word, " ");
    }
    const cJSON *row = rows->child;
    for (size_t count = 0; row && count < BL_PAGE_ROWS_MAX; row = row->next, count++) {
        if (!column->show) {
            size_t length = bl_utf8_count(bl_json_text(row, column->path));
            ems = fmax(ems, length > LONG_TEXT ? LONG_EMS : character * (double)length + 2);
            continue;
        }
        number_words words = word_number(column, row);
        double small =
            fmax((double)bl_utf8_count(words.spread.text), (double)strlen(words.verdict));
        ems = fmax(ems, fmax(character * (double)bl_utf8_count(words.figure.text),
                             small_character * small));
    }
    return ems + padding;
}

static void put_table(const writer *self, const bl_table *table)
{
    FILE *out = self->out;
    if (table->title)
        put_element(out, "<h2>", table->title, "</h2>\n");
    double ems = 1;
    for (const bl_column *column = table->columns; column->title; column++)
        ems += ems_of(column, table->rows);
    fprintf(out, "<div class=\"scroll\"><table%s style=\"--ems: %.0f\"><thead><tr>",
            ems <= PHONE_EMS ? " class=\"fits\"" : "", ems);
    for (const bl_column *column = table->columns; column->title; column++)
        put_element(out, column->show ? "<th><button>" : "<th class=\"text\"><button>",
                    column->title, "</button></th>");
    fputs("</tr></thead><tbody>\n", out);
    const cJSON *row = table->rows->child;
    for (size_t count = 0; row && count < BL_PAGE_ROWS_MAX; row = row->next, count++) {
        fputs("<tr>", out);
        for (const bl_column *column = table->columns; column->title; column++)
            put_cell(self, table, column, row);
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

static void put_body(const writer *self, size_t first, size_t end)
{
    const bl_outline *outline = &self->page->outline;
    for (size_t i = first; i < end; i++)
        if (outline->blocks.items[i].role == BL_TABLE)
            put_table(self, &outline->blocks.items[i].table);
        else
            bl_put_body_text(self->out, outline, i);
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
    /* The page of a log has the rest in its body. */
    if (bl_json_at(self->page->result, "log"))
        return;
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
                                    {"command", self->command},
                                    {"version", BL_VERSION}};
    for (size_t i = 0; i < BL_COUNT(texts); i++)
        if (strcmp(marker, texts[i][0]) == 0)
            bl_put_markup(self->out, texts[i][1]);
    if (strcmp(marker, "scenario") == 0 || strcmp(marker, "defaults") == 0)
        put_options(self, strcmp(marker, "defaults") == 0);
    else if (strcmp(marker, "opening") == 0)
        bl_put_opening(self->out, &page->outline);
    else if (strcmp(marker, "lead") == 0)
        put_body(self, 0, bl_lead_end(&page->outline));
    else if (strcmp(marker, "body") == 0)
        put_body(self, bl_lead_end(&page->outline), page->outline.blocks.count);
    else if (strcmp(marker, "closing") == 0)
        bl_put_closing(self->out, &page->outline);
    else if (strcmp(marker, "input") == 0)
        put_input(self);
    else if (strchr(marker, '.'))
        fputs(bl_asset(bl_labelf(ASSETS "%s", marker).text), self->out);
}

bool bl_page_write(FILE *out, const bl_page *page, const cJSON *hashes, const char *command,
                   bl_error *error)
{
    if (!bl_outline_check(&page->outline, error))
        return false;
    const writer self = {out, page, hashes, command};
    const char *rest = bl_asset(ASSETS "page.html");
    for (const char *marker; (marker = strstr(rest, "{{")); rest = strstr(marker, "}}") + 2) {
        fwrite(rest, 1, (size_t)(marker - rest), out);
        bl_label name = bl_labelf("%.*s", (int)strcspn(marker + 2, "}"), marker + 2);
        if (strcmp(name.text, "figures") != 0)
            fill(&self, name.text);
        else if (!bl_put_figures(out, page, error))
            return false;
    }
    fputs(rest, out);
    return true;
}
