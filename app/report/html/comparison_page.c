/* The page of `run` and `compare`. */
#include <math.h>
#include <string.h>

#include "app/report/caveats.h"
#include "app/report/html/pages.h"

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

static void say_price(bl_outline *outline, const cJSON *runs, const cJSON *best)
{
    const cJSON *quickest = leader(runs, BL_METRIC_WAIT_MEAN, NULL),
                *safest = leader(runs, BL_METRIC_WAIT_MAX, NULL);
    bool costs_mean = beats(quickest, best, BL_METRIC_WAIT_MEAN);
    bool costs_max = beats(safest, best, BL_METRIC_WAIT_MAX);
    if (costs_max && !costs_mean) {
        bl_say(outline, BL_FINDING,
               "No policy beats its mean wait of %s. The price is its longest wait: %s, "
               "against %s under %s.",
               mean_wait(best).text, longest_wait(best).text, longest_wait(safest).text,
               bl_json_text(safest, "policy"));
        return;
    }
    bl_say(outline, BL_FINDING, "%s mean wait is %s",
           costs_mean ? "The price is in waiting: its" : "No other policy has shorter waits: its",
           mean_wait(best).text);
    if (costs_mean)
        bl_say_more(outline, ", against %s under %s,", mean_wait(quickest).text,
                    bl_json_text(quickest, "policy"));
    bl_say_more(outline, " and its longest is %s", longest_wait(best).text);
    if (costs_max)
        bl_say_more(outline, ", against %s under %s", longest_wait(safest).text,
                    bl_json_text(safest, "policy"));
    bl_say_more(outline, ".");
}

static void say_leader(bl_outline *outline, const cJSON *best, const cJSON *second)
{
    bl_say(outline, BL_ANSWER, "In this one replay, %s delivers ", bl_json_text(best, "policy"));
    if (strcmp(utility(best).text, utility(second).text) == 0)
        bl_say_more(outline, "as much of the jobs' value as any policy: %s, like %s.",
                    utility(best).text, bl_json_text(second, "policy"));
    else
        bl_say_more(
            outline,
            "the most value: %s of what the jobs offer, against %s under %s, the next best.",
            utility(best).text, utility(second).text, bl_json_text(second, "policy"));
}

static void say_answer(bl_outline *outline, const cJSON *runs)
{
    const cJSON *best = leader(runs, BL_METRIC_UTILITY, NULL),
                *second = leader(runs, BL_METRIC_UTILITY, best);
    const cJSON *quickest = leader(runs, BL_METRIC_WAIT_MEAN, NULL);
    if (!quickest) {
        bl_say(outline, BL_ANSWER, "No job ran, so there is nothing to compare.");
        return;
    }
    if (!best) {
        bl_say(outline, BL_ANSWER,
               "The jobs have no value to deliver. In this replay, the shortest mean wait is %s, "
               "under %s.",
               mean_wait(quickest).text, bl_json_text(quickest, "policy"));
    } else if (!second) {
        bl_say(outline, BL_ANSWER,
               "%s delivers %s of the jobs' value, with a mean wait of %s and a longest of %s.",
               bl_json_text(best, "policy"), utility(best).text, mean_wait(best).text,
               longest_wait(best).text);
    } else {
        say_leader(outline, best, second);
        say_price(outline, runs, best);
    }
    if (!bl_is_only_recorded(runs))
        bl_say_under(outline, BL_CAVEAT, BL_OF_ONE_REPLAY,
                     "Another period like this one could give other figures%s. --replications%s "
                     "shows how much is luck.",
                     runs->child->next ? ", and another winner" : "",
                     bl_json_at(outline->result, "scenario.log") ? " with --resample" : "");
}

void bl_comparison_page(bl_page *page, const cJSON *plots)
{
    const cJSON *runs = bl_json_at(page->result, "runs");
    bl_page_set_heading(page, runs->child->next ? "Policies compared" : "One policy");
    for (const cJSON *run = runs->child; run; run = run->next)
        bl_page_add_series(page, bl_json_text(run, "policy"));
    say_answer(&page->outline, runs);
    bl_comparison_renderer.outline(&page->outline);
    bl_page_add_comparison_charts(page, plots);
}
