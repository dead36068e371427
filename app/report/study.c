/* A study's summary. The terminal needs its tables cut to its width; a page has its own. */
#include "app/report/study.h"

#include <math.h>
#include <string.h>

#include "app/report/caveats.h"
#include "app/report/cells.h"
#include "app/report/estimate.h"
#include "app/report/study_answer.h"
#include "app/report/study_tables.h"
#include "app/report/trust.h"
#include "base/utf8.h"

enum {
    CELLS_EXPLAINED = 12,
    AXIS_COLUMNS_MAX = 6,
    AXES_WIDTH_MAX = 54, /* leaves room for two metrics */
    GAP = 2
};

/* A table of texts. Its first `keys` columns name a scenario, and are repeated if it is split. */
typedef struct sheet {
    bl_column columns[AXIS_COLUMNS_MAX + BL_COLUMNS_MAX];
    size_t keys, count;
    const cJSON *result;
    cJSON *rows;
} sheet;

static const char *const axis_paths[AXIS_COLUMNS_MAX] = {"a", "b", "c", "d", "e", "f"};

static bl_title show_mean(const bl_column *metric, const cJSON *estimate)
{
    return bl_estimate_line(bl_word_level(metric->show, estimate), "");
}

static bl_title show_difference(const bl_column *metric, const cJSON *estimate)
{
    if (bl_has_verdict(estimate, "same"))
        return (bl_title){"same"};
    bl_title line = bl_estimate_line(
        bl_word_difference(metric->show, bl_json_at(estimate, "difference")), "pt");
    bl_title_append(&line, "", bl_has_verdict(estimate, "within noise") ? " ~" : "");
    return line;
}

static void add_column(sheet *self, const char *title, const char *path)
{
    self->columns[self->count++] = (bl_column){title, .path = path};
}

/* Of the columns from `first` up to `end`, each with the gap after it. */
static size_t width_of(const sheet *self, size_t first, size_t end)
{
    size_t total = 0;
    for (size_t c = first; c < end; c++) {
        size_t width = bl_utf8_count(self->columns[c].title);
        const cJSON *row;
        cJSON_ArrayForEach (row, self->rows) {
            width = BL_MAX(width, bl_utf8_count(bl_json_text(row, self->columns[c].path)));
        }
        total += width + GAP;
    }
    return total;
}

static cJSON *add_row(sheet *self, const cJSON *cell, int number)
{
    cJSON *row = bl_json_add_object(self->rows, NULL);
    bl_json_add_text(row, "number", bl_labelf("%d", number).text);
    bl_json_add_text(row, "title", bl_cell_title(cell).text);
    const cJSON *label;
    size_t axis = 0;
    cJSON_ArrayForEach (label, bl_json_at(cell, "labels")) {
        if (axis < AXIS_COLUMNS_MAX)
            bl_json_add_text(row, axis_paths[axis++],
                             bl_level_under_title(self->result, cell, label->string));
    }
    return row;
}

/* The columns that name scenarios: one for each axis, or a number if those would crowd out the
 * metrics. The numbers are explained here. */
static sheet introduce_scenarios(bl_outline *outline, const cJSON *result)
{
    const cJSON *axes = bl_json_at(result, "study.axes"), *cells = bl_json_at(result, "cells"),
                *item;
    sheet named = {.result = result, .rows = cJSON_CreateArray()};
    cJSON_ArrayForEach (item, axes) {
        if (named.count < AXIS_COLUMNS_MAX)
            add_column(&named, bl_json_text(bl_json_at(result, "study.titles"), item->valuestring),
                       axis_paths[named.count]);
    }
    int number = 0;
    cJSON_ArrayForEach (item, cells) {
        add_row(&named, item, ++number);
    }
    bool fits = cJSON_GetArraySize(axes) <= AXIS_COLUMNS_MAX &&
                width_of(&named, 0, named.count) <= AXES_WIDTH_MAX;
    cJSON_Delete(named.rows);
    named.rows = NULL;
    named.keys = named.count;
    if (fits)
        return named;
    bl_outline_gap(outline);
    number = 0;
    cJSON_ArrayForEach (item, cells) {
        bl_say_under(outline, BL_FACT, bl_labelf("scenario %d", ++number).text, "%s",
                     bl_cell_title(item).text);
    }
    return (sheet){
        .columns = {{"scenario", .path = "number"}}, .keys = 1, .count = 1, .result = result};
}

/* Where the table that starts with the column `first` ends, if it may have `most` metrics. */
static size_t table_end(const sheet *self, size_t first, size_t most)
{
    size_t end = BL_MIN(first + most, self->count), keys = width_of(self, 0, self->keys);
    while (end > first + 1 && keys + width_of(self, first, end) > BL_TERMINAL_WIDTH + GAP)
        end--;
    return end;
}

static size_t count_tables(const sheet *self, size_t most)
{
    size_t tables = 0;
    for (size_t first = self->keys; first < self->count; first = table_end(self, first, most))
        tables++;
    return tables;
}

/* Adds the sheet as the fewest tables that fit the terminal, with the metrics spread evenly over
 * them. */
static void finish_sheet(bl_outline *outline, const sheet *self, const char *heading)
{
    size_t fewest = count_tables(self, self->count), most = 1;
    while (count_tables(self, most) > fewest)
        most++;
    for (size_t first = self->keys, end; self->rows && self->rows->child && first < self->count;
         first = end) {
        end = table_end(self, first, most);
        sheet part = *self;
        memcpy(part.columns + part.keys, self->columns + first, (end - first) * sizeof(bl_column));
        part.columns[part.keys + end - first] = (bl_column){0};
        if (heading && first == self->keys)
            bl_say(outline, BL_HEADING, "%s", heading);
        bl_outline_table(outline, (bl_table){NULL, part.columns, self->rows, NULL});
    }
}

static void add_metrics(bl_outline *outline, sheet table, const cJSON *cells, bool as_differences)
{
    bl_columns columns = bl_study_columns(outline);
    const bl_column *metrics = columns.items + 1;
    for (const bl_column *metric = metrics; metric->title; metric++)
        add_column(&table, metric->title, metric->path);
    table.rows = bl_outline_own_array(outline);
    const cJSON *cell;
    int number = 0;
    cJSON_ArrayForEach (cell, cells) {
        number++;
        if (as_differences &&
            !bl_json_at(bl_cell_estimate(cell, BL_METRIC_WAIT_MEAN), "difference"))
            continue;
        cJSON *row = add_row(&table, cell, number);
        for (const bl_column *metric = metrics; metric->title; metric++)
            bl_json_add_text(row, metric->path,
                             (as_differences ? show_difference : show_mean)(
                                 metric, bl_cell_estimate_at(cell, metric->path))
                                 .text);
    }
    finish_sheet(outline, &table,
                 as_differences
                     ? "Differences from the baseline (pt: percentage points; ~: within noise)"
                     : NULL);
}

/* The group of one kind whose mean wait changed most in the direction of `sign`, beyond noise. */
static const cJSON *most_changed(const cJSON *cell, const char *kind, double sign)
{
    const cJSON *group, *best = NULL;
    double most = 1; /* seconds */
    cJSON_ArrayForEach (group, bl_json_at(cell, "groups")) {
        double change = sign * bl_json_number(group, "difference.mean");
        if (strncmp(group->string, kind, strlen(kind)) == 0 &&
            !bl_has_verdict(group, "within noise") && change > most) {
            best = group;
            most = change;
        }
    }
    return best;
}

/* Returns whether the cell has any. A page can be sorted, so there each row names it. */
static bool add_most_changed(sheet *table, const cJSON *cell, int number, bool is_page)
{
    static const bl_column wait = {.show = bl_human_duration};
    bool any = false;
    for (int i = 0; i < 4; i++) {
        const cJSON *group = most_changed(cell, i % 2 ? "account " : "class ", i < 2 ? -1 : 1);
        if (!group)
            continue;
        cJSON *row =
            any && !is_page ? bl_json_add_object(table->rows, NULL) : add_row(table, cell, number);
        bl_json_add_text(row, "who", group->string + (i % 2 ? 0 : strlen("class ")));
        bl_json_add_text(row, "change", show_difference(&wait, group).text);
        any = true;
    }
    return any;
}

static void add_winners_and_losers(bl_outline *outline, sheet table, const cJSON *cells)
{
    add_column(&table, "jobs", "who");
    add_column(&table, outline->is_page ? "change in mean wait" : "mean wait", "change");
    table.rows = bl_outline_own_array(outline);
    int number = 0, explained = 0;
    const cJSON *cell = cells ? cells->child : NULL;
    for (; cell && explained < CELLS_EXPLAINED; cell = cell->next)
        explained += add_most_changed(&table, cell, ++number, outline->is_page);
    if (explained > 0)
        bl_say(outline, BL_HEADING,
               "Winners (-) and losers (+): the class and account whose wait changed most%s",
               cell ? bl_labelf(", in the first %d scenarios", number).text : "");
    bl_outline_table(outline, (bl_table){NULL, table.columns, table.rows, NULL});
}

static void add_tables(bl_outline *outline, const cJSON *cells)
{
    sheet scenarios = {.columns = {{"scenario", .path = "title"}},
                       .keys = 1,
                       .count = 1,
                       .result = outline->result};
    if (outline->is_page) {
        bl_outline_estimates(outline);
    } else {
        scenarios = introduce_scenarios(outline, outline->result);
        add_metrics(outline, scenarios, cells, false);
        add_metrics(outline, scenarios, cells, true);
    }
    add_winners_and_losers(outline, scenarios, cells);
}

static void outline_study(bl_outline *outline)
{
    const cJSON *cells = bl_json_at(outline->result, "cells");
    bl_warn_unless_fit(outline, BL_FIT_FOR_RANKING);
    bl_say_study_answer(outline);
    add_tables(outline, cells);
    bl_outline_gap(outline);
    bl_say_fidelity(outline);
    bl_say_cleaning(outline);
    if (bl_cell_periods_differ(cells))
        bl_say(outline, BL_NOTE,
               "The scenarios last for different times, so use and energy are not over one common "
               "period. Where they have the same jobs, compare the cores used while jobs "
               "arrive.");
    if (bl_study_omits_extras(outline))
        bl_say(outline, BL_NOTE,
               "More resources are in use than the tables show; summary.csv has all.");
    bl_say_rejections(outline);
    if (bl_cells_differ(cells, BL_METRIC_REJECTED))
        bl_say_more(outline, " Rejected jobs neither wait nor use the machine, so a scenario that "
                             "rejects more than its baseline looks better on waits than it is.");
    if (bl_json_number(outline->result, "study.replications") > 1)
        bl_say(outline, BL_KEY,
               "Figures are means, with their 95%% confidence interval or ± half of it; one with "
               "neither was the same in every replication. Differences are paired by replication.");
    else
        bl_say_under(outline, BL_CAVEAT, BL_OF_ONE_REPLAY,
                     "One replication cannot tell a difference from noise; set \"replications\", "
                     "and \"resample\" for a log.");
}

static void print_heading(FILE *out, const cJSON *result)
{
    const cJSON *choice;
    bl_title baseline = {""};
    cJSON_ArrayForEach (choice, bl_json_at(result, "study.baseline")) {
        bl_title_append(&baseline, *baseline.text ? ", " : "; the baseline is ", choice->string);
        bl_title_append(&baseline, " = ", choice->valuestring);
    }
    if (bl_json_at(result, "study.description"))
        bl_print_paragraph(out, "%s", bl_json_text(result, "study.description"));
    bl_print_paragraph(
        out, "%s x %s%s",
        bl_human_tally(cJSON_GetArraySize(bl_json_at(result, "cells")), "scenario").text,
        bl_human_tally(bl_json_number(result, "study.replications"), "replication").text,
        baseline.text);
    fputc('\n', out);
}

const bl_renderer bl_study_renderer = {print_heading, bl_print_study_csv, outline_study};
