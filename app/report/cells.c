#include "app/report/cells.h"

#include <math.h>
#include <string.h>

#include "app/report/side_tables.h"
#include "base/names.h"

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

bl_title bl_condition_title(const cJSON *result, const cJSON *cell)
{
    return join_captions(cell, bl_json_at(result, "study.choices"), false, " and ");
}

const char *bl_level_under_title(const cJSON *result, const cJSON *cell, const char *axis)
{
    const char *caption = bl_json_text(bl_json_at(cell, "captions"), axis);
    return strstr(caption, bl_json_text(bl_json_at(result, "study.titles"), axis)) &&
                   strstr(caption, bl_json_text(bl_json_at(cell, "labels"), axis))
               ? bl_json_text(bl_json_at(cell, "labels"), axis)
               : caption;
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

static bool has_column(const bl_columns *columns, const char *path)
{
    for (size_t c = 0; c < columns->count; c++)
        if (strcmp(columns->items[c].path, path) == 0)
            return true;
    return false;
}

bl_columns bl_study_columns(const bl_metric_column *metrics, const cJSON *result,
                            bl_extra_titles *room)
{
    bl_columns columns = bl_metric_columns("scenario", "title", metrics);
    const char *decisive = bl_json_text(result, "study.goal");
    const bl_metric *goal = bl_metric_find(decisive, &(bl_error){""});
    if (!has_column(&columns, decisive))
        columns.items[columns.count++] =
            (bl_column){goal->title, decisive, bl_unit_formatter(goal->unit), false};
    for (size_t c = 0; c < columns.count; c++)
        if (columns.items[c].show == bl_human_count)
            columns.items[c].show = bl_human_amount;
    size_t extras = 0;
    room->is_full = false;
    const cJSON *cell, *estimate;
    cJSON_ArrayForEach (cell, bl_json_at(result, "cells")) {
        cJSON_ArrayForEach (estimate, bl_json_at(cell, "metrics")) {
            const char *path = estimate->string,
                       *name = bl_extra_of_path(BL_METRIC_USED_EXTRA, path);
            if (!name || !(bl_json_number(estimate, "mean") > 0) || has_column(&columns, path))
                continue;
            room->is_full = extras == BL_STUDY_EXTRAS_MAX || columns.count == BL_COLUMNS_MAX;
            if (room->is_full)
                return columns;
            room->items[extras] = bl_labelf("%.42s used", name);
            columns.items[columns.count++] =
                (bl_column){room->items[extras++].text, path, bl_human_percent, true};
        }
    }
    return columns;
}
