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
    bl_page_add_comparison_charts(page, plots);
}
