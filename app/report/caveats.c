#include "app/report/caveats.h"

#include <math.h>
#include <string.h>

#include "app/report/cells.h"
#include "app/report/heading.h"
#include "app/report/trust.h"

void bl_say_rejections(bl_outline *outline)
{
    const cJSON *result = outline->result, *each;
    double least = (double)NAN, most = bl_json_number(result, "calibration.turned_away");
    bool is_study = bl_json_at(result, "cells") != NULL;
    cJSON_ArrayForEach (each, bl_json_at(result, is_study ? "cells" : "runs")) {
        double count = is_study ? bl_json_number(bl_cell_estimate(each, BL_METRIC_REJECTED), "mean")
                                : bl_metric_value(each, BL_METRIC_REJECTED);
        least = fmin(least, count);
        most = fmax(most, count);
    }
    if (!(most > 0))
        return;
    double jobs = bl_json_number(result, "experiment.measured_jobs");
    bl_say_under(outline, BL_CAVEAT, BL_OF_REJECTIONS,
                 "The waits leave out the jobs that could never run: %s%s%s%s.",
                 least < most ? "up to " : "",
                 (most == round(most) ? bl_human_count : bl_human_amount)(most).text,
                 jobs >= most ? bl_labelf(" of %s", bl_human_count(jobs).text).text : "",
                 is_study ? " in an average replay" : "");
}

void bl_say_cleaning(bl_outline *outline)
{
    bl_say(outline, BL_NOTE, "%s", bl_cleaning_remark(outline->result).text);
}

static bool shows_value(const bl_outline *outline)
{
    for (size_t i = 0; i < outline->blocks.count; i++)
        for (const bl_column *column = outline->blocks.items[i].table.columns;
             column && column->title; column++) {
            const bl_metric *metric = bl_column_metric(column);
            if (metric &&
                (metric->part == BL_PART_UTILITY || metric->id == BL_METRIC_UTILITY_FAIRNESS))
                return true;
        }
    return false;
}

static void say_what_is_synthetic(bl_outline *outline)
{
    const cJSON *result = outline->result;
    if (bl_has_synthetic_jobs(result))
        bl_say_under(outline, BL_CAVEAT, "Synthetic jobs",
                     "A generator made them up, so the figures are not those of any real site, and "
                     "were checked against none.");
    if (!shows_value(outline))
        return;
    if (bl_json_at(result, "study") ? cJSON_IsTrue(bl_json_at(result, "study.has_synthetic_value"))
                                    : bl_result_has_synthetic_value(result))
        bl_say_under(outline, BL_CAVEAT, "Synthetic value",
                     "What each job is worth, and so utility and deadlines, comes from a model. No "
                     "user said it.");
    else
        bl_say_under(outline, BL_CAVEAT, "Value from a file",
                     "What each job is worth comes from the curves that were given. Any job that "
                     "they omit has a synthetic value, unless the scenario says others=zero.");
}

static bool has_said(const bl_outline *outline, const char *text)
{
    for (size_t i = 0; i < outline->blocks.count; i++)
        if (outline->blocks.items[i].text && strstr(outline->blocks.items[i].text, text))
            return true;
    return bl_trust_covers(outline, text);
}

static void say_given_caveats(bl_outline *outline)
{
    const cJSON *caveats = bl_json_at(outline->result, "scenario.caveat"), *caveat;
    bool has_begun = false;
    cJSON_ArrayForEach (caveat, caveats) {
        if (has_said(outline, caveat->valuestring))
            continue;
        if (has_begun)
            bl_say_more(outline, " %s", caveat->valuestring);
        else
            bl_say_under(outline, BL_CAVEAT, "From the scenario", "%s", caveat->valuestring);
        has_begun = true;
    }
}

void bl_say_caveats_and_notes(bl_outline *outline)
{
    const cJSON *result = outline->result, *each;
    say_what_is_synthetic(outline);
    if (!bl_outline_has(outline, BL_CAVEAT, BL_OF_REJECTIONS))
        bl_say_rejections(outline);
    cJSON_ArrayForEach (each, bl_json_at(result, "caveats"))
        bl_say_under(outline, BL_CAVEAT, bl_json_text(each, "subject"), "%s",
                     bl_json_text(each, "text"));
    say_given_caveats(outline);
    bl_say_under(outline,
                 bl_outline_has(outline, BL_CAVEAT, BL_OF_REJECTIONS) ? BL_NOTE : BL_CAVEAT,
                 BL_OF_REJECTIONS, "%s", bl_left_out_remark(result).text);
    cJSON_ArrayForEach (each, bl_json_at(result, "notes"))
        if (!has_said(outline, each->valuestring))
            bl_say(outline, BL_NOTE, "%s", each->valuestring);
}
