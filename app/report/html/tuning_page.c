/* The page of `tune`: the verdict, what to edit, and what the objective costs in each target. */
#include <math.h>

#include "app/report/html/pages.h"
#include "app/report/tuning.h"

enum {
    POINTS_DRAWN = 400
};

static const char MET[] = "meets the targets", MISSED[] = "misses a target", BEST[] = "best found",
                  PRESENT[] = "present", FRONT[] = "best for its cost";

/* The axis is logarithmic if a few points would otherwise squeeze the rest into a corner. */
static bl_channel channel_for(const char *column, const cJSON *goal, const cJSON *rows)
{
    const bl_metric *metric = bl_tuning_metric(goal);
    double least = (double)INFINITY, most = 0;
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        least = fmin(least, bl_json_number(row, column));
        most = fmax(most, bl_json_number(row, column));
    }
    return (bl_channel){column, bl_tuning_title(goal), metric->unit,
                        metric->part == BL_PART_JOBS && most > 20 * least, .floats = true};
}

static void add_point(cJSON *rows, const cJSON *tuning, const char *series, const cJSON *point,
                      int target)
{
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "series", series);
    bl_json_add_text(row, "settings",
                     bl_describe_settings(tuning, bl_json_at(point, "settings")).text);
    bl_json_add_number(row, "objective", bl_json_number(point, "whole"));
    bl_json_add_number(
        row, "figure",
        cJSON_GetNumberValue(cJSON_GetArrayItem(bl_json_at(point, "values"), target)));
    bl_json_add_number(
        row, "target",
        bl_json_number(cJSON_GetArrayItem(bl_json_at(tuning, "targets"), target), "limit"));
}

/* The points are in order of merit, so taking every nth keeps their spread. The contenders come
 * last, so that they are drawn on top. */
static void add_trade_off(bl_page *page, const cJSON *tuning, int number)
{
    const cJSON *points = bl_json_at(tuning, "points"), *point,
                *present = bl_json_at(tuning, "contenders")->child,
                *target = cJSON_GetArrayItem(bl_json_at(tuning, "targets"), number);
    cJSON *rows = bl_page_own_array(page);
    int stride = cJSON_GetArraySize(points) / POINTS_DRAWN + 1, passed = 0;
    cJSON_ArrayForEach (point, points)
        if (passed++ % stride == 0)
            add_point(rows, tuning, cJSON_IsTrue(bl_json_at(point, "met")) ? MET : MISSED, point,
                      number);
    add_point(rows, tuning, PRESENT, present, number);
    add_point(rows, tuning, BEST, present->next, number);
    bl_title title = {""};
    bl_title_append(&title, "The trade-off with ", bl_json_text(target, "words"));
    bl_chart chart = {
        .name = bl_page_own_text(page, bl_labelf("trade-off-%d", number + 1).text),
        .title = bl_page_own_text(page, title.text),
        .caption = "Each point is a replay of the whole log with other settings.",
        .mark = BL_MARK_POINTS,
        .series = "series",
        .detail = "settings",
        .target = "target",
        .is_wide = true,
        .x = channel_for("objective", bl_json_at(tuning, "objective"), rows),
        .y = channel_for("figure", target, rows),
    };
    if (stride > 1)
        chart.caption =
            bl_page_own_text(page, bl_titlef("%s One in %d is drawn.", chart.caption, stride).text);
    bl_page_add_chart(page, &chart, rows);
}

static void add_budget_row(cJSON *rows, const cJSON *tuning, const char *series, const cJSON *mix,
                           const cJSON *budget)
{
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "series", series);
    bl_json_add_text(row, "mix", bl_describe_settings(tuning, bl_json_at(mix, "settings")).text);
    bl_json_add_number(row, "cost", bl_json_number(budget, "cost"));
    bl_json_add_number(row, "figure", bl_json_number(mix, "value"));
    bl_json_add_flag(row, "marked", series != FRONT);
}

static void add_budgets(bl_page *page, const cJSON *tuning)
{
    const cJSON *budgets = bl_json_at(tuning, "budgets"), *mix;
    if (cJSON_GetArraySize(budgets) < 2)
        return;
    const cJSON *bought = bl_tuning_bought(tuning);
    cJSON *rows = bl_page_own_array(page);
    /* In steps, since half the price of the next mix buys none of its gain. */
    cJSON_ArrayForEach (mix, budgets) {
        add_budget_row(rows, tuning, FRONT, mix, mix);
        if (mix->next)
            add_budget_row(rows, tuning, FRONT, mix, mix->next);
    }
    cJSON_ArrayForEach (mix, budgets)
        if (cJSON_IsTrue(bl_json_at(mix, "is_knee")))
            add_budget_row(rows, tuning, "the knee", mix, mix);
    bl_chart chart = {
        .name = "budgets",
        .title = "What each budget buys",
        .caption = "Beyond a knee, more money brings less.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .detail = "mix",
        .point = "marked",
        .is_wide = true,
        .x = {"cost", "cost", .unit = BL_UNIT_AMOUNT},
        .y = {"figure", bl_tuning_title(bought), .unit = bl_tuning_metric(bought)->unit},
    };
    bl_page_add_chart(page, &chart, rows);
}

void bl_tuning_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *result = page->result, *tuning = bl_json_at(result, "tuning");
    bl_page_set_heading(page,
                        bl_json_at(tuning, "budgets") ? "The best purchase" : "The best settings");
    bl_tuning_renderer.outline(&page->outline);
    for (const char *const *series = BL_CHOICES(MET, MISSED, BEST, PRESENT); *series; series++)
        bl_page_add_series(page, *series);
    add_budgets(page, tuning);
    for (int t = 0; t < cJSON_GetArraySize(bl_json_at(tuning, "targets")); t++)
        add_trade_off(page, tuning, t);
}
