#include "app/report/workflow.h"

#include <math.h>

#include "app/measure/metrics.h"
#include "models/charging/charging.h"

static const struct {
    const char *title;
    bl_metric_id ours;
    double scale; /* from our unit to Seqera's */
    const char *theirs;
    bl_label (*show)(double value);
    const char *definition;
} metrics[] = {
    {"wall time", BL_METRIC_WALL_HOURS, 3600, "seqera.wall_time", bl_human_duration,
     "first submission to last completion, not a sum"},
    {"CPU use", BL_METRIC_CPU_EFFICIENCY, 1, "seqera.cpu_utilization", bl_human_percent,
     "the plain mean over tasks that succeeded"},
    {"memory use", BL_METRIC_MEMORY_EFFICIENCY, 1, "seqera.memory_utilization", bl_human_percent,
     "the plain mean over tasks that succeeded"},
    {"cost", BL_METRIC_CHARGE, 1, "seqera.cost", bl_charge_label, "with cached tasks"},
    {"peak cores", BL_METRIC_PEAK_CORES, 1, "seqera.peak_cores", bl_human_count,
     "requested by the tasks running at once"},
    {"peak tasks", BL_METRIC_PEAK_JOBS, 1, "seqera.peak_tasks", bl_human_count, "running at once"},
};

static bl_label show(size_t metric, double value)
{
    return isnan(value) ? (bl_label){"-"} : metrics[metric].show(value);
}

const bl_column bl_workflow_columns[] = {
    {"workflow", .path = "title"},
    {"batchlab", .path = "ours"},
    {"Seqera", .path = "theirs"},
    {"Seqera's definition", .path = "definition"},
    {0},
};

void bl_add_workflow_rows(cJSON *rows, const cJSON *result)
{
    if (!bl_json_at(result, "seqera"))
        return;
    for (size_t i = 0; i < BL_COUNT(metrics); i++) {
        cJSON *row = bl_json_add_object(rows, NULL);
        bl_json_add_text(row, "title", metrics[i].title);
        bl_json_add_text(row, "ours",
                         show(i, bl_metric_value(result, metrics[i].ours) * metrics[i].scale).text);
        bl_json_add_text(row, "theirs", show(i, bl_json_number(result, metrics[i].theirs)).text);
        bl_json_add_text(row, "definition", metrics[i].definition);
    }
}
