/* The page of a sweep, or of replicated runs. */
#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/estimate.h"
#include "app/report/html/pages.h"
#include "app/report/study.h"

/* Those of the tables' metrics that get a chart, beside the goal and the use of extra resources. */
static const bl_metric_id drawn[] = {
    BL_METRIC_UTILITY,    BL_METRIC_WAIT_MEAN,   BL_METRIC_WAIT_P95,  BL_METRIC_WAIT_MAX,
    BL_METRIC_USED_CORES, BL_METRIC_REJECTED,    BL_METRIC_CANCELLED, BL_METRIC_PURCHASE,
    BL_METRIC_ENERGY,     BL_METRIC_ENERGY_COST, BL_METRIC_CARBON,    BL_METRIC_USED_EXTRA,
};

enum {
    WORDED_LEVELS_MAX = 6 /* on a chart's axis */
};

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

static bool is_drawn(const bl_column *column)
{
    for (size_t i = 0; i < BL_COUNT(drawn); i++)
        if (bl_column_metric(column)->id == drawn[i])
            return true;
    return false;
}

static void add_chart(bl_page *page, const bl_column *metric, const abscissa *x)
{
    const cJSON *cells = bl_json_at(page->result, "cells");
    if (bl_cells_are_zero(cells, metric->path))
        return;
    const char *axis_name = bl_json_text(bl_json_at(page->result, "study.titles"), x->axis);
    bl_unit unit = bl_column_metric(metric)->unit;
    bl_title title = bl_titlef("%s against %s", bl_metric_title(metric->path).text, axis_name);
    /* "p95" keeps its case. */
    if (islower((unsigned char)title.text[1]))
        title.text[0] = (char)toupper((unsigned char)title.text[0]);
    bl_chart chart = {
        .name = file_name(page, metric->path),
        .title = bl_page_own_text(page, title.text),
        .caption = "Means with 95% intervals, set side by side at each level.",
        .mark = x->is_worded ? BL_MARK_POINTS : BL_MARK_LINES,
        .series = "series",
        .hue = cJSON_GetArraySize(bl_json_at(cells->child, "labels")) > 2 ? "group" : NULL,
        .low = "low",
        .high = "high",
        .x = {x->is_worded ? "caption" : x->axis, axis_name,
              x->is_worded ? BL_UNIT_CATEGORY : BL_UNIT_AMOUNT, .floats = true},
        .y = {"mean", metric->title, unit, .floats = unit != BL_UNIT_SECONDS},
    };
    bl_page_add_chart(page, &chart, points_of(page, cells, x, metric->path));
}

/* The metric that decides comes first. */
static void add_charts(bl_page *page, const bl_columns *columns)
{
    abscissa x = choose_abscissa(page->result);
    const bl_column *goal = bl_goal_column(page->result, columns);
    add_chart(page, goal, &x);
    for (const bl_column *metric = columns->items + 1; metric->title; metric++)
        if (metric != goal && is_drawn(metric))
            add_chart(page, metric, &x);
}

void bl_study_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *cells = bl_json_at(page->result, "cells");
    bl_page_set_heading(page, "A study");
    if (bl_json_at(cells->child, "labels.log") || bl_json_at(cells->child, "labels.generator"))
        page->title = (bl_title){"A study of several workloads"};
    page->subtitle = bl_titlef(
        "%s, with %s of each", bl_human_tally(cJSON_GetArraySize(cells), "scenario").text,
        bl_human_tally(bl_json_number(page->result, "study.replications"), "replication").text);
    bl_study_renderer.outline(&page->outline);
    bl_columns columns = bl_study_columns(&page->outline);
    if (cells->child->next)
        add_charts(page, &columns);
}
