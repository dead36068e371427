#include "app/report/cells.h"

#include <math.h>
#include <string.h>

#include "app/report/side_tables.h"
#include "base/names.h"

enum {
    EXTRAS_MAX = 8,
    MANY_AXES = 3
};

static bool is_listed(const cJSON *list, const char *text)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (strcmp(item->valuestring, text) == 0)
            return true;
    }
    return false;
}

static bl_title join_captions(const cJSON *cell, const cJSON *axes, bool are_wanted,
                              const char *joint)
{
    bl_title title = {""};
    const cJSON *caption;
    cJSON_ArrayForEach (caption, bl_json_at(cell, "captions")) {
        if (is_listed(axes, caption->string) == are_wanted)
            bl_title_append(&title, *title.text ? joint : "", caption->valuestring);
    }
    return title;
}

bl_title bl_cell_title(const cJSON *cell)
{
    bl_title title = join_captions(cell, NULL, false, ", ");
    return *title.text ? title : (bl_title){"the scenario"};
}

bl_title bl_choice_title(const cJSON *result, const cJSON *cell)
{
    return join_captions(cell, bl_json_at(result, "study.choices"), true, ", ");
}

bl_title bl_brief_choice_title(const cJSON *result, const cJSON *cell)
{
    const cJSON *choices = bl_json_at(result, "study.choices"), *axis;
    bl_title changes = {""};
    cJSON_ArrayForEach (axis, choices) {
        const char *name = axis->valuestring;
        if (strcmp(bl_json_text(bl_json_at(cell, "labels"), name),
                   bl_json_text(bl_json_at(result, "study.baseline"), name)) != 0)
            bl_title_append(&changes, *changes.text ? ", " : "",
                            bl_json_text(bl_json_at(cell, "captions"), name));
    }
    return cJSON_GetArraySize(choices) >= MANY_AXES && *changes.text
               ? changes
               : bl_choice_title(result, cell);
}

bl_title bl_condition_title(const cJSON *result, const cJSON *cell)
{
    return join_captions(cell, bl_json_at(result, "study.choices"), false, " and ");
}

const char *bl_level_under_title(const cJSON *result, const cJSON *cell, const char *axis)
{
    const char *caption = bl_json_text(bl_json_at(cell, "captions"), axis),
               *label = bl_json_text(bl_json_at(cell, "labels"), axis),
               *title = bl_json_text(bl_json_at(result, "study.titles"), axis);
    bool is_singular =
        strcmp(bl_titlef("%ss", caption).text, bl_titlef("%s %s", label, title).text) == 0;
    return is_singular || (strstr(caption, title) && strstr(caption, label)) ? label : caption;
}

const cJSON *bl_cell_estimate_at(const cJSON *cell, const char *path)
{
    return bl_json_at(bl_json_at(cell, "metrics"), path);
}

const cJSON *bl_cell_estimate(const cJSON *cell, bl_metric_id metric)
{
    return bl_cell_estimate_at(cell, bl_metrics[metric].path);
}

bool bl_has_verdict(const cJSON *estimate, const char *verdict)
{
    return strcmp(bl_json_text(estimate, "verdict"), verdict) == 0;
}

bool bl_cells_are_zero(const cJSON *cells, const char *path)
{
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells)
        if (fabs(bl_json_number(bl_cell_estimate_at(cell, path), "mean")) > 0)
            return false;
    return true;
}

bool bl_cells_differ(const cJSON *cells, bl_metric_id metric)
{
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        if (fabs(bl_json_number(bl_cell_estimate(cell, metric), "difference.mean")) > 0)
            return true;
    }
    return false;
}

bool bl_cell_periods_differ(const cJSON *cells)
{
    const cJSON *cell;
    cJSON_ArrayForEach (cell, cells) {
        double own = bl_json_number(bl_cell_estimate(cell, BL_METRIC_PERIOD), "mean"),
               first = bl_json_number(bl_cell_estimate(cells->child, BL_METRIC_PERIOD), "mean");
        if (fabs(own / first - 1) > BL_LEAST_SHOWN)
            return true;
    }
    return false;
}

static const bl_metric_column leading[] = {
    {.metric = BL_METRIC_WAIT_MEAN},
    {.metric = BL_METRIC_WAIT_P95},
    {.metric = BL_METRIC_WAIT_MAX},
    {.metric = BL_METRIC_REJECTED, .optional = true},
    {.metric = BL_METRIC_CANCELLED, .optional = true},
    {.metric = BL_METRIC_SLOWDOWN_MEAN, .heading = "slowdown"},
    {.metric = BL_METRIC_UTILITY},
    {.metric = BL_METRIC_USED_CORES},
    {.metric = BL_METRIC_USED_IN_COMMON},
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

static bool is_shown(const bl_metric_column *column, const cJSON *cells)
{
    if (column->metric == BL_METRIC_USED_IN_COMMON)
        return bl_cell_periods_differ(cells);
    return !column->optional || !bl_cells_are_zero(cells, bl_metrics[column->metric].path);
}

static bool has_column(const bl_columns *columns, const char *path)
{
    for (size_t c = 0; c < columns->count; c++)
        if (strcmp(columns->items[c].path, path) == 0)
            return true;
    return false;
}

/* The path of the first extra resource that some cell uses and that has no column, or NULL. */
static const char *next_extra(const cJSON *result, const bl_columns *columns)
{
    const cJSON *cell, *estimate;
    cJSON_ArrayForEach (cell, bl_json_at(result, "cells"))
        cJSON_ArrayForEach (estimate, bl_json_at(cell, "metrics"))
            if (bl_extra_of_path(BL_METRIC_USED_EXTRA, estimate->string) &&
                bl_json_number(estimate, "mean") > 0 && !has_column(columns, estimate->string))
                return estimate->string;
    return NULL;
}

static void add_column(bl_outline *outline, bl_columns *columns, const char *path)
{
    columns->items[columns->count++] =
        (bl_column){bl_outline_own_text(outline, bl_metric_title(path).text), path,
                    .show = bl_unit_formatter(bl_metric_find(path, &(bl_error){""})->unit)};
}

bl_columns bl_study_columns(bl_outline *outline)
{
    const cJSON *result = outline->result;
    bl_metric_column metrics[BL_COUNT(leading)] = {{0}}, *next = metrics;
    for (const bl_metric_column *column = leading; column->metric; column++)
        if (is_shown(column, bl_json_at(result, "cells")))
            *next++ = (bl_metric_column){column->metric, .heading = column->heading};
    bl_columns columns = bl_metric_columns("scenario", "title", metrics);
    const char *decisive = bl_json_text(result, "study.goal");
    if (!has_column(&columns, decisive))
        add_column(outline, &columns, decisive);
    for (size_t c = 0; c < columns.count; c++)
        if (columns.items[c].show == bl_human_count)
            columns.items[c].show = bl_human_amount;
    const char *path;
    for (size_t extras = 0; extras < EXTRAS_MAX && columns.count < BL_COLUMNS_MAX &&
                            (path = next_extra(result, &columns));
         extras++)
        add_column(outline, &columns, path);
    return columns;
}

const bl_column *bl_goal_column(const cJSON *result, const bl_columns *columns)
{
    const bl_column *goal = columns->items;
    while (strcmp(goal->path, bl_json_text(result, "study.goal")) != 0)
        goal++;
    return goal;
}

bool bl_study_omits_extras(bl_outline *outline)
{
    bl_columns columns = bl_study_columns(outline);
    return next_extra(outline->result, &columns) != NULL;
}
