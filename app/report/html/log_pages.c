/* The pages of `inspect` and `validate`, which both show what a log recorded. */
#include <math.h>

#include "app/report/html/pages.h"
#include "app/report/validation.h"

/* Of all jobs. */
static const double NOTABLE = 0.01;

static void describe_requests(bl_outline *outline)
{
    double unrequested = bl_fraction_unrequested(outline->result);
    if (unrequested >= 1) {
        bl_say_more(outline, " The log does not say how much time jobs requested.");
        return;
    }
    bl_say_more(outline, " The average job used %s of the time that it requested",
                bl_human_percent(bl_json_number(outline->result, "estimates.accuracy")).text);
    if (unrequested >= NOTABLE)
        bl_say_more(outline, ", if the %s that requested none are taken to use all",
                    bl_human_percent(unrequested).text);
    bl_say_more(outline, ".");
}

static void describe_log(bl_page *page)
{
    const cJSON *result = page->result;
    double jobs = bl_json_number(result, "log.jobs"),
           load = bl_json_number(result, "log.offered_load"),
           wait = bl_json_number(result, "recorded.wait.mean");
    if (jobs == 0) {
        bl_say(&page->outline, BL_ANSWER, "The log has no job that can be replayed.");
        return;
    }
    bl_say(&page->outline, BL_ANSWER, "The log holds %s over %s, using %s CPU-hours",
           bl_human_tally(jobs, "job").text,
           bl_human_duration(bl_json_number(result, "log.span")).text,
           bl_metric_label(result, BL_METRIC_CPU_HOURS).text);
    if (!isnan(load))
        bl_say_more(&page->outline, ": %s of what its %s can give", bl_human_percent(load).text,
                    bl_human_tally(bl_json_number(result, "log.machine_cores"), "processor").text);
    bl_say_more(&page->outline, ".");
    if (!isnan(wait))
        bl_say_more(&page->outline, " On average a job waited %s.", bl_human_duration(wait).text);
    describe_requests(&page->outline);
}

void bl_inspection_page(bl_page *page, const cJSON *plots)
{
    static const bl_chart sizes = {
        .name = "sizes",
        .title = "Jobs and work by size",
        .caption = "Sizes are cores.",
        .mark = BL_MARK_BARS,
        .series = "series",
        .x = {"share", "share", .unit = BL_UNIT_FRACTION},
        .y = {"size", .unit = BL_UNIT_CATEGORY},
    };
    bl_page_set_heading(page, "What a log holds");
    bl_page_add_series(page, "recorded");
    describe_log(page);
    bl_inspection_renderer.outline(&page->outline);
    bl_page_add_chart(page, &sizes, bl_json_at(plots, "sizes"));
    bl_page_add_estimates(page, plots);
    bl_page_add_waits(page, plots);
    bl_page_add_heat_maps(page, plots);
    bl_page_add_timeline(page, plots);
}

static void add_side_by_side(bl_page *page, const cJSON *groups, const char *policy)
{
    enum {
        GROUPS_DRAWN = 10
    };

    const char *by = groups->string;
    cJSON *rows = bl_page_own_array(page);
    for (const cJSON *group = groups->child; group; group = group->next) {
        if (!bl_is_among_worst(groups, group, BL_VALIDATED_WAITS, GROUPS_DRAWN))
            continue;
        for (int side = 0; side < 2; side++) {
            cJSON *row = bl_json_add_object(rows, NULL);
            bl_json_add_text(row, by, bl_json_text(group, "name"));
            bl_json_add_text(row, "policy", side ? policy : "recorded");
            bl_json_add_number(row, "wait",
                               bl_json_number(group, side ? "simulated.mean" : "recorded.mean"));
        }
    }
    bl_chart chart = {.mark = BL_MARK_BARS,
                      .series = "policy",
                      .x = {"wait", "mean wait", .unit = BL_UNIT_SECONDS},
                      .y = {by, .unit = BL_UNIT_CATEGORY}};
    chart.name = bl_page_own_text(page, bl_labelf("recorded-by-%s", by).text);
    chart.title = bl_page_own_text(page, bl_labelf("Recorded against simulated, by %s", by).text);
    chart.caption = bl_page_worst_caption(page, groups, GROUPS_DRAWN);
    bl_page_add_chart(page, &chart, rows);
}

void bl_validation_page(bl_page *page, const cJSON *plots)
{
    const cJSON *validation = bl_json_at(page->result, "validation"), *item;
    const char *policy = bl_json_text(validation, "policy");
    bl_page_set_heading(page, "How close the replay is");
    bl_page_add_series(page, "recorded");
    bl_page_add_series(page, policy);
    bl_validation_renderer.outline(&page->outline);
    bl_page_add_heat_maps(page, plots);
    bl_page_add_waits(page, plots);
    cJSON_ArrayForEach (item, bl_json_at(validation, "by")) {
        if (cJSON_GetArraySize(item) > 1)
            add_side_by_side(page, item, policy);
    }
    bl_page_add_timeline(page, plots);
}
