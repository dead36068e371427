#include "app/report/sharing.h"

static const bl_metric_column slowdowns[] = {
    {.metric = BL_METRIC_THROUGHPUT, .optional = true},
    {.metric = BL_METRIC_GPU_SLOWDOWN_MEAN, .heading = "GPU jobs slowed", .optional = true},
    {.metric = BL_METRIC_GPU_SLOWDOWN_P95, .heading = "p95", .optional = true},
    {.metric = BL_METRIC_CPU_SLOWDOWN_MEAN, .heading = "CPU jobs slowed", .optional = true},
    {.metric = BL_METRIC_CPU_SLOWDOWN_P95, .heading = "p95", .optional = true},
    {.metric = BL_METRIC_KILLED_BY_SLOWDOWN, .heading = "killed by it", .optional = true},
    {.metric = BL_METRIC_STORAGE_SATURATED, .heading = "storage full", .optional = true},
    {0},
};

static const bl_metric_column takings[] = {
    {.metric = BL_METRIC_REVENUE},
    {.metric = BL_METRIC_WORK_DELIVERED},
    {.metric = BL_METRIC_JOBS_OUT},
    {.metric = BL_METRIC_USERS_OUT_AT_END},
    {.metric = BL_METRIC_JOBS_OUT_AT_END, .heading = "their jobs"},
    {0},
};

/* The metrics of the jobs of one kind that made one choice about sharing. */
typedef struct camp {
    bl_metric_id jobs, wait, charge;
} camp;

/* There is nothing to tell if all jobs of the kind chose alike and paid the solo price. */
static bool choice_matters(const cJSON *runs, camp in, camp out)
{
    const cJSON *run;
    cJSON_ArrayForEach (run, runs) {
        if (bl_metric_value(run, in.jobs) > 0 &&
            (bl_metric_value(run, out.jobs) > 0 || bl_metric_value(run, in.charge) != 1))
            return true;
    }
    return false;
}

static void add_choices(bl_outline *outline, const cJSON *runs, camp in, camp out)
{
    const bl_metric_column metrics[] = {
        {.metric = in.jobs, .optional = true},
        {.metric = in.wait, .heading = "mean wait", .optional = true},
        {.metric = in.charge, .heading = "charge", .optional = true},
        {.metric = out.jobs, .optional = true},
        {.metric = out.wait, .heading = "mean wait", .optional = true},
        {.metric = out.charge, .heading = "charge", .optional = true},
        {0},
    };
    if (choice_matters(runs, in, out))
        bl_outline_table(outline, (bl_table){NULL, bl_policy_columns(metrics).items, runs, NULL});
}

void bl_outline_sharing(bl_outline *outline, const cJSON *runs)
{
    if (!bl_any_row_measures(runs, BL_METRIC_THROUGHPUT))
        return;
    bl_outline_table(outline,
                     (bl_table){"Sharing nodes", bl_policy_columns(slowdowns).items, runs, NULL});
    add_choices(outline, runs,
                (camp){BL_METRIC_GPU_IN_JOBS, BL_METRIC_GPU_IN_WAIT, BL_METRIC_GPU_IN_CHARGE},
                (camp){BL_METRIC_GPU_OUT_JOBS, BL_METRIC_GPU_OUT_WAIT, BL_METRIC_GPU_OUT_CHARGE});
    add_choices(outline, runs,
                (camp){BL_METRIC_CPU_IN_JOBS, BL_METRIC_CPU_IN_WAIT, BL_METRIC_CPU_IN_CHARGE},
                (camp){BL_METRIC_CPU_OUT_JOBS, BL_METRIC_CPU_OUT_WAIT, BL_METRIC_CPU_OUT_CHARGE});
    if (bl_any_row_measures(runs, BL_METRIC_JOBS_OUT))
        bl_outline_table(outline, (bl_table){NULL, bl_policy_columns(takings).items, runs, NULL});
    bl_say(outline, BL_KEY,
           "Throughput is that of the occupied nodes, against a node for each job. "
           "Slowed and charge are against the same job with no neighbour.");
}
