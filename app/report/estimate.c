#include "app/report/estimate.h"

#include <math.h>

enum {
    DECIMALS_MAX = 4
};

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

/* With the decimals that it takes to tell a small figure from none. */
static bl_label show_few_points(double fraction)
{
    int decimals = 1;
    while (decimals < DECIMALS_MAX && fraction > 0 && 100 * fraction < 0.5 * pow(10, -decimals))
        decimals++;
    return bl_labelf("%.*f", decimals, 100 * fraction);
}

/* Two percentages are never more than 100 points apart. */
static bl_estimate_words word_change(bl_formatter *show, double mean, const cJSON *estimate,
                                     const char *sign)
{
    if (isnan(mean))
        return (bl_estimate_words){.value = {"-"}};
    bool is_points = show == bl_human_percent;
    double margin = bl_json_number(estimate, "margin");
    /* A lead that is beyond noise must not read as 0.0. */
    if (is_points)
        show = fabs(mean) > margin ? show_few_points : show_points;
    bool is_cut = is_points && fabs(mean) <= 1 && fabs(mean) + margin > 1;
    return (bl_estimate_words){bl_labelf("%s%s", sign, show(fabs(mean)).text),
                               is_cut ? bl_labelf("(%+.1f to %+.1f)", 100 * fmax(mean - margin, -1),
                                                  100 * fmin(mean + margin, 1))
                                      : plus_or_minus(show, estimate),
                               is_points};
}

bl_estimate_words bl_word_difference(bl_formatter *show, const cJSON *estimate)
{
    double mean = bl_json_number(estimate, "mean");
    return word_change(show, mean, estimate, mean < 0 ? "-" : "+");
}

bl_estimate_words bl_word_gap(bl_formatter *show, const cJSON *estimate)
{
    return word_change(show, fabs(bl_json_number(estimate, "mean")), estimate, "");
}

bl_title bl_estimate_line(bl_estimate_words words, const char *points)
{
    return bl_titlef("%s%s%s%s%s", words.value.text, *words.spread.text ? " " : "",
                     words.spread.text, words.is_points ? " " : "", words.is_points ? points : "");
}
