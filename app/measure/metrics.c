#include "app/measure/metrics.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "sim/resource.h"

const bl_part bl_parts[BL_PART_COUNT] = {
#define PART(id, ...) [id] = {__VA_ARGS__},
#define METRIC(...)
#include "app/measure/metric_rows.def"
};

/* The catalog's units, each of which is pasted to "UNIT_". */
#define UNIT(kind, name) .unit = BL_UNIT_##kind, .unit_name = (name)
#define UNIT_AMOUNT(name) UNIT(AMOUNT, name)
#define UNIT_COUNT(name) UNIT(COUNT, name)
#define UNIT_RATIO UNIT(AMOUNT, "ratio")
#define UNIT_SECONDS UNIT(SECONDS, "seconds")
#define UNIT_BYTES UNIT(BYTES, "bytes")
#define UNIT_FRACTION UNIT(FRACTION, "fraction")
#define UNIT_FACTOR UNIT(FACTOR, "ratio")
#define UNIT_INDEX UNIT(INDEX, "index")

const bl_metric bl_metrics[BL_METRIC_END] = {
#define PART(...)
#define METRIC(part, id, path, title, in, way, text)                                               \
    [id] = {id, part, path, title, UNIT_##in, .better = BL_##way##_IS_BETTER, .meaning = (text)},
#include "app/measure/metric_rows.def"
};

const bl_metric_id bl_ways_to_lose[] = {BL_METRIC_REJECTED, BL_METRIC_KILLED, BL_METRIC_CANCELLED};

static bl_label show_factor(double factor)
{
    return isnan(factor) ? bl_labelf("-") : bl_labelf("%.2fx", factor);
}

static bl_label show_index(double index)
{
    return isnan(index) ? bl_labelf("-") : bl_labelf("%.3f", index);
}

bl_formatter *bl_unit_formatter(bl_unit unit)
{
    static bl_formatter *const formatters[] = {
        [BL_UNIT_AMOUNT] = bl_human_amount,    [BL_UNIT_COUNT] = bl_human_count,
        [BL_UNIT_SECONDS] = bl_human_duration, [BL_UNIT_BYTES] = bl_human_size,
        [BL_UNIT_FRACTION] = bl_human_percent, [BL_UNIT_FACTOR] = show_factor,
        [BL_UNIT_INDEX] = show_index,          [BL_UNIT_CATEGORY] = bl_human_amount,
    };
    return formatters[unit];
}

bl_metric_path bl_extra_path(bl_metric_id id, const char *resource)
{
    const char *pattern = bl_metrics[id].path;
    bl_metric_path path;
    snprintf(path.text, sizeof path.text, "%.*s%s", (int)(strlen(pattern) - strlen(BL_ANY_EXTRA)),
             pattern, resource);
    return path;
}

const char *bl_extra_of_path(bl_metric_id id, const char *path)
{
    const char *pattern = bl_metrics[id].path, *any = strstr(pattern, BL_ANY_EXTRA);
    if (!any || strncmp(path, pattern, (size_t)(any - pattern)) != 0)
        return NULL;
    const char *name = path + (any - pattern);
    const bl_resource_type *type = bl_resource_type_of(name);
    return type && type >= bl_resource_types + BL_FIRST_EXTRA ? name : NULL;
}

const bl_metric *bl_metric_find(const char *path, bl_error *error)
{
    for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++)
        if (strstr(bl_metrics[id].path, BL_ANY_EXTRA) ? bl_extra_of_path(id, path) != NULL
                                                      : strcmp(path, bl_metrics[id].path) == 0)
            return &bl_metrics[id];
    bl_suggestion suggestion = {.unknown = path};
    for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++)
        if (!strstr(bl_metrics[id].path, BL_ANY_EXTRA))
            bl_suggestion_offer(&suggestion, bl_metrics[id].path);
    bl_suggestion_explain(&suggestion, "metric", error);
    bl_error_append(error, " (`batchlab list metrics` shows them all)");
    return NULL;
}

bl_title bl_metric_title(const char *path)
{
    const bl_metric *metric = bl_metric_find(path, &(bl_error){""});
    const char *any = metric ? strstr(metric->title, BL_ANY_EXTRA) : NULL;
    if (!any)
        return bl_titlef("%s", metric ? metric->title : path);
    return bl_titlef("%.*s%s%s", (int)(any - metric->title), metric->title,
                     bl_extra_of_path(metric->id, path), any + strlen(BL_ANY_EXTRA));
}

void bl_metrics_to_json(cJSON *list)
{
    static const char *const ways[] = {
        [BL_LOWER_IS_BETTER] = "lower", [BL_HIGHER_IS_BETTER] = "higher"};
    for (const bl_metric *metric = bl_metrics + 1; metric < bl_metrics + BL_METRIC_END; metric++) {
        const bl_part *part = &bl_parts[metric->part];
        cJSON *entry = bl_json_add_object(list, NULL);
        bl_json_add_text(entry, "path", metric->path);
        bl_json_add_text(entry, "title", metric->title);
        bl_json_add_text(entry, "unit", metric->unit_name);
        bl_json_add_text(entry, "better", ways[metric->better]);
        bl_json_add_text(entry, "meaning", metric->meaning);
        bl_json_add_text(entry, "part", part->title);
        bl_json_add_flag(entry, "per_group", part->is_per_group);
        bl_json_add_text(entry, "when", part->when);
    }
}

static bl_metric_range range_of(const bl_metric *metric)
{
    bl_metric_id id = metric->id;
    bool is_signed = id == BL_METRIC_ENERGY_COST || id == BL_METRIC_ENERGY_SAVED ||
                     (id >= BL_METRIC_LATENESS_MEAN && id <= BL_METRIC_LATENESS_MAX),
         is_slowdown = id >= BL_METRIC_SLOWDOWN_MEAN && id <= BL_METRIC_SLOWDOWN_MAX,
         is_part = metric->unit == BL_UNIT_FRACTION || metric->unit == BL_UNIT_INDEX;
    return (bl_metric_range){is_signed ? -HUGE_VAL : is_slowdown, is_part ? 1 : HUGE_VAL};
}

bl_metric_range bl_usual_range(const char *path)
{
    for (const char *rest = path; rest; rest = strchr(rest, '.')) {
        rest += *rest == '.';
        for (bl_metric_id id = BL_NO_METRIC + 1; id < BL_METRIC_END; id++)
            if (strcmp(bl_metrics[id].path, rest) == 0 || bl_extra_of_path(id, rest))
                return range_of(&bl_metrics[id]);
    }
    return (bl_metric_range){0, HUGE_VAL};
}
