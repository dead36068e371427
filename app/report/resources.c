#include "app/report/resources.h"

#include "sim/resource.h"

static bl_columns resource_columns(void)
{
    static const bl_metric_column metrics[] = {
        {.metric = BL_METRIC_USED_MEMORY, .optional = true},
        {.metric = BL_METRIC_USED_GPUS, .optional = true},
        {.metric = BL_METRIC_STRANDED, .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_CORES, .heading = "wait for: cores"},
        {.metric = BL_METRIC_HELD_UP_BY_MEMORY, .heading = "memory", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_GPUS, .heading = "GPUs", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_POWER, .heading = "power", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_LIMIT, .heading = "a limit", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_HOLD, .heading = "a hold", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_SHIFT, .heading = "better hours", .optional = true},
        {.metric = BL_METRIC_HELD_UP_BY_POLICY, .heading = "its turn"},
        {0},
    };
    return bl_policy_columns(metrics);
}

/* A machine may have too many extras for a column each, so they get a table of their own. */
static const bl_column extra_columns[] = {
    {"policy", .path = "policy"},
    {"resource", .path = "resource"},
    {"used", "used", bl_human_percent,
     .meaning = "The part of the resource that jobs held, over the whole run"},
    {"part of all waiting", "held_up", bl_human_percent,
     .meaning = "That of the jobs that lacked the resource when they arrived"},
    {0},
};

/* `member` is "" unless the type is a family. */
static void add_rows_for(cJSON *rows, const cJSON *runs, const bl_resource_type *type,
                         const char *member)
{
    char name[BL_METRIC_PATH_MAX];
    snprintf(name, sizeof name, "%s%s%s", type->name, *member ? "." : "", member);
    bl_metric_path used = bl_extra_path(BL_METRIC_USED_EXTRA, name),
                   held_up = bl_extra_path(BL_METRIC_HELD_UP_BY_EXTRA, name);
    const cJSON *run;
    bool matters = false;
    cJSON_ArrayForEach (run, runs) {
        matters |= bl_json_number(run, used.text) > 0 || bl_json_number(run, held_up.text) > 0;
    }
    for (run = runs->child; matters && run; run = run->next) {
        cJSON *row = bl_json_add_object(rows, NULL);
        bl_json_add_text(row, "policy", bl_json_text(run, "policy"));
        bl_json_add_text(row, "resource", name);
        bl_json_add_number(row, "used", bl_json_number(run, used.text));
        bl_json_add_number(row, "held_up", bl_json_number(run, held_up.text));
    }
}

static void add_extra_rows(cJSON *rows, const cJSON *runs)
{
    for (const bl_resource_type *type = bl_resource_types + BL_FIRST_EXTRA; type->name; type++) {
        /* The runs of a comparison share one machine, so the first names all its extras. */
        const cJSON *used =
            bl_json_at(runs->child, bl_extra_path(BL_METRIC_USED_EXTRA, type->name).text);
        if (!type->is_family)
            add_rows_for(rows, runs, type, "");
        for (const cJSON *member = used ? used->child : NULL; member; member = member->next)
            add_rows_for(rows, runs, type, member->string);
    }
}

void bl_outline_resources(bl_outline *outline, const cJSON *runs)
{
    static const bl_metric_id signs[] = {
        BL_METRIC_USED_MEMORY,      BL_METRIC_USED_GPUS,        BL_METRIC_HELD_UP_BY_POWER,
        BL_METRIC_HELD_UP_BY_LIMIT, BL_METRIC_HELD_UP_BY_SHIFT, BL_METRIC_HELD_UP_BY_HOLD,
    };
    cJSON *extras = bl_outline_own_array(outline);
    add_extra_rows(extras, runs);
    bool matters = extras && extras->child;
    for (size_t i = 0; i < BL_COUNT(signs); i++)
        matters |= bl_any_row_counts(runs, signs[i]);
    if (matters)
        bl_outline_table(outline, (bl_table){"What jobs used and waited for",
                                             resource_columns().items, runs, NULL});
    bl_outline_table(outline, (bl_table){"Other resources", extra_columns, extras, NULL});
}
