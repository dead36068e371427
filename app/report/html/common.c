/* What several pages share. */
#include <string.h>

#include "app/report/caveats.h"
#include "app/report/html/glossary.h"
#include "app/report/html/pages.h"

bl_page bl_make_page(bl_page_maker *make, const cJSON *result, const cJSON *plots)
{
    bl_page page = {result, .outline = {result, .is_page = true}};
    make(&page, plots);
    bl_say_caveats_and_notes(&page.outline);
    bl_page_add_glossary(&page);
    return page;
}

void bl_page_set_heading(bl_page *page, const char *kind)
{
    const cJSON *result = page->result;
    /* A generator's parameters would swamp the heading, and are in the scenario. */
    const char *generator = bl_json_text(result, "scenario.generator");
    page->title = strchr(generator, ':') ? bl_titlef("%s: %.*s (synthetic)", kind,
                                                     (int)strcspn(generator, ":"), generator)
                                         : bl_titlef("%s: %s", kind, bl_input_title(result).text);
    if (bl_json_at(result, "experiment"))
        page->subtitle = bl_titlef(
            "%s on %s%s", bl_human_tally(bl_json_number(result, "experiment.jobs"), "job").text,
            bl_human_tally(bl_json_number(result, "experiment.cores"), "processor").text,
            bl_load_title(result, ", at an offered load of ").text);
}

void bl_page_add_facets(bl_page *page, const bl_chart *chart, const cJSON *rows, const char *column)
{
    const cJSON *row = rows ? rows->child : NULL;
    for (int number = 1; row; number++) {
        const char *value = bl_json_text(row, column);
        cJSON *own = bl_page_own_array(page);
        for (; row && strcmp(bl_json_text(row, column), value) == 0; row = row->next)
            bl_json_add(own, NULL, cJSON_Duplicate(row, true));
        bl_chart facet = *chart;
        facet.name = bl_page_own_text(page, bl_labelf("%s-%d", chart->name, number).text);
        facet.title = bl_page_own_text(page, bl_titlef("%s%s", chart->title, value).text);
        facet.peers = rows;
        bl_page_add_chart(page, &facet, own);
    }
}

const char *bl_page_worst_caption(bl_page *page, const cJSON *groups, int drawn)
{
    int count = cJSON_GetArraySize(groups);
    return count > drawn
               ? bl_page_own_text(
                     page,
                     bl_titlef("The %d of %d that make most of the difference.", drawn, count).text)
               : NULL;
}

void bl_page_add_waits(bl_page *page, const cJSON *plots)
{
    static const bl_chart chart = {
        .name = "waits",
        .title = "How long jobs waited",
        .caption = "The higher the line, the more jobs had started by then.",
        .mark = BL_MARK_LINES,
        .series = "policy",
        .x = {"wait", "wait", BL_UNIT_SECONDS, .logarithmic = true},
        .y = {"share", "jobs started", BL_UNIT_FRACTION, .floats = true},
    };
    bl_page_add_chart(page, &chart, bl_json_at(plots, "waits"));
}

void bl_page_add_timeline(bl_page *page, const cJSON *plots)
{
    const cJSON *rows = bl_json_at(plots, "timeline");
    bl_chart chart = {
        .name = "utilization",
        .title = "Use of the machine over time",
        .caption = "Each point is a mean over a step of time, so short peaks are higher.",
        .mark = BL_MARK_LINES,
        .series = "policy",
        .is_wide = true,
        .x = bl_moment_channel("time", plots),
        .y = {"utilization", "cores in use", BL_UNIT_FRACTION, .floats = false},
    };
    bl_chart others = chart;
    others.name = "resource";
    others.title = "Use over time: ";
    others.y.title = "in use";
    double omitted = bl_json_number(plots, "resources_omitted");
    if (omitted > 0)
        others.caption = bl_page_own_text(
            page, bl_titlef("%s These charts leave out %s in use; --format json has all.",
                            chart.caption, bl_human_tally(omitted, "more resource").text)
                      .text);
    if (!bl_chart_has_data(&chart, rows))
        chart.y = (bl_channel){"cores", "cores in use", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, rows);
    bl_page_add_facets(page, &others, bl_json_at(plots, "resources"), "resource");
    chart.name = "queue";
    chart.title = "Length of the queue over time";
    chart.y = (bl_channel){"queue", "jobs waiting", .unit = BL_UNIT_AMOUNT};
    bl_page_add_chart(page, &chart, rows);
}

void bl_page_add_heat_maps(bl_page *page, const cJSON *plots)
{
    static const bl_chart chart = {
        .name = "wait-by-size-and-runtime",
        .title = "Who waits: ",
        .caption = "Mean wait by size and run time. An empty cell has no jobs.",
        .mark = BL_MARK_CELLS,
        .x = {"runtime", "run time", .unit = BL_UNIT_CATEGORY},
        .y = {"size", "cores", .unit = BL_UNIT_CATEGORY},
        .fill = {"wait", "mean wait", BL_UNIT_SECONDS, .logarithmic = true},
    };
    bl_page_add_facets(page, &chart, bl_json_at(plots, "heat"), "policy");
}

void bl_page_add_estimates(bl_page *page, const cJSON *plots)
{
    static const bl_chart chart = {
        .name = "estimates",
        .title = "Requested against real run time",
        .caption = "Jobs below the diagonal asked for more time than they used.",
        .mark = BL_MARK_CELLS,
        .x = {"requested", "requested time", .unit = BL_UNIT_CATEGORY},
        .y = {"runtime", "run time", .unit = BL_UNIT_CATEGORY},
        .fill = {"jobs", "jobs", BL_UNIT_AMOUNT, .logarithmic = true},
    };
    bl_page_add_chart(page, &chart, bl_json_at(plots, "estimates"));
}
