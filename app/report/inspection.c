/* The result of `inspect`. */
#include <ctype.h>
#include <math.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"
#include "app/report/workflow.h"
#include "base/memory.h"

static void print_tallies(FILE *out, const cJSON *result, const char *label, const char *path)
{
    const cJSON *tally, *line;
    cJSON_ArrayForEach (tally, bl_json_at(result, path)) {
        const cJSON *reason = bl_json_at(bl_json_at(result, "input.reasons"), tally->string);
        bl_label examples = {""};
        cJSON_ArrayForEach (line, bl_json_at(reason, "lines")) {
            examples = bl_labelf("%s%s%.0f", examples.text, *examples.text ? ", " : "; see line ",
                                 line->valuedouble);
        }
        bl_print_fact(out, label, "%s %s (%s%s)", bl_human_count(tally->valuedouble).text,
                      tally->string, bl_json_text(reason, "meaning"), examples.text);
        label = "";
    }
}

static void print_spread(FILE *out, const char *label, const cJSON *spread,
                         bl_label (*show)(double))
{
    if (!isnan(bl_json_number(spread, "mean")))
        bl_print_fact(
            out, label, "median %s, mean %s, p95 %s, most %s",
            show(bl_json_number(spread, "p50")).text, show(bl_json_number(spread, "mean")).text,
            show(bl_json_number(spread, "p95")).text, show(bl_json_number(spread, "max")).text);
}

static bl_label count_at(const cJSON *result, const char *path)
{
    return bl_human_count(bl_json_number(result, path));
}

static void print_estimates(FILE *out, const cJSON *estimates)
{
    bl_print_fact(out, "Request used", "mean %s; %s of jobs use under a tenth, %s all",
                  bl_human_percent(bl_json_number(estimates, "accuracy")).text,
                  bl_human_percent(bl_json_number(estimates, "under_tenth")).text,
                  bl_human_percent(bl_json_number(estimates, "hit_limit")).text);
    const char *label = "Top requests";
    const cJSON *request;
    cJSON_ArrayForEach (request, bl_json_at(estimates, "commonest")) {
        bl_print_fact(out, label, "%s (%s)",
                      bl_human_duration(bl_json_number(request, "limit")).text,
                      bl_human_percent(bl_json_number(request, "share")).text);
        label = "";
    }
}

static void print_overview(FILE *out, const cJSON *result)
{
    bl_label span = bl_human_duration(bl_json_number(result, "log.span"));
    if (*bl_json_text(result, "log.first_submit"))
        bl_print_fact(out, "Submitted", "%s to %s (%s)", bl_json_text(result, "log.first_submit"),
                      bl_json_text(result, "log.last_submit"), span.text);
    else
        bl_print_fact(out, "Submitted", "over %s", span.text);
    if (bl_json_number(result, "log.machine_cores") > 0)
        bl_print_fact(out, "Machine", "%s processors, offered load %s",
                      count_at(result, "log.machine_cores").text,
                      bl_human_amount(bl_json_number(result, "log.offered_load")).text);
    else
        bl_print_fact(out, "Machine", "not given; a replay needs --procs");
    if (bl_json_number(result, "log.users") > 0)
        bl_print_fact(out, "Users", "%s", count_at(result, "log.users").text);
    print_spread(out, "Processors", bl_json_at(result, "log.cores"), bl_human_amount);
    print_spread(out, "Run time", bl_json_at(result, "log.runtime"), bl_human_duration);
    print_spread(out, "Requested time", bl_json_at(result, "log.limit"), bl_human_duration);
    print_estimates(out, bl_json_at(result, "estimates"));
    print_spread(out, "Recorded wait", bl_json_at(result, "recorded.wait"), bl_human_duration);
}

static void print_usage(FILE *out, const cJSON *result)
{
    static const bl_metric_id totals[] = {
        BL_METRIC_WALL_HOURS,     BL_METRIC_CPU_HOURS,         BL_METRIC_GB_HOURS,
        BL_METRIC_GPU_HOURS,      BL_METRIC_BYTES_READ,        BL_METRIC_BYTES_WRITTEN,
        BL_METRIC_CPU_EFFICIENCY, BL_METRIC_MEMORY_EFFICIENCY,
    };
    double unreplayed = bl_json_number(result, "usage.unreplayed_jobs");
    if (unreplayed > 0)
        bl_print_fact(out, "Also counted", "%s that ran",
                      bl_human_tally(unreplayed, "dropped job").text);
    for (size_t i = 0; i < BL_COUNT(totals); i++) {
        const char *title = bl_metrics[totals[i]].title;
        if (bl_metric_value(result, totals[i]) > 0)
            bl_print_fact(out, bl_labelf("%c%s", toupper((unsigned char)*title), title + 1).text,
                          "%s", bl_metric_label(result, totals[i]).text);
    }
    bl_print_fact(out, "Cost", "%s %s", bl_metric_label(result, BL_METRIC_CHARGE).text,
                  bl_json_text(result, "charge.unit"));
    if (bl_metric_value(result, BL_METRIC_UNPRICED) > 0)
        bl_print_fact(out, "Not priced", "%s",
                      bl_human_tally(bl_metric_value(result, BL_METRIC_UNPRICED), "job").text);
    bl_print_fact(out, "Most at once", "%s, %s",
                  bl_human_tally(bl_metric_value(result, BL_METRIC_PEAK_CORES), "processor").text,
                  bl_human_tally(bl_metric_value(result, BL_METRIC_PEAK_JOBS), "job").text);
}

static void print_room_by(FILE *out, const char *label, const cJSON *census)
{
    if (bl_json_number(census, "jobs") > 0)
        bl_print_fact(out, label, "%s of %s, with %s of their node-hours",
                      bl_human_percent(bl_json_number(census, "share_of_jobs")).text,
                      bl_human_tally(bl_json_number(census, "jobs"), "GPU job").text,
                      bl_human_percent(bl_json_number(census, "share_of_node_hours")).text);
}

static void print_room(FILE *out, const cJSON *room)
{
    bl_print_fact(out, "Room to share", "%s",
                  bl_json_number(room, "requested.jobs") > 0
                      ? "GPU jobs under a quarter of their nodes' cores and half the memory:"
                      : "unknown; give a --machine with nodes for the GPU jobs");
    print_room_by(out, "  by request", bl_json_at(room, "requested"));
    print_room_by(out, "  by use", bl_json_at(room, "used"));
}

static void print_table(FILE *out, const cJSON *result)
{
    bl_print_paragraph(out, "%s", bl_input_title(result).text);
    fputc('\n', out);
    bl_print_fact(out, "Format", "%s", bl_json_text(result, "input.format"));
    bl_print_fact(out, "Records", "%s", count_at(result, "input.records").text);
    print_tallies(out, result, "Dropped", "input.dropped");
    bl_print_fact(out, "Jobs", "%s", count_at(result, "input.jobs").text);
    print_tallies(out, result, "Adjusted", "input.adjusted");
    if (bl_json_number(result, "log.jobs") != bl_json_number(result, "input.jobs"))
        bl_print_fact(out, "In the window", "%s", count_at(result, "log.jobs").text);
    if (bl_json_number(result, "log.jobs") > 0)
        print_overview(out, result);
    if (bl_metric_value(result, BL_METRIC_WALL_HOURS) > 0)
        print_usage(out, result);
    if (bl_json_at(result, "room_for_neighbours"))
        print_room(out, bl_json_at(result, "room_for_neighbours"));
    bl_print_workflow(out, result);
    if (!bl_json_at(result, "groups"))
        return;
    const bl_column columns[] = {
        {bl_json_text(result, "scenario.by"), "name", NULL, false},
        {"jobs", "jobs", bl_human_count, false},
        {"CPU-hours", "cpu_hours", bl_human_amount, false},
        {"mean wait", "wait.mean", bl_human_duration, true},
        {"median wait", "wait.p50", bl_human_duration, true},
        {"p95 wait", "wait.p95", bl_human_duration, true},
        {0},
    };
    fputc('\n', out);
    bl_print_table(out, columns, bl_json_at(result, "groups"));
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    const cJSON *groups = bl_json_at(result, "groups");
    return groups ? bl_print_csv(out, groups, error) : bl_print_csv_row(out, result, error);
}

const bl_renderer bl_inspection_renderer = {print_table, print_csv};
