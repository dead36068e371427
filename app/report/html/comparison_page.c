/* The page of `run` and `compare`. */
#include <math.h>
#include <string.h>

#include "app/report/html/pages.h"
#include "app/report/resources.h"
#include "app/report/side_tables.h"

static bl_label mean_wait(const cJSON *run)
{
    return bl_metric_label(run, BL_METRIC_WAIT_MEAN);
}

static bl_label longest_wait(const cJSON *run)
{
    return bl_metric_label(run, BL_METRIC_WAIT_MAX);
}

static bl_label utility(const cJSON *run)
{
    return bl_metric_label(run, BL_METRIC_UTILITY);
}

static bool beats(const cJSON *run, const cJSON *other, bl_metric_id metric)
{
    double own = bl_metric_value(run, metric), theirs = bl_metric_value(other, metric);
    return bl_metrics[metric].better == BL_LOWER_IS_BETTER ? own < theirs : own > theirs;
}

/* The run that is best by the metric, other than `except`; NULL if none has a value of it. */
static const cJSON *leader(const cJSON *runs, bl_metric_id metric, const cJSON *except)
{
    const cJSON *best = NULL;
    for (const cJSON *run = runs->child; run; run = run->next)
        if (run != except && !isnan(bl_metric_value(run, metric)) &&
            (!best || beats(run, best, metric)))
            best = run;
    return best;
}

static void say_price(bl_page *page, const cJSON *runs, const cJSON *best)
{
    const cJSON *quickest = leader(runs, BL_METRIC_WAIT_MEAN, NULL),
                *safest = leader(runs, BL_METRIC_WAIT_MAX, NULL);
    bool costs_mean = beats(quickest, best, BL_METRIC_WAIT_MEAN);
    bool costs_max = beats(safest, best, BL_METRIC_WAIT_MAX);
    if (costs_max && !costs_mean) {
        bl_page_say(page,
                    " No policy beats its mean wait of %s. The price is its longest wait: %s, "
                    "against %s under %s.",
                    mean_wait(best).text, longest_wait(best).text, longest_wait(safest).text,
                    bl_json_text(safest, "policy"));
        return;
    }
    bl_page_say(page, " %s mean wait is %s",
                costs_mean ? "The price is in waiting: its"
                           : "No other policy has shorter waits: its",
                mean_wait(best).text);
    if (costs_mean)
        bl_page_say(page, ", against %s under %s,", mean_wait(quickest).text,
                    bl_json_text(quickest, "policy"));
    bl_page_say(page, " and its longest is %s", longest_wait(best).text);
    if (costs_max)
        bl_page_say(page, ", against %s under %s", longest_wait(safest).text,
                    bl_json_text(safest, "policy"));
    bl_page_say(page, ".");
}

static void say_answer(bl_page *page, const cJSON *runs)
{
    const cJSON *best = leader(runs, BL_METRIC_UTILITY, NULL),
                *second = leader(runs, BL_METRIC_UTILITY, best);
    const cJSON *quickest = leader(runs, BL_METRIC_WAIT_MEAN, NULL);
    if (!quickest) {
        bl_page_say(page, "No job ran, so there is nothing to compare.");
        return;
    }
    if (!best) {
        bl_page_say(page,
                    "The jobs have no value to deliver. The shortest mean wait is %s, under %s.",
                    mean_wait(quickest).text, bl_json_text(quickest, "policy"));
    } else if (!second) {
        bl_page_say(
            page, "%s delivers %s of the jobs' value, with a mean wait of %s and a longest of %s.",
            bl_json_text(best, "policy"), utility(best).text, mean_wait(best).text,
            longest_wait(best).text);
    } else {
        if (strcmp(utility(best).text, utility(second).text) == 0)
            bl_page_say(page, "%s delivers as much of the jobs' value as any policy: %s, like %s.",
                        bl_json_text(best, "policy"), utility(best).text,
                        bl_json_text(second, "policy"));
        else
            bl_page_say(page,
                        "%s delivers the most value: %s of what the jobs offer, against %s under "
                        "%s, the next best.",
                        bl_json_text(best, "policy"), utility(best).text, utility(second).text,
                        bl_json_text(second, "policy"));
        say_price(page, runs, best);
    }
}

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

static void add_main_tables(bl_page *page, const cJSON *runs)
{
    static const bl_metric_column more[] = {
        {.metric = BL_METRIC_MISSED_FRACTION, .heading = "missed deadlines"},
        {.metric = BL_METRIC_UTILITY_FAIRNESS,
         .heading = "fairness",
         .show = bl_human_amount,
         .optional = true},
        {.metric = BL_METRIC_REJECTED, .optional = true},
        {.metric = BL_METRIC_USED_MEMORY, .optional = true},
        {.metric = BL_METRIC_USED_GPUS, .optional = true},
        {.metric = BL_METRIC_STRANDED, .optional = true},
        {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
        {.metric = BL_METRIC_PEAK_POWER, .heading = "peak kW", .optional = true},
        {.metric = BL_METRIC_ENERGY_COST, .optional = true},
        {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
        {.metric = BL_METRIC_ENERGY_SAVED, .optional = true},
        {.metric = BL_METRIC_JOBS_HIT, .optional = true},
        {0},
    };
    bl_title text;
    snprintf(text.text, sizeof text.text,
             "Utility is the share of the jobs' value that was delivered. Slowdown is the mean, "
             "bounded at %s. Charge is in %s. Click a heading to sort.",
             bl_slowdown_bound_label(page->result).text, bl_json_text(runs->child, "charge.unit"));
    bl_page_add_table(page, (bl_page_table){NULL, bl_run_columns().items, runs,
                                            bl_page_own_text(page, text.text)});
    bl_page_add_table(
        page,
        (bl_page_table){
            "More figures", bl_policy_columns(more).items, runs,
            "Fairness is Jain's index of users' shares of their own value: 1 if all fare alike."});
    bl_columns use = bl_use_columns(runs);
    if (use.count > 1)
        bl_page_add_table(page,
                          (bl_page_table){"Use of the machine", use.items, runs,
                                          bl_periods_differ(runs) ? BL_PERIODS_DIFFER : NULL});
}

/* These are shown where jobs may have waited for an extra resource, power, a limit or a hold. */
static void add_resource_tables(bl_page *page, const cJSON *runs)
{
    cJSON *extras = bl_page_own_array(page);
    bl_add_extra_rows(extras, runs);
    if (!(extras && extras->child) && !bl_any_row_counts(runs, BL_METRIC_HELD_UP_BY_LIMIT) &&
        !bl_any_row_counts(runs, BL_METRIC_HELD_UP_BY_SHIFT) &&
        !bl_any_row_counts(runs, BL_METRIC_HELD_UP_BY_POWER) &&
        !bl_any_row_counts(runs, BL_METRIC_HELD_UP_BY_HOLD))
        return;
    bl_page_add_table(page,
                      (bl_page_table){"What jobs waited for", bl_resource_columns().items, runs,
                                      "Parts of all waiting. A job's whole time in the queue is "
                                      "put down to what it met on arrival."});
    bl_page_add_table(page, (bl_page_table){"Other resources", bl_extra_columns, extras, NULL});
}

static void add_group_tables(bl_page *page, const cJSON *runs)
{
    static const bl_metric_column metrics[] = {
        {.metric = BL_METRIC_FINISHED},
        {.metric = BL_METRIC_CANCELLED, .optional = true},
        {.metric = BL_METRIC_UTILITY},
        {.metric = BL_METRIC_WAIT_MEAN},
        {.metric = BL_METRIC_WAIT_P95},
        {.metric = BL_METRIC_WAIT_MAX},
        {.metric = BL_METRIC_CHARGE},
        {.metric = BL_METRIC_ENERGY, .heading = "kWh", .optional = true},
        {.metric = BL_METRIC_ENERGY_COST, .optional = true},
        {.metric = BL_METRIC_CARBON, .heading = "kg CO2", .optional = true},
        {0},
    };
    bl_columns by_group = bl_metric_columns("group", "name", metrics);
    bl_title text;
    for (const cJSON *run = runs->child; run; run = run->next) {
        snprintf(text.text, sizeof text.text, "%s, by %s", bl_json_text(run, "policy"),
                 bl_json_text(page->result, "scenario.by"));
        bl_page_add_table(page, (bl_page_table){bl_page_own_text(page, text.text), by_group.items,
                                                bl_json_at(run, "groups"), NULL});
    }
}

void bl_comparison_page(bl_page *page, const cJSON *plots)
{
    const cJSON *runs = bl_json_at(page->result, "runs");
    bl_page_set_heading(page, runs->child->next ? "Policies compared" : "One policy");
    for (const cJSON *run = runs->child; run; run = run->next)
        bl_page_add_series(page, bl_json_text(run, "policy"));
    say_answer(page, runs);
    add_main_tables(page, runs);
    add_resource_tables(page, runs);
    add_group_tables(page, runs);
    add_run_charts(page, runs);
    bl_page_add_waits(page, plots);
    bl_page_add_estimates(page, plots);
    bl_page_add_heat_maps(page, plots);
    add_job_charts(page, plots);
    bl_page_add_timeline(page, plots);
    add_power_charts(page, plots);
    add_gantt_charts(page, plots);
}
