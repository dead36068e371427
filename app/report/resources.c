#include "app/report/resources.h"

#include "sim/resource.h"

bl_columns bl_resource_columns(void)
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

const bl_column bl_extra_columns[] = {
    {"policy", "policy", NULL, false},
    {"resource", "resource", NULL, false},
    {"used", "used", bl_human_percent, false},
    {"part of all waiting", "held_up", bl_human_percent, false},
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

void bl_add_extra_rows(cJSON *rows, const cJSON *runs)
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
