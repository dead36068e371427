/* The page of `calibrate`: recorded, plain and calibrated waits side by side, and the rules. */
#include "app/measure/calendar.h"
#include "app/report/calibration.h"
#include "app/report/html/pages.h"
#include "app/report/validation.h"

enum {
    GROUPS_DRAWN = 12
};

static const char *const sides[] = {"recorded", "plain", "calibrated"};

static cJSON *add_wait(cJSON *rows, const cJSON *means, size_t side)
{
    cJSON *row = bl_json_add_object(rows, NULL);
    bl_json_add_text(row, "waits", sides[side]);
    bl_json_add_number(row, "wait", bl_json_number(means, sides[side]));
    return row;
}

static void add_course(bl_page *page, const cJSON *series)
{
    const bl_chart chart = {
        .name = "calibrated-over-time",
        .title = "Mean wait over time",
        .caption = "Each point has the jobs that arrived in one step of time. Its tip says whether "
                   "that time served to fit the rules, to check them, or was held out.",
        .mark = BL_MARK_LINES,
        .series = "waits",
        .x = bl_moment_channel("time", bl_json_at(page->result, "calibration")),
        .y = {"wait", "mean wait", .unit = BL_UNIT_SECONDS},
        .detail = "part",
        .is_wide = true,
    };
    cJSON *rows = bl_page_own_array(page);
    const cJSON *step;
    for (size_t side = 0; side < BL_COUNT(sides); side++)
        cJSON_ArrayForEach (step, series) {
            cJSON *row = add_wait(rows, step, side);
            double time = (bl_json_number(step, "from") + bl_json_number(step, "until")) / 2;
            bl_json_add_number(row, "time", time);
            if (chart.x.calendar)
                bl_json_add_text(row, "date", bl_calendar_label(chart.x.calendar, time).text);
            bl_json_add_text(row, "part", bl_json_text(step, "part"));
        }
    bl_page_add_chart(page, &chart, rows);
}

static void add_groups(bl_page *page, const cJSON *groups)
{
    if (cJSON_GetArraySize(groups) < 2)
        return;
    const char *by = groups->string;
    cJSON *rows = bl_page_own_array(page);
    const cJSON *group;
    cJSON_ArrayForEach (group, groups)
        for (size_t side = 0; side < BL_COUNT(sides) &&
                              bl_is_among_worst(groups, group, BL_CALIBRATED_WAITS, GROUPS_DRAWN);
             side++)
            bl_json_add_text(add_wait(rows, group, side), by, bl_json_text(group, "name"));
    bl_chart chart = {.name = bl_page_own_text(page, bl_labelf("calibrated-by-%s", by).text),
                      .title = bl_page_own_text(page, bl_labelf("Mean wait by %s", by).text),
                      .mark = BL_MARK_BARS,
                      .series = "waits",
                      .x = {"wait", "mean wait", .unit = BL_UNIT_SECONDS},
                      .y = {by, .unit = BL_UNIT_CATEGORY}};
    chart.caption = bl_page_worst_caption(page, groups, GROUPS_DRAWN);
    bl_page_add_chart(page, &chart, rows);
}

void bl_calibration_page(bl_page *page, const cJSON *plots)
{
    (void)plots;
    const cJSON *calibration = bl_json_at(page->result, "calibration");
    bl_page_set_heading(page, "The site's rules");
    for (size_t side = 0; side < BL_COUNT(sides); side++)
        bl_page_add_series(page, sides[side]);
    bl_calibration_renderer.outline(&page->outline);
    add_course(page, bl_json_at(calibration, "series"));
    add_groups(page, bl_json_at(calibration, "by.size"));
    add_groups(page, bl_json_at(calibration, "by.queue"));
}
