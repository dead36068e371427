/* The page of `capacity`. */
#include <math.h>
#include <string.h>

#include "app/report/capacity.h"
#include "app/report/html/pages.h"

enum {
    FEWEST_DRAWN = 6
};

/* How far from the answer the chart reaches: the search's wide first steps would squeeze the
 * points that matter into a corner. */
static double chart_reach(const cJSON *capacity, double answer)
{
    double reach = fmax(0.5 * answer, fabs(bl_json_number(capacity, "present") - answer));
    int near = 0;
    for (const cJSON *point = bl_json_at(capacity, "points")->child; point; point = point->next)
        near += fabs(bl_json_number(point, "value") - answer) <= reach;
    return near >= FEWEST_DRAWN ? reach : (double)INFINITY;
}

static void add_curve_row(cJSON *rows, const char *series, const cJSON *point, const cJSON *target,
                          int number)
{
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "series", series);
    bl_json_add_number(row, "value", bl_json_number(point, "value"));
    bl_json_add_number(
        row, "figure",
        cJSON_GetNumberValue(cJSON_GetArrayItem(bl_json_at(point, "values"), number)));
    bl_json_add_number(row, "target", bl_json_number(target, "limit"));
    bl_json_add_flag(row, "marked", strcmp(series, "tried") != 0);
}

static void add_curve(bl_page *page, const cJSON *capacity, const cJSON *target, int number)
{
    bl_unit unit = bl_capacity_unit(target);
    double answer = bl_json_number(page->result, "answer"), reach = chart_reach(capacity, answer);
    cJSON *rows = bl_page_own_array(page);
    const cJSON *chosen = NULL;
    for (const cJSON *point = bl_json_at(capacity, "points")->child; point; point = point->next) {
        if (fabs(bl_json_number(point, "value") - answer) > reach)
            continue;
        add_curve_row(rows, "tried", point, target, number);
        if (bl_json_number(point, "value") == answer)
            chosen = point;
        else
            add_curve_row(rows,
                          cJSON_IsTrue(bl_json_at(point, "met")) ? "meets every target" : "fails",
                          point, target, number);
    }
    /* The answer comes last, so that it is drawn on top. */
    if (chosen)
        add_curve_row(rows, "the answer", chosen, target, number);
    bl_chart chart = {
        .name = bl_page_own_text(page, bl_labelf("capacity-%d", number + 1).text),
        .title =
            bl_page_own_text(page, bl_titlef("Target: %s", bl_json_text(target, "words")).text),
        .caption =
            "Each point is a whole replay. Those far from the answer may be only in the table.",
        .mark = BL_MARK_LINES,
        .series = "series",
        .point = "marked",
        .target = "target",
        .is_wide = true,
        .x = {"value", bl_page_own_text(page, bl_capacity_title(capacity).text), BL_UNIT_AMOUNT,
              .floats = true},
        .y = {"figure", bl_json_text(target, "title"), unit,
              .logarithmic = unit == BL_UNIT_SECONDS},
    };
    bl_page_add_chart(page, &chart, rows);
}

void bl_capacity_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *capacity = bl_json_at(page->result, "capacity"), *target;
    bl_page_set_heading(page, "Capacity");
    /* The result's machine is that of the answer, and could be taken for today's. */
    page->subtitle = bl_titlef(
        "%s", bl_human_tally(bl_json_number(page->result, "experiment.jobs"), "job").text);
    bl_capacity_renderer.outline(&page->outline);
    for (const char *const *series = BL_CHOICES("the answer", "fails", "meets every target");
         *series; series++)
        bl_page_add_series(page, *series);
    int number = 0;
    cJSON_ArrayForEach (target, bl_json_at(capacity, "targets")) {
        add_curve(page, capacity, target, number++);
    }
}
