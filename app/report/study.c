/* A study's summary on the terminal. */
#include "app/report/study.h"

#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/estimate.h"
#include "app/report/study_answer.h"
#include "base/utf8.h"

enum {
    CELLS_EXPLAINED = 12,
    AXIS_COLUMNS_MAX = 6,
    AXES_WIDTH_MAX = 54, /* leaves room for two metrics */
    GAP = 2
};

/* Those that a summary leads with. */
static const bl_metric_column leading[] = {
    {.metric = BL_METRIC_WAIT_MEAN},
    {.metric = BL_METRIC_WAIT_P95},
    {.metric = BL_METRIC_WAIT_MAX},
    {.metric = BL_METRIC_REJECTED, .optional = true},
    {.metric = BL_METRIC_CANCELLED, .optional = true},
    {.metric = BL_METRIC_SLOWDOWN_MEAN, .heading = "slowdown"},
    {.metric = BL_METRIC_UTILITY},
    {.metric = BL_METRIC_USED_CORES},
    {.metric = BL_METRIC_USED_MEMORY, .optional = true},
    {.metric = BL_METRIC_USED_GPUS, .optional = true},
    {.metric = BL_METRIC_STRANDED, .optional = true},
    {.metric = BL_METRIC_LOST_TO_PREEMPTION, .optional = true},
    {.metric = BL_METRIC_PURCHASE, .optional = true},
    {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
    {.metric = BL_METRIC_ENERGY_COST, .optional = true},
    {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
    {.metric = BL_METRIC_PAST_SERIES, .optional = true},
    {.metric = BL_METRIC_JOBS_PER_DAY, .optional = true},
    {0},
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

static bool is_shown(const bl_column *metric, const cJSON *cells)
{
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        if (fabs(bl_json_number(bl_cell_estimate_at(cell, metric->path), "mean")) > 0)
            return true;
    }
    return !metric->optional;
}

static void add_column(sheet *self, const char *title, const char *path)
{
    self->columns[self->count++] = (bl_column){title, path, NULL, false};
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
static sheet introduce_scenarios(FILE *out, const cJSON *result)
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
    fputc('\n', out);
    number = 0;
    cJSON_ArrayForEach (item, cells) {
        bl_print_fact(out, bl_labelf("scenario %d", ++number).text, "%s", bl_cell_title(item).text);
    }
    return (sheet){
        .columns = {{"scenario", "number", NULL, false}}, .keys = 1, .count = 1, .result = result};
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

/* Prints the sheet as the fewest tables that fit the terminal, with the metrics spread evenly over
 * them, and frees its rows. */
static void finish_sheet(FILE *out, sheet *self, const char *heading)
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
        fputc('\n', out);
        if (heading && first == self->keys)
            bl_print_paragraph(out, "%s", heading);
        bl_print_table(out, part.columns, self->rows);
    }
    cJSON_Delete(self->rows);
}

static void print_metrics(FILE *out, sheet table, const cJSON *cells, bool as_differences)
{
    bl_extra_titles room;
    bl_columns columns = bl_study_columns(leading, table.result, &room);
    const bl_column *metrics = columns.items + 1;
    for (const bl_column *metric = metrics; metric->title; metric++)
        if (is_shown(metric, cells))
            add_column(&table, metric->title, metric->path);
    table.rows = cJSON_CreateArray();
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
    finish_sheet(out, &table,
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

/* Returns whether the cell has any. Only its first row names it. */
static bool add_winners_and_losers(sheet *table, const cJSON *cell, int number)
{
    static const bl_column wait = {.show = bl_human_duration};
    bool any = false;
    for (int i = 0; i < 4; i++) {
        const cJSON *group = most_changed(cell, i % 2 ? "account " : "class ", i < 2 ? -1 : 1);
        if (!group)
            continue;
        cJSON *row = any ? bl_json_add_object(table->rows, NULL) : add_row(table, cell, number);
        bl_json_add_text(row, "who", group->string + (i % 2 ? 0 : strlen("class ")));
        bl_json_add_text(row, "change", show_difference(&wait, group).text);
        any = true;
    }
    return any;
}

static void print_winners_and_losers(FILE *out, sheet table, const cJSON *cells)
{
    add_column(&table, "jobs", "who");
    add_column(&table, "mean wait", "change");
    table.rows = cJSON_CreateArray();
    int number = 0, explained = 0;
    const cJSON *cell = cells ? cells->child : NULL;
    for (; cell && explained < CELLS_EXPLAINED; cell = cell->next)
        explained += add_winners_and_losers(&table, cell, ++number);
    if (explained > 0) {
        fputc('\n', out);
        bl_print_paragraph(
            out, "Winners (-) and losers (+): the class and account whose wait changed most%s",
            cell ? bl_labelf(", in the first %d scenarios", number).text : "");
        bl_print_table(out, table.columns, table.rows);
    }
    cJSON_Delete(table.rows);
}

static void print_answer(FILE *out, const cJSON *result)
{
    bl_study_answer answer = bl_answer_study(result);
    fputc('\n', out);
    bl_print_paragraph(out, "%s", answer.headline->str);
    for (guint i = 0; i < answer.findings->len; i++) {
        fputs("- ", out);
        bl_print_wrapped(out, answer.findings->pdata[i], 2, 2);
    }
    if (answer.terms->len > 0)
        bl_print_paragraph(out, "%s", answer.terms->str);
    bl_study_answer_free(&answer);
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *cells = bl_json_at(result, "cells"), *choice;
    double replications = bl_json_number(result, "study.replications");
    bl_title baseline = {""};
    cJSON_ArrayForEach (choice, bl_json_at(result, "study.baseline")) {
        bl_title_append(&baseline, *baseline.text ? ", " : "; the baseline is ", choice->string);
        bl_title_append(&baseline, " = ", choice->valuestring);
    }
    if (bl_json_at(result, "study.description"))
        bl_print_paragraph(out, "%s", bl_json_text(result, "study.description"));
    bl_print_paragraph(out, "%s x %s%s", bl_human_tally(cJSON_GetArraySize(cells), "scenario").text,
                       bl_human_tally(replications, "replication").text, baseline.text);
    print_answer(out, result);
    sheet scenarios = introduce_scenarios(out, result);
    print_metrics(out, scenarios, cells, false);
    print_metrics(out, scenarios, cells, true);
    print_winners_and_losers(out, scenarios, cells);
    fputc('\n', out);
    bl_print_fidelity(out, result);
    bl_print_cleaning(out, result);
    if (bl_cell_periods_differ(cells))
        bl_print_paragraph(out, BL_CELL_PERIODS_DIFFER);
    if (bl_cells_differ(cells, BL_METRIC_REJECTED))
        bl_print_paragraph(out,
                           "Rejected jobs neither wait nor use the machine, so a scenario that "
                           "rejects more than its baseline looks better on waits than it is.");
    bl_print_paragraph(
        out, "%s",
        replications > 1
            ? "Figures are means, with their 95% confidence interval or ± half of it; one with "
              "neither was the same in every replication. Differences are paired by replication."
            : "One replication cannot tell a difference from noise; set \"replications\", and "
              "\"resample\" for a log.");
}

const bl_renderer bl_study_renderer = {print_table, bl_print_study_csv};
