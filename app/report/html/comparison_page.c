/* The page of `run` and `compare`. */
#include <math.h>
#include <string.h>

#include "app/report/html/pages.h"

static bl_label duration_at(const cJSON *run, const char *path)
{
    return bl_human_duration(bl_json_number(run, path));
}

static bl_label share_of(const cJSON *run)
{
    return bl_human_percent(bl_json_number(run, "utility.share"));
}

/* The run with the highest `sign` x figure, other than `except`; NULL if none has one. */
static const cJSON *leader(const cJSON *runs, const char *path, double sign, const cJSON *except)
{
    const cJSON *best = NULL;
    for (const cJSON *run = runs->child; run; run = run->next)
        if (run != except && !isnan(bl_json_number(run, path)) &&
            (!best || sign * bl_json_number(run, path) > sign * bl_json_number(best, path)))
            best = run;
    return best;
}

static void say_price(bl_page *page, const cJSON *runs, const cJSON *best)
{
    const cJSON *quickest = leader(runs, "wait.mean", -1, NULL),
                *safest = leader(runs, "wait.max", -1, NULL);
    bool costs_mean = bl_json_number(best, "wait.mean") > bl_json_number(quickest, "wait.mean");
    bool costs_max = bl_json_number(best, "wait.max") > bl_json_number(safest, "wait.max");
    if (costs_max && !costs_mean) {
        bl_page_say(page,
                    " No policy beats its mean wait of %s. The price is its longest wait: %s, "
                    "against %s under %s.",
                    duration_at(best, "wait.mean").text, duration_at(best, "wait.max").text,
                    duration_at(safest, "wait.max").text, bl_json_text(safest, "policy"));
        return;
    }
    bl_page_say(page, " %s mean wait is %s",
                costs_mean ? "The price is in waiting: its"
                           : "No other policy has shorter waits: its",
                duration_at(best, "wait.mean").text);
    if (costs_mean)
        bl_page_say(page, ", against %s under %s,", duration_at(quickest, "wait.mean").text,
                    bl_json_text(quickest, "policy"));
    bl_page_say(page, " and its longest is %s", duration_at(best, "wait.max").text);
    if (costs_max)
        bl_page_say(page, ", against %s under %s", duration_at(safest, "wait.max").text,
                    bl_json_text(safest, "policy"));
    bl_page_say(page, ".");
}

static void say_answer(bl_page *page, const cJSON *runs)
{
    const cJSON *best = leader(runs, "utility.share", 1, NULL),
                *second = leader(runs, "utility.share", 1, best);
    const cJSON *quickest = leader(runs, "wait.mean", -1, NULL);
    if (!quickest) {
        bl_page_say(page, "No job ran, so there is nothing to compare.");
        return;
    }
    if (!best) {
        bl_page_say(page,
                    "The jobs have no value to deliver. The shortest mean wait is %s, under %s.",
                    duration_at(quickest, "wait.mean").text, bl_json_text(quickest, "policy"));
    } else if (!second) {
        bl_page_say(
            page, "%s delivers %s of the jobs' value, with a mean wait of %s and a longest of %s.",
            bl_json_text(best, "policy"), share_of(best).text, duration_at(best, "wait.mean").text,
            duration_at(best, "wait.max").text);
    } else {
        if (strcmp(share_of(best).text, share_of(second).text) == 0)
            bl_page_say(page, "%s delivers as much of the jobs' value as any policy: %s, like %s.",
                        bl_json_text(best, "policy"), share_of(best).text,
                        bl_json_text(second, "policy"));
        else
            bl_page_say(page,
                        "%s delivers the most value: %s of what the jobs offer, against %s under "
                        "%s, the next best.",
                        bl_json_text(best, "policy"), share_of(best).text, share_of(second).text,
                        bl_json_text(second, "policy"));
        say_price(page, runs, best);
    }
}

static void add_run_charts(bl_page *page, const cJSON *runs)
{
    static const bl_chart charts[] = {
        {.name = "utility",
         .title = "Value delivered",
         .caption = "As a share of what the jobs would be worth with no waiting.",
         .mark = BL_MARK_BARS,
         .series = "policy",
         .x = {"utility.share", "utility", .unit = BL_UNIT_SHARE},
         .y = {"policy", .unit = BL_UNIT_CATEGORY}},
        {.name = "utility-against-longest-wait",
         .title = "Value against the longest wait",
         .caption = "Top left is best.",
         .mark = BL_MARK_POINTS,
         .series = "policy",
         .x = {"wait.max", "longest wait", BL_UNIT_SECONDS, .logarithmic = true},
         .y = {"utility.share", "utility", BL_UNIT_SHARE, .floats = true}},
        {.name = "energy",
         .title = "Energy used",
         .caption = "By all nodes, busy or idle.",
         .mark = BL_MARK_BARS,
         .series = "policy",
         .x = {"energy.kwh", "kWh", .unit = BL_UNIT_AMOUNT},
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
        .y = {"share", "jobs slowed no more", .unit = BL_UNIT_SHARE},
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
        duration_at(plots, "gantt_window.length").text,
        duration_at(plots, "gantt_window.from").text,
        bl_json_number(plots, "gantt_window.omitted") > 0 ? "; the smallest boxes are left out"
                                                          : "");
    chart.caption = bl_page_own_text(page, caption.text);
    bl_page_add_facets(page, &chart, bl_json_at(plots, "gantt"), "policy");
}

static void add_tables(bl_page *page, const cJSON *runs)
{
    static const bl_column more[] = {
        {"policy", "policy", NULL, false},
        {"missed deadlines", "utility.missed_share", bl_human_percent, false},
        {"fairness", "fairness.utility", bl_human_amount, true},
        {"rejected", "jobs.rejected", bl_human_count, true},
        {"memory used", "utilization.memory", bl_human_percent, true},
        {"GPUs used", "utilization.gpus", bl_human_percent, true},
        {"GPUs stranded", "stranded_gpus.total", bl_human_percent, true},
        {"kWh", "energy.kwh", bl_human_amount, true},
        {"saved by sharing", "sharing.energy_saved", bl_human_percent, true},
        {"hit by failures", "failures.jobs_hit", bl_human_count, true},
        {0},
    };
    static const bl_column by_group[] = {
        {"group", "name", NULL, false},
        {"finished", "jobs.finished", bl_human_count, false},
        {"utility", "utility.share", bl_human_percent, false},
        {"mean wait", "wait.mean", bl_human_duration, false},
        {"p95 wait", "wait.p95", bl_human_duration, false},
        {"longest wait", "wait.max", bl_human_duration, false},
        {"charge", "charge.total", bl_human_amount, false},
        {0},
    };
    bl_title text;
    snprintf(text.text, sizeof text.text,
             "Utility is the share of the jobs' value that was delivered. Slowdown is the mean, "
             "bounded at 10 s. Charge is in %s. Click a heading to sort.",
             bl_json_text(runs->child, "charge.unit"));
    bl_page_add_table(
        page, (bl_page_table){NULL, bl_run_columns, runs, bl_page_own_text(page, text.text)});
    bl_page_add_table(
        page,
        (bl_page_table){
            "More figures", more, runs,
            "Fairness is Jain's index of users' shares of their own value: 1 if all fare alike."});
    for (const cJSON *run = runs->child; run; run = run->next) {
        snprintf(text.text, sizeof text.text, "%s, by %s", bl_json_text(run, "policy"),
                 bl_json_text(page->result, "scenario.by"));
        bl_page_add_table(page, (bl_page_table){bl_page_own_text(page, text.text), by_group,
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
    add_tables(page, runs);
    add_run_charts(page, runs);
    bl_page_add_waits(page, plots);
    bl_page_add_estimates(page, plots);
    bl_page_add_heat_maps(page, plots);
    add_job_charts(page, plots);
    bl_page_add_timeline(page, plots);
    add_gantt_charts(page, plots);
}
