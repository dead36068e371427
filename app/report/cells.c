#include "app/report/cells.h"

#include <math.h>
#include <string.h>

#include "app/report/side_tables.h"
#include "base/names.h"

const char *bl_short_label(const cJSON *label)
{
    const char *slash = strcmp(label->string, "log") == 0 ? strrchr(label->valuestring, '/') : NULL;
    return slash ? slash + 1 : label->valuestring;
}

bl_title bl_cell_title(const cJSON *cell)
{
    bl_title title = {""};
    const cJSON *label;
    cJSON_ArrayForEach (label, bl_json_at(cell, "labels")) {
        double number;
        const char *text = label->valuestring, *end = bl_scan_real(text, &number),
                   *dot = strrchr(label->string, '.');
        bool needs_name = (end && !strchr(end, ' ')) || dot ||
                          bl_is_one_of(text, BL_CHOICES("default", "true", "false"));
        bl_title_append(&title, *title.text ? ", " : "",
                        needs_name ? (dot ? dot + 1 : label->string) : "");
        bl_title_append(&title, needs_name ? " " : "", bl_short_label(label));
    }
    if (!*title.text)
        bl_title_append(&title, "", "the scenario");
    return title;
}

/* Parameters of the policy and keys of the machine speak for themselves. */
const char *bl_axis_title(const char *name)
{
    bool is_plain = strncmp(name, "policy.", strlen("policy.")) == 0 ||
                    strncmp(name, "machine-set.", strlen("machine-set.")) == 0;
    return is_plain ? strchr(name, '.') + 1 : name;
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

bl_columns bl_study_columns(const bl_metric_column *metrics, const cJSON *cells,
                            bl_extra_titles *room)
{
    bl_columns columns = bl_metric_columns("scenario", "title", metrics);
    for (size_t c = 0; c < columns.count; c++)
        if (columns.items[c].show == bl_human_count)
            columns.items[c].show = bl_human_amount;
    size_t extras = 0;
    const cJSON *cell, *estimate;
    cJSON_ArrayForEach (cell, cells) {
        cJSON_ArrayForEach (estimate, bl_json_at(cell, "metrics")) {
            const char *path = estimate->string,
                       *name = bl_extra_of_path(BL_METRIC_USED_EXTRA, path);
            if (!name || !(bl_json_number(estimate, "mean") > 0) || has_column(&columns, path) ||
                extras == BL_STUDY_EXTRAS_MAX || columns.count == BL_COLUMNS_MAX)
                continue;
            room->items[extras] = bl_labelf("%.42s used", name);
            columns.items[columns.count++] =
                (bl_column){room->items[extras++].text, path, bl_human_percent, true};
        }
    }
    return columns;
}
