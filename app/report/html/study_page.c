/* The page of a sweep, or of replicated runs. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/html/pages.h"

static const bl_metric_column leading[] = {
    {.metric = BL_METRIC_UTILITY},
    {.metric = BL_METRIC_WAIT_MEAN},
    {.metric = BL_METRIC_WAIT_P95},
    {.metric = BL_METRIC_WAIT_MAX},
    {.metric = BL_METRIC_USED_CORES, .heading = "utilisation"},
    {.metric = BL_METRIC_REJECTED, .optional = true},
    {.metric = BL_METRIC_CANCELLED, .optional = true},
    {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
    {.metric = BL_METRIC_ENERGY_COST, .optional = true},
    {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
    {0},
};

static bool is_noise(const cJSON *estimate)
{
    return bl_has_verdict(estimate, "within noise");
}

static void add_tables(bl_page *page, const bl_column *columns, const cJSON *cells)
{
    cJSON *means = bl_page_own_array(page), *differences = bl_page_own_array(page);
    for (const cJSON *cell = cells->child; cell; cell = cell->next) {
        cJSON *mean_row = bl_json_add_object(means, NULL);
        cJSON *difference_row =
            bl_json_at(bl_cell_estimate(cell, BL_METRIC_WAIT_MEAN), "difference")
                ? bl_json_add_object(differences, NULL)
                : NULL;
        bl_json_add_text(mean_row, "title", bl_cell_title(cell).text);
        bl_json_add_text(difference_row, "title", bl_cell_title(cell).text);
        for (const bl_column *column = columns + 1; column->title; column++) {
            const cJSON *estimate = bl_cell_estimate_at(cell, column->path),
                        *difference = bl_json_at(estimate, "difference");
            if (estimate)
                bl_json_add(mean_row, column->path, cJSON_Duplicate(estimate, true));
            if (difference)
                bl_json_add_flag(
                    bl_json_add(difference_row, column->path, cJSON_Duplicate(difference, true)),
                    "is_noise", is_noise(estimate));
        }
    }
    bl_page_add_table(page,
                      (bl_page_table){NULL, columns, means,
                                      "Means over the replications, ± half their 95% confidence "
                                      "interval. A figure without ± did not vary."});
    bl_page_add_table(
        page, (bl_page_table){
                  "Against the baseline", columns, differences,
                  "Differences, paired by replication. Those of shares are percentage points."});
}

static void say_difference(bl_page *page, const cJSON *estimate, const char *what,
                           bl_label (*show)(double))
{
    double difference = bl_json_number(estimate, "difference.mean");
    if (bl_has_verdict(estimate, "same"))
        bl_page_say(page, "its %s is the same", what);
    else if (is_noise(estimate))
        bl_page_say(page, "its %s is no different beyond noise", what);
    else
        bl_page_say(page, "its %s is %s %s", what, show(fabs(difference)).text,
                    difference > 0 ? "higher" : "lower");
}

static bl_label show_points(double fraction)
{
    return bl_labelf("%.1f points", 100 * fraction);
}

/* The cell in which `sign` times the number at `path` in the estimate of utility is highest, if
 * that is above 0 and beyond noise. */
static const cJSON *best_cell(const cJSON *cells, const char *path, double sign)
{
    const cJSON *best = NULL;
    double most = 0;
    bool is_difference = strcmp(path, "mean") != 0;
    for (const cJSON *cell = cells->child; cell; cell = cell->next) {
        const cJSON *utility = bl_cell_estimate(cell, BL_METRIC_UTILITY);
        if (sign * bl_json_number(utility, path) > most && !(is_difference && is_noise(utility))) {
            best = cell;
            most = sign * bl_json_number(utility, path);
        }
    }
    return best;
}

/* The lightest load always delivers most, so the cell to name is the one that gains most on its
 * baseline, or else the one that loses most. */
static void say_answer(bl_page *page, const cJSON *cells)
{
    const cJSON *gainer = best_cell(cells, "difference.mean", 1),
                *mover = gainer ? gainer : best_cell(cells, "difference.mean", -1),
                *named = mover ? mover : best_cell(cells, "mean", 1);
    if (!named) {
        bl_page_say(page, "No scenario delivers any value.");
        return;
    }
    const cJSON *baseline = bl_json_at(page->result, "study.baseline");
    if (!gainer && baseline && baseline->child && cells->child->next)
        bl_page_say(page, "No scenario clearly delivers more value than its baseline. ");
    bl_page_say(
        page,
        "The %s is under “%s”: %s of what the jobs offer, with a mean wait of %s and a "
        "longest of %s.",
        gainer  ? "largest gain in value"
        : mover ? "largest loss"
                : "most value delivered",
        bl_cell_title(named).text,
        bl_human_percent(bl_json_number(bl_cell_estimate(named, BL_METRIC_UTILITY), "mean")).text,
        bl_human_duration(bl_json_number(bl_cell_estimate(named, BL_METRIC_WAIT_MEAN), "mean"))
            .text,
        bl_human_duration(bl_json_number(bl_cell_estimate(named, BL_METRIC_WAIT_MAX), "mean"))
            .text);
    if (mover) {
        bl_page_say(page, " Against its baseline, ");
        say_difference(page, bl_cell_estimate(named, BL_METRIC_UTILITY), "utility", show_points);
        bl_page_say(page, " and ");
        say_difference(page, bl_cell_estimate(named, BL_METRIC_WAIT_MEAN), "mean wait",
                       bl_human_duration);
        bl_page_say(page, ".");
    }
    if (bl_json_number(page->result, "study.replications") == 1)
        bl_page_remark(page, "One replication cannot tell a difference from noise.");
}

/* NaN if the cell's label on the axis is no number. */
static double level_of(const cJSON *cell, const char *axis)
{
    double number;
    return bl_parse_real(bl_json_text(bl_json_at(cell, "labels"), axis), &number, &(bl_error){""})
               ? number
               : (double)NAN;
}

static bool is_numeric(const cJSON *cells, const char *axis)
{
    for (const cJSON *cell = cells->child; cell; cell = cell->next)
        if (isnan(level_of(cell, axis)))
            return false;
    return true;
}

/* The last axis of numbers, else the last that is not the policy, else the policy. */
static const char *axis_to_draw(const cJSON *axes, const cJSON *cells)
{
    const char *chosen = NULL;
    int best = 0;
    for (const cJSON *axis = axes->child; axis; axis = axis->next) {
        int merit = is_numeric(cells, axis->valuestring)       ? 3
                    : strcmp(axis->valuestring, "policy") != 0 ? 2
                                                               : 1;
        if (merit >= best) {
            best = merit;
            chosen = axis->valuestring;
        }
    }
    return chosen;
}

/* Where several axes make up a series, its colour is that of its policy, or else of its last
 * label. NULL where one does. */
static const cJSON *hue_label(const cJSON *labels)
{
    int count = cJSON_GetArraySize(labels);
    const cJSON *policy = bl_json_at(labels, "policy");
    return count < 2 ? NULL : policy ? policy : cJSON_GetArrayItem(labels, count - 1);
}

static void add_point(bl_page *page, cJSON *rows, const cJSON *cell, const char *axis,
                      bool is_number, const cJSON *estimate)
{
    const char *label = bl_json_text(bl_json_at(cell, "labels"), axis);
    cJSON *others = cJSON_CreateObject(),
          *labels =
              bl_json_add(others, "labels", cJSON_Duplicate(bl_json_at(cell, "labels"), true));
    if (labels && labels->child->next)
        cJSON_DeleteItemFromObjectCaseSensitive(labels, axis);

    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "series",
                     is_number && labels && !bl_json_at(cell, "labels")->child->next
                         ? "mean"
                         : bl_cell_title(others).text);
    bl_json_add(row, axis,
                is_number ? cJSON_CreateNumber(level_of(cell, axis)) : cJSON_CreateString(label));
    for (const char *const *key = BL_CHOICES("mean", "low", "high"); *key; key++)
        bl_json_add_number(row, *key, bl_json_number(estimate, *key));
    const cJSON *hue = hue_label(labels);
    bl_json_add_text(row, "group", hue ? hue->valuestring : bl_json_text(row, "series"));
    bl_page_add_series(page, bl_json_text(row, "group"));
    cJSON_Delete(others);
}

/* Lines are drawn in the order of the rows, so those go by rising level. */
static cJSON *points_of(bl_page *page, const cJSON *cells, const char *axis, bool is_number,
                        const char *metric)
{
    cJSON *rows = bl_page_own_array(page);
    for (double level = -(double)INFINITY; level < (double)INFINITY;) {
        double next = (double)INFINITY;
        for (const cJSON *cell = cells->child; cell; cell = cell->next) {
            double own = is_number ? level_of(cell, axis) : level;
            if (own == level)
                add_point(page, rows, cell, axis, is_number, bl_cell_estimate_at(cell, metric));
            next = own > level ? fmin(next, own) : next;
        }
        level = next;
    }
    return rows;
}

/* A chart's name is that of its files, and the path of an extra resource holds a user's text. */
static const char *file_name(bl_page *page, const char *path)
{
    bl_metric_path name;
    snprintf(name.text, sizeof name.text, "%s", path);
    for (char *c = name.text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr("._-@", *c))
            *c = '_';
    return bl_page_own_text(page, name.text);
}

static void add_charts(bl_page *page, const bl_column *columns, const cJSON *cells,
                       const char *axis)
{
    bool is_number = is_numeric(cells, axis);
    const char *axis_name = bl_axis_title(axis);
    for (const bl_column *metric = columns + 1; metric->title; metric++) {
        cJSON *rows = points_of(page, cells, axis, is_number, metric->path);
        bool is_all_zero = true;
        for (const cJSON *cell = cells->child; cell; cell = cell->next)
            is_all_zero &= !(bl_json_number(bl_cell_estimate_at(cell, metric->path), "mean") > 0);
        bl_error unknown;
        bl_unit unit = bl_metric_find(metric->path, &unknown)->unit;
        bl_title title;
        snprintf(title.text, sizeof title.text, "%s against %s", metric->title, axis_name);
        /* "p95" and "kWh" keep their case. */
        if (islower((unsigned char)title.text[1]))
            title.text[0] = (char)toupper((unsigned char)title.text[0]);
        bl_chart chart = {
            .name = file_name(page, metric->path),
            .title = bl_page_own_text(page, title.text),
            .caption = "Means with 95% intervals, set side by side at each level.",
            .mark = is_number ? BL_MARK_LINES : BL_MARK_POINTS,
            .series = "series",
            .hue = cJSON_GetArraySize(bl_json_at(cells->child, "labels")) > 2 ? "group" : NULL,
            .low = "low",
            .high = "high",
            .x = {axis, axis_name, is_number ? BL_UNIT_AMOUNT : BL_UNIT_CATEGORY, .floats = true},
            .y = {"mean", metric->title, unit, .floats = unit != BL_UNIT_SECONDS},
        };
        if (!is_all_zero)
            bl_page_add_chart(page, &chart, rows);
    }
}

void bl_study_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *cells = bl_json_at(page->result, "cells"),
                *axes = bl_json_at(page->result, "study.axes");
    bl_page_set_heading(page, "A study");
    if (bl_json_at(cells->child, "labels.log") || bl_json_at(cells->child, "labels.generator"))
        page->title = (bl_title){"A study of several workloads"};
    snprintf(
        page->subtitle.text, sizeof page->subtitle.text, "%s, with %s of each",
        bl_human_tally(cJSON_GetArraySize(cells), "scenario").text,
        bl_human_tally(bl_json_number(page->result, "study.replications"), "replication").text);
    say_answer(page, cells);
    if (cJSON_IsTrue(bl_json_at(page->result, "fidelity.is_off")))
        bl_page_say(page, " %s", bl_json_text(page->result, "fidelity.verdict"));
    if (bl_cell_periods_differ(cells))
        bl_page_remark(page, BL_CELL_PERIODS_DIFFER);
    bl_extra_titles room;
    bl_columns columns = bl_study_columns(leading, cells, &room);
    for (size_t c = 0; c < columns.count; c++)
        columns.items[c].title = bl_page_own_text(page, columns.items[c].title);
    add_tables(page, columns.items, cells);
    if (cells->child->next)
        add_charts(page, columns.items, cells, axis_to_draw(axes, cells));
}
