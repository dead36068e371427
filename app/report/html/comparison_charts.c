/* The charts on the page of `run` and `compare`. */
#include "app/report/html/pages.h"

static void add_run_charts(bl_page *page, const cJSON *runs)
{
    bl_channel longest = bl_metric_channel(BL_METRIC_WAIT_MAX),
               value = bl_metric_channel(BL_METRIC_UTILITY),
               energy = bl_metric_channel(BL_METRIC_ENERGY);
    longest.logarithmic = true;
    value.floats = true;
    energy.title = bl_metrics[BL_METRIC_ENERGY].unit_name;
    const bl_chart charts[] = {
        {.name = "utility",
         .title = "Value delivered",
         .caption = "As a share of what the jobs would be worth with no waiting.",
         .mark = BL_MARK_BARS,
         .series = "policy",
         .x = bl_metric_channel(BL_METRIC_UTILITY),
         .y = {"policy", .unit = BL_UNIT_CATEGORY}},
        {.name = "utility-against-longest-wait",
         .title = "Value against the longest wait",
         .caption = "Top left is best.",
         .mark = BL_MARK_POINTS,
         .series = "policy",
         .x = longest,
         .y = value},
        {.name = "energy",
         .title = "Energy used",
         .caption = "By all nodes, busy or idle.",
         .mark = BL_MARK_BARS,
         .series = "policy",
         .x = energy,
         .y = {"policy", .unit = BL_UNIT_CATEGORY}},
    };
    for (size_t i = 0; i < BL_COUNT(charts) && runs->child->next; i++)
        bl_page_add_chart(page, &charts[i], runs);
}

static void add_job_charts(bl_page *page, const cJSON *plots)
{
    static const bl_chart slowdowns = {
        .name = "slowdowns",
        .title = "Slowdown by neighbours",
        .caption = "Run time against the same job alone on its nodes.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .hue = "policy",
        .x = {"slowdown", "slowdown", BL_UNIT_FACTOR, .floats = true},
        .y = {"share", "jobs slowed no more", .unit = BL_UNIT_FRACTION},
    };
    static const bl_chart curves = {
        .name = "curve",
        .title = "The value of ",
        .caption = "Its utility curve, and where each policy finished it.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .point = "finished",
        .detail = "detail",
        .x = {"turnaround", "time since submission", .unit = BL_UNIT_SECONDS},
        .y = {"value", "value", .unit = BL_UNIT_AMOUNT},
    };
    bl_chart charges = {.name = "charges",
                        .title = "Charges by ",
                        .mark = BL_MARK_BARS,
                        .x = {"charge", .unit = BL_UNIT_AMOUNT},
                        .y = {"name", .unit = BL_UNIT_CATEGORY}};
    charges.x.title = bl_json_text(bl_json_at(page->result, "runs")->child, "charge.unit");
    bl_page_add_chart(page, &slowdowns, bl_json_at(plots, "slowdowns"));
    bl_page_add_facets(page, &curves, bl_json_at(plots, "curves"), "job");
    bl_page_add_facets(page, &charges, bl_json_at(plots, "charges"), "kind");
}

static void add_power_charts(bl_page *page, const cJSON *plots)
{
    bl_chart chart = {
        .name = "power",
        .title = "Power over time",
        .caption = "Of all nodes. Each point is a mean, so short peaks are higher.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .is_wide = true,
        .x = {"time", "time since the first job", .unit = BL_UNIT_SECONDS},
        .y = {"kw", "kW", .unit = BL_UNIT_AMOUNT},
    };
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
    chart.series = chart.caption = NULL;
    chart.name = "price";
    chart.title = "The price of electricity over time";
    chart.y = (bl_channel){"price", "price of a kWh", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
    chart.name = "carbon";
    chart.title = "The carbon of electricity over time";
    chart.y = (bl_channel){"carbon", "grams for a kWh", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
}

static void add_gantt_charts(bl_page *page, const cJSON *plots)
{
    bl_chart chart = {
        .name = "gantt",
        .title = "The schedule under ",
        .mark = BL_MARK_BOXES,
        .x_end = "end",
        .y_end = "end_core",
        .detail = "job",
        .is_wide = true,
        .x = {"start", "time in the window", .unit = BL_UNIT_SECONDS},
        .y = {"first_core", "cores", .unit = BL_UNIT_AMOUNT},
        .fill = {"wait", "waited", BL_UNIT_SECONDS, .logarithmic = true},
    };
    bl_title caption;
    snprintf(
        caption.text, sizeof caption.text,
        "%s, from %s after the first job%s. --gantt-from and --gantt-until choose another window.",
        bl_human_duration(bl_json_number(plots, "gantt_window.length")).text,
        bl_human_duration(bl_json_number(plots, "gantt_window.from")).text,
        bl_json_number(plots, "gantt_window.omitted") > 0 ? "; the smallest boxes are left out"
                                                          : "");
    chart.caption = bl_page_own_text(page, caption.text);
    bl_page_add_facets(page, &chart, bl_json_at(plots, "gantt"), "policy");
}

void bl_page_add_comparison_charts(bl_page *page, const cJSON *plots)
{
    add_run_charts(page, bl_json_at(page->result, "runs"));
    bl_page_add_waits(page, plots);
    bl_page_add_estimates(page, plots);
    bl_page_add_heat_maps(page, plots);
    add_job_charts(page, plots);
    bl_page_add_timeline(page, plots);
    add_power_charts(page, plots);
    add_gantt_charts(page, plots);
}
