/* The page of a sweep, or of replicated runs. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/estimate.h"
#include "app/report/html/pages.h"
#include "app/report/study_answer.h"

static const bl_metric_column leading[] = {
    {.metric = BL_METRIC_UTILITY},
    {.metric = BL_METRIC_WAIT_MEAN},
    {.metric = BL_METRIC_WAIT_P95},
    {.metric = BL_METRIC_WAIT_MAX},
    {.metric = BL_METRIC_USED_CORES, .heading = "utilisation"},
    {.metric = BL_METRIC_REJECTED, .optional = true},
    {.metric = BL_METRIC_CANCELLED, .optional = true},
    {.metric = BL_METRIC_PURCHASE, .optional = true},
    {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
    {.metric = BL_METRIC_ENERGY_COST, .optional = true},
    {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
    {0},
};

enum {
    WORDED_LEVELS_MAX = 6 /* on a chart's axis */
};

/* A table shows a difference with its sign, and says if it is within noise. */
static void add_difference(cJSON *row, const char *key, const cJSON *difference,
                           const cJSON *with_verdict)
{
    if (difference)
        bl_json_add_flag(bl_json_add(row, key, cJSON_Duplicate(difference, true)), "is_noise",
                         bl_has_verdict(with_verdict, "within noise"));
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
            const cJSON *estimate = bl_cell_estimate_at(cell, column->path);
            if (estimate)
                bl_json_add(mean_row, column->path, cJSON_Duplicate(estimate, true));
            add_difference(difference_row, column->path, bl_json_at(estimate, "difference"),
                           estimate);
        }
    }
    bl_page_add_table(
        page, (bl_page_table){page->tables.count ? "Every scenario" : NULL, columns, means,
                              "Means over the replications, with their 95% confidence interval or "
                              "± half of it. A figure with neither did not vary."});
    bl_page_add_table(page, (bl_page_table){"Against the baseline", columns, differences,
                                            "Differences, paired by replication. From 50% to 53% "
                                            "is 3 points."});
}

static const char *standing_of(const cJSON *contest, const cJSON *row)
{
    bool leads = !bl_json_at(row, "against_leader");
    if (bl_has_verdict(contest, "winner") && leads)
        return "wins";
    if (bl_has_verdict(contest, "tie") || bl_has_verdict(contest, "same"))
        return leads || cJSON_IsTrue(bl_json_at(row, "is_tied")) ? "tied for best" : "behind";
    return leads ? "leads, unproven" : "behind";
}

static void add_choice(const bl_page *page, cJSON *rows, const cJSON *contest, const cJSON *ranked)
{
    const cJSON *cell = bl_ranked_cell(page->result, ranked);
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "condition", bl_condition_title(page->result, cell).text);
    bl_json_add_text(row, "choice", bl_choice_title(page->result, cell).text);
    bl_json_add_text(row, "standing", standing_of(contest, ranked));
    bl_json_add(
        row, "goal",
        cJSON_Duplicate(bl_cell_estimate_at(cell, bl_json_text(page->result, "study.goal")), true));
    for (const char *const *key = BL_CHOICES("against_leader", "against_baseline"); *key; key++)
        add_difference(row, *key, bl_json_at(ranked, *key), bl_json_at(ranked, *key));
    bl_json_add_number(row, "price",
                       bl_json_number(bl_cell_estimate(cell, BL_METRIC_PURCHASE), "mean"));
}

static void add_choices(bl_page *page, const bl_column *metrics)
{
    const bl_column *goal = metrics;
    while (strcmp(goal->path, bl_json_text(page->result, "study.goal")) != 0)
        goal++;
    const bl_column columns[] = {
        {"with", "condition", NULL, true},
        {"choice", "choice", NULL, false},
        {"outcome", "standing", NULL, false},
        {goal->title, "goal", goal->show, false},
        {"against the best", "against_leader", goal->show, false},
        {"against the baseline", "against_baseline", goal->show, true},
        {bl_metrics[BL_METRIC_PURCHASE].title, "price", bl_human_count, true},
        {0},
    };
    cJSON *rows = bl_page_own_array(page);
    const cJSON *contest, *ranked;
    cJSON_ArrayForEach (contest, bl_json_at(page->result, "contests")) {
        cJSON_ArrayForEach (ranked, bl_json_at(contest, "ranking")) {
            if (cJSON_GetArraySize(rows) <= BL_PAGE_ROWS_MAX)
                add_choice(page, rows, contest, ranked);
        }
    }
    bl_page_add_table(page, (bl_page_table){.columns = columns, .rows = rows});
}

static void say_answer(bl_page *page)
{
    bl_study_answer answer = bl_answer_study(page->result);
    bl_page_say(page, "%s", answer.headline->str);
    for (guint i = 0; i < answer.findings->len; i++)
        bl_page_add_finding(page, answer.findings->pdata[i]);
    if (answer.terms->len > 0)
        bl_page_remark(page, answer.terms->str);
    bl_study_answer_free(&answer);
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

/* The axis of a study that its charts have along the bottom. */
typedef struct abscissa {
    const char *axis;
    bool is_number; /* its levels are */
    bool is_worded; /* they are shown as captions, and not on a scale */
} abscissa;

/* Where several axes make up a series, its colour is that of its policy, or else of its last
 * caption. NULL where one does. */
static const cJSON *hue_caption(const cJSON *captions)
{
    int count = cJSON_GetArraySize(captions);
    const cJSON *policy = bl_json_at(captions, "policy");
    return count < 2 ? NULL : policy ? policy : cJSON_GetArrayItem(captions, count - 1);
}

static void add_point(bl_page *page, cJSON *rows, const cJSON *cell, const abscissa *x,
                      const cJSON *estimate)
{
    const char *label = bl_json_text(bl_json_at(cell, "labels"), x->axis);
    cJSON *others = cJSON_CreateObject(),
          *captions =
              bl_json_add(others, "captions", cJSON_Duplicate(bl_json_at(cell, "captions"), true));
    bool is_only_axis = captions && !captions->child->next;
    if (!is_only_axis)
        cJSON_DeleteItemFromObjectCaseSensitive(captions, x->axis);

    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "series",
                     x->is_number && is_only_axis ? "mean" : bl_cell_title(others).text);
    bl_json_add(row, x->axis,
                x->is_number ? cJSON_CreateNumber(level_of(cell, x->axis))
                             : cJSON_CreateString(label));
    bl_json_add_number(row, "mean", bl_json_number(estimate, "mean"));
    bl_json_add_number(row, "low", bl_shown_interval(estimate).least);
    bl_json_add_number(row, "high", bl_shown_interval(estimate).most);
    const cJSON *hue = hue_caption(captions);
    bl_json_add_text(row, "group", hue ? hue->valuestring : bl_json_text(row, "series"));
    bl_json_add_text(row, "caption", bl_level_under_title(page->result, cell, x->axis));
    bl_page_add_series(page, bl_json_text(row, "group"));
    cJSON_Delete(others);
}

static abscissa choose_abscissa(const cJSON *result)
{
    const cJSON *cells = bl_json_at(result, "cells");
    abscissa x = {.axis = axis_to_draw(bl_json_at(result, "study.axes"), cells)};
    x.is_number = is_numeric(cells, x.axis);
    GHashTable *levels = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *cell = cells->child; cell; cell = cell->next) {
        const char *words = bl_level_under_title(result, cell, x.axis);
        x.is_worded |= strcmp(words, bl_json_text(bl_json_at(cell, "labels"), x.axis)) != 0;
        g_hash_table_add(levels, (char *)words);
    }
    x.is_worded = !x.is_number || (x.is_worded && g_hash_table_size(levels) <= WORDED_LEVELS_MAX);
    g_hash_table_unref(levels);
    return x;
}

/* Lines are drawn in the order of the rows, so those go by rising level. */
static cJSON *points_of(bl_page *page, const cJSON *cells, const abscissa *x, const char *metric)
{
    cJSON *rows = bl_page_own_array(page);
    for (double level = -(double)INFINITY; level < (double)INFINITY;) {
        double next = (double)INFINITY;
        for (const cJSON *cell = cells->child; cell; cell = cell->next) {
            double own = x->is_number ? level_of(cell, x->axis) : level;
            if (own == level)
                add_point(page, rows, cell, x, bl_cell_estimate_at(cell, metric));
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

static void add_charts(bl_page *page, const bl_column *columns, const cJSON *cells)
{
    abscissa x = choose_abscissa(page->result);
    const char *axis_name = bl_json_text(bl_json_at(page->result, "study.titles"), x.axis);
    for (const bl_column *metric = columns + 1; metric->title; metric++) {
        cJSON *rows = points_of(page, cells, &x, metric->path);
        bool is_all_zero = true;
        for (const cJSON *cell = cells->child; cell; cell = cell->next)
            is_all_zero &= !(bl_json_number(bl_cell_estimate_at(cell, metric->path), "mean") > 0);
        bl_error unknown;
        bl_unit unit = bl_metric_find(metric->path, &unknown)->unit;
        bl_title title = bl_titlef("%s against %s", metric->title, axis_name);
        /* "p95" and "kWh" keep their case. */
        if (islower((unsigned char)title.text[1]))
            title.text[0] = (char)toupper((unsigned char)title.text[0]);
        bl_chart chart = {
            .name = file_name(page, metric->path),
            .title = bl_page_own_text(page, title.text),
            .caption = "Means with 95% intervals, set side by side at each level.",
            .mark = x.is_worded ? BL_MARK_POINTS : BL_MARK_LINES,
            .series = "series",
            .hue = cJSON_GetArraySize(bl_json_at(cells->child, "labels")) > 2 ? "group" : NULL,
            .low = "low",
            .high = "high",
            .x = {x.is_worded ? "caption" : x.axis, axis_name,
                  x.is_worded ? BL_UNIT_CATEGORY : BL_UNIT_AMOUNT, .floats = true},
            .y = {"mean", metric->title, unit, .floats = unit != BL_UNIT_SECONDS},
        };
        if (!is_all_zero)
            bl_page_add_chart(page, &chart, rows);
    }
}

void bl_study_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *cells = bl_json_at(page->result, "cells");
    bl_page_set_heading(page, "A study");
    if (bl_json_at(cells->child, "labels.log") || bl_json_at(cells->child, "labels.generator"))
        page->title = (bl_title){"A study of several workloads"};
    snprintf(
        page->subtitle.text, sizeof page->subtitle.text, "%s, with %s of each",
        bl_human_tally(cJSON_GetArraySize(cells), "scenario").text,
        bl_human_tally(bl_json_number(page->result, "study.replications"), "replication").text);
    say_answer(page);
    if (cJSON_IsTrue(bl_json_at(page->result, "fidelity.is_off")))
        bl_page_say(page, " %s", bl_json_text(page->result, "fidelity.verdict"));
    if (bl_cell_periods_differ(cells))
        bl_page_remark(page, BL_CELL_PERIODS_DIFFER);
    bl_extra_titles room;
    bl_columns columns = bl_study_columns(leading, page->result, &room);
    if (room.is_full)
        bl_page_remark(page, "More resources are in use than the page shows; summary.csv has all.");
    for (size_t c = 0; c < columns.count; c++)
        columns.items[c].title = bl_page_own_text(page, columns.items[c].title);
    add_choices(page, columns.items);
    add_tables(page, columns.items, cells);
    if (cells->child->next)
        add_charts(page, columns.items, cells);
}
