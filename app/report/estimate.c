#include "app/report/estimate.h"

#include <math.h>

static bl_label plus_or_minus(bl_formatter *show, const cJSON *estimate)
{
    double margin = bl_json_number(estimate, "margin");
    return isnan(margin) ? (bl_label){""} : bl_labelf("± %s", show(margin).text);
}

bl_metric_range bl_shown_interval(const cJSON *estimate)
{
    return (bl_metric_range){
        fmax(bl_json_number(estimate, "low"), bl_json_number(estimate, "cut_low")),
        fmin(bl_json_number(estimate, "high"), bl_json_number(estimate, "cut_high"))};
}

bl_estimate_words bl_word_level(bl_formatter *show, const cJSON *estimate)
{
    bl_metric_range ends = bl_shown_interval(estimate);
    bool is_cut = bl_json_at(estimate, "cut_low") || bl_json_at(estimate, "cut_high");
    /* "50% ± 2%" could mean 2% of 50%, so a percentage always has its ends. */
    bool has_ends = is_cut || (show == bl_human_percent && !isnan(ends.least));
    return (bl_estimate_words){
        show(bl_json_number(estimate, "mean")),
        has_ends ? bl_labelf("(%s to %s)", show(ends.least).text, show(ends.most).text)
                 : plus_or_minus(show, estimate),
        .is_points = false};
}

static bl_label show_points(double fraction)
{
    return bl_labelf("%.1f", 100 * fraction);
}

bl_estimate_words bl_word_difference(bl_formatter *show, const cJSON *estimate)
{
    double mean = bl_json_number(estimate, "mean");
    if (isnan(mean))
        return (bl_estimate_words){.value = {"-"}};
    bool is_points = show == bl_human_percent;
    show = is_points ? show_points : show;
    return (bl_estimate_words){bl_labelf("%c%s", mean < 0 ? '-' : '+', show(fabs(mean)).text),
                               plus_or_minus(show, estimate), is_points};
}

bl_title bl_estimate_line(bl_estimate_words words, const char *points)
{
    return bl_titlef("%s%s%s%s%s", words.value.text, *words.spread.text ? " " : "",
                     words.spread.text, words.is_points ? " " : "", words.is_points ? points : "");
}
