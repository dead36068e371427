/* The result of `inspect`. */
#include <math.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"
#include "app/report/workflow.h"
#include "base/memory.h"

static void say_tallies(bl_outline *outline, const cJSON *result, const char *label,
                        const char *path)
{
    const cJSON *tally, *line;
    cJSON_ArrayForEach (tally, bl_json_at(result, path)) {
        const cJSON *reason = bl_json_at(bl_json_at(result, "input.reasons"), tally->string);
        bl_label examples = {""};
        cJSON_ArrayForEach (line, bl_json_at(reason, "lines")) {
            examples = bl_labelf("%s%s%.0f", examples.text, *examples.text ? ", " : "; see line ",
                                 line->valuedouble);
        }
        bl_say_under(outline, BL_FACT, label, "%s %s (%s%s)",
                     bl_human_count(tally->valuedouble).text, tally->string,
                     bl_json_text(reason, "meaning"), examples.text);
        label = "";
    }
}

static void say_spread(bl_outline *outline, const char *label, const cJSON *spread,
                       bl_label (*show)(double))
{
    if (!isnan(bl_json_number(spread, "mean")))
        bl_say_under(
            outline, BL_FACT, label, "median %s, mean %s, p95 %s, most %s",
            show(bl_json_number(spread, "p50")).text, show(bl_json_number(spread, "mean")).text,
            show(bl_json_number(spread, "p95")).text, show(bl_json_number(spread, "max")).text);
}

static bl_label count_at(const cJSON *result, const char *path)
{
    return bl_human_count(bl_json_number(result, path));
}

static void say_estimates(bl_outline *outline, const cJSON *estimates)
{
    if (bl_fraction_unrequested(outline->result) >= 1) {
        bl_say_under(outline, BL_FACT, "Request used", "unknown: the log has no requested times");
        return;
    }
    bl_say_under(outline, BL_FACT, "Request used", "mean %s; %s of jobs use under a tenth, %s all",
                 bl_human_percent(bl_json_number(estimates, "accuracy")).text,
                 bl_human_percent(bl_json_number(estimates, "under_tenth")).text,
                 bl_human_percent(bl_json_number(estimates, "hit_limit")).text);
    const char *label = "Top requests";
    const cJSON *request;
    cJSON_ArrayForEach (request, bl_json_at(estimates, "commonest")) {
        bl_say_under(outline, BL_FACT, label, "%s (%s)",
                     bl_human_duration(bl_json_number(request, "limit")).text,
                     bl_human_percent(bl_json_number(request, "share")).text);
        label = "";
    }
}

static void say_overview(bl_outline *outline, const cJSON *result)
{
    bl_label span = bl_human_duration(bl_json_number(result, "log.span"));
    if (*bl_json_text(result, "log.first_submit"))
        bl_say_under(outline, BL_FACT, "Submitted", "%s to %s (%s)",
                     bl_json_text(result, "log.first_submit"),
                     bl_json_text(result, "log.last_submit"), span.text);
    else
        bl_say_under(outline, BL_FACT, "Submitted", "over %s", span.text);
    if (bl_json_number(result, "log.machine_cores") > 0)
        bl_say_under(outline, BL_FACT, "Machine", "%s processors, offered load %s",
                     count_at(result, "log.machine_cores").text,
                     bl_human_amount(bl_json_number(result, "log.offered_load")).text);
    else
        bl_say_under(outline, BL_FACT, "Machine", "not given; a replay needs --procs");
    if (bl_json_number(result, "log.users") > 0)
        bl_say_under(outline, BL_FACT, "Users", "%s", count_at(result, "log.users").text);
    say_spread(outline, "Processors", bl_json_at(result, "log.cores"), bl_human_amount);
    say_spread(outline, "Run time", bl_json_at(result, "log.runtime"), bl_human_duration);
    say_spread(outline, "Requested time", bl_json_at(result, "log.limit"), bl_human_duration);
    say_estimates(outline, bl_json_at(result, "estimates"));
    say_spread(outline, "Recorded wait", bl_json_at(result, "recorded.wait"), bl_human_duration);
}

static void say_usage(bl_outline *outline, const cJSON *result)
{
    static const bl_metric_id totals[] = {
        BL_METRIC_WALL_HOURS,     BL_METRIC_CPU_HOURS,         BL_METRIC_GB_HOURS,
        BL_METRIC_GPU_HOURS,      BL_METRIC_BYTES_READ,        BL_METRIC_BYTES_WRITTEN,
        BL_METRIC_CPU_EFFICIENCY, BL_METRIC_MEMORY_EFFICIENCY,
    };
    double unreplayed = bl_json_number(result, "usage.unreplayed_jobs");
    if (unreplayed > 0)
        bl_say_under(outline, BL_FACT, "Also counted", "%s that ran",
                     bl_human_tally(unreplayed, "dropped job").text);
    for (size_t i = 0; i < BL_COUNT(totals); i++)
        if (bl_metric_value(result, totals[i]) > 0)
            bl_say_metric(outline, result, totals[i]);
    bl_say_under(outline, BL_FACT, "Cost", "%s %s", bl_metric_label(result, BL_METRIC_CHARGE).text,
                 bl_json_text(result, "charge.unit"));
    if (bl_metric_value(result, BL_METRIC_UNPRICED) > 0)
        bl_say_under(outline, BL_FACT, "Not priced", "%s",
                     bl_human_tally(bl_metric_value(result, BL_METRIC_UNPRICED), "job").text);
    bl_say_under(outline, BL_FACT, "Most at once", "%s, %s",
                 bl_human_tally(bl_metric_value(result, BL_METRIC_PEAK_CORES), "processor").text,
                 bl_human_tally(bl_metric_value(result, BL_METRIC_PEAK_JOBS), "job").text);
}

static void say_room_by(bl_outline *outline, const char *label, const cJSON *census)
{
    if (bl_json_number(census, "jobs") > 0)
        bl_say_under(outline, BL_FACT, label, "%s of %s, with %s of their node-hours",
                     bl_human_percent(bl_json_number(census, "share_of_jobs")).text,
                     bl_human_tally(bl_json_number(census, "jobs"), "GPU job").text,
                     bl_human_percent(bl_json_number(census, "share_of_node_hours")).text);
}

static void say_room(bl_outline *outline, const cJSON *room)
{
    bl_say_under(outline, BL_FACT, "Room to share", "%s",
                 bl_json_number(room, "requested.jobs") > 0
                     ? "GPU jobs under a quarter of their nodes' cores and half the memory:"
                     : "unknown; give a --machine with nodes for the GPU jobs");
    say_room_by(outline, "  by request", bl_json_at(room, "requested"));
    say_room_by(outline, "  by use", bl_json_at(room, "used"));
}

static void print_heading(FILE *out, const cJSON *result)
{
    bl_print_paragraph(out, "%s", bl_input_title(result).text);
    fputc('\n', out);
}

static void outline_inspection(bl_outline *outline)
{
    const cJSON *result = outline->result;
    bl_say_under(outline, BL_FACT, "Format", "%s", bl_json_text(result, "input.format"));
    bl_say_under(outline, BL_FACT, "Records", "%s", count_at(result, "input.records").text);
    say_tallies(outline, result, "Dropped", "input.dropped");
    bl_say_under(outline, BL_FACT, "Jobs", "%s", count_at(result, "input.jobs").text);
    say_tallies(outline, result, "Adjusted", "input.adjusted");
    if (bl_json_number(result, "log.jobs") != bl_json_number(result, "input.jobs"))
        bl_say_under(outline, BL_FACT, "In the window", "%s", count_at(result, "log.jobs").text);
    if (bl_json_number(result, "log.jobs") > 0)
        say_overview(outline, result);
    if (bl_metric_value(result, BL_METRIC_WALL_HOURS) > 0)
        say_usage(outline, result);
    if (bl_json_at(result, "room_for_neighbours"))
        say_room(outline, bl_json_at(result, "room_for_neighbours"));
    cJSON *workflow = bl_outline_own_array(outline);
    bl_add_workflow_rows(workflow, result);
    bl_outline_table(outline,
                     (bl_table){"Beside Seqera's figures", bl_workflow_columns, workflow, NULL});
    const char *by = bl_json_text(result, "scenario.by");
    const bl_column columns[] = {
        {by, .path = "name"},
        {"jobs", "jobs", bl_human_count, .meaning = "How many of the log's jobs are in the group"},
        {"CPU-hours", "cpu_hours", bl_human_amount, .metric = bl_metrics[BL_METRIC_CPU_HOURS].path},
        {"mean wait", "wait.mean", bl_human_duration, .optional = true},
        {"median wait", "wait.p50", bl_human_duration, .optional = true},
        {"p95 wait", "wait.p95", bl_human_duration, .optional = true},
        {0},
    };
    bl_outline_table(outline, (bl_table){bl_outline_own_text(outline, bl_labelf("By %s", by).text),
                                         columns, bl_json_at(result, "groups"), NULL});
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    const cJSON *groups = bl_json_at(result, "groups");
    return groups ? bl_print_csv(out, groups, error) : bl_print_csv_row(out, result, error);
}

const bl_renderer bl_inspection_renderer = {print_heading, print_csv, outline_inspection};
