/* The charts on the page of `run` and `compare`. */
#include "app/measure/calendar.h"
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
        .caption = "Run time against the same job alone on its nodes. The lines stop short of the "
                   "slowest thousandth of the jobs.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .hue = "policy",
        .x = {"slowdown", "slowdown", BL_UNIT_FACTOR, .floats = true},
        .y = {"share", "jobs slowed no more", .unit = BL_UNIT_FRACTION},
    };
    static const bl_chart curves = {
        .name = "curve",
        .title = "The value of ",
        .caption = "Its utility curve, and where each policy finished it. One that finished it far "
                   "later is drawn at the right edge.",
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
    const cJSON *first = bl_json_at(page->result, "runs")->child;
    charges.x.title = bl_json_text(first, "charge.unit");
    charges.caption = bl_page_own_text(
        page, bl_titlef("Under %s. Beyond the ten largest, they are added up as \"others\".",
                        bl_json_text(first, "policy"))
                  .text);
    bl_page_add_chart(page, &slowdowns, bl_json_at(plots, "slowdowns"));
    bl_page_add_facets(page, &curves, bl_json_at(plots, "curves"), "job");
    bl_page_add_facets(page, &charges, bl_json_at(plots, "charges"), "kind");
}

static void add_power_charts(bl_page *page, const cJSON *plots)
{
    bl_chart chart = {
        .name = "power",
        .title = "Power over time",
        .caption = "Of all nodes. Each point is a mean, so short peaks are higher and short dips "
                   "are lower.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .is_wide = true,
        .x = bl_moment_channel("time", plots),
        .y = {"kw", "kW", .unit = BL_UNIT_AMOUNT},
    };
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
    chart.series = NULL;
    chart.caption = "Each point is a mean over a step of time.";
    chart.name = "price";
    chart.title = "The price of electricity over time";
    chart.y = (bl_channel){"price", "price of a kWh", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
    chart.name = "carbon";
    chart.title = "The carbon of electricity over time";
    chart.y = (bl_channel){"carbon", "grams for a kWh", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, bl_json_at(plots, chart.name));
}

static bl_title word_window(const cJSON *plots)
{
    const cJSON *calendar = bl_json_at(plots, "calendar");
    double from = bl_json_number(plots, "gantt_window.from"),
           until = from + bl_json_number(plots, "gantt_window.length");
    return bl_titlef("from %s to %s%s", bl_calendar_label(calendar, from).text,
                     bl_calendar_label(calendar, until).text,
                     calendar ? "" : " after the first job");
}

/* `tally` is the member of the window's "policies" that the chart draws. */
static void say_what_is_drawn(bl_page *page, bl_chart *chart, const cJSON *tally,
                              const char *window)
{
    double boxes = bl_json_number(tally, "omitted_boxes"),
           jobs = bl_json_number(tally, "omitted_jobs");
    bl_title caption = bl_titlef("Jobs that ran %s.", window),
             unseen = bl_titlef("It has only the jobs that ran %s", window);
    if (boxes > 0)
        bl_title_append(&caption, " ",
                        bl_titlef("The smallest %s of %s boxes are left out, so some cores that "
                                  "look idle were in use.",
                                  bl_human_count(boxes).text,
                                  bl_human_count(boxes + bl_json_number(tally, "boxes")).text)
                            .text);
    if (jobs > 0)
        bl_title_append(&unseen, ", less the smallest ", bl_human_count(jobs).text);
    bl_title_append(&caption, " ", "--gantt-from and --gantt-until choose another window.");
    bl_title_append(&unseen, ". ",
                    "To see another, make the report again with --gantt-from and --gantt-until "
                    "close around its start. --jobs-out lists every job's start.");
    chart->caption = bl_page_own_text(page, caption.text);
    chart->unseen = bl_page_own_text(page, unseen.text);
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
        .x = bl_moment_channel("start", plots),
        .y = {"first_core", "cores", .unit = BL_UNIT_AMOUNT},
        .fill = {"wait", "waited", BL_UNIT_SECONDS, .logarithmic = true},
    };
    chart.x.since = bl_json_number(plots, "gantt_window.from");
    size_t first = page->figures.count, next = first;
    bl_page_add_facets(page, &chart, bl_json_at(plots, "gantt"), "policy");
    bl_title idle = {""};
    const cJSON *tally;
    cJSON_ArrayForEach (tally, bl_json_at(plots, "gantt_window.policies")) {
        if (bl_json_number(tally, "boxes") == 0)
            bl_title_append(&idle, *idle.text ? ", " : "", bl_json_text(tally, "policy"));
        else if (next < page->figures.count)
            say_what_is_drawn(page, &page->figures.items[next++].chart, tally,
                              word_window(plots).text);
    }
    if (*idle.text && next > first) {
        bl_chart *drawn = &page->figures.items[first].chart;
        drawn->caption = bl_page_own_text(
            page, bl_titlef("No job ran then under %.60s. %s", idle.text, drawn->caption).text);
    }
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
