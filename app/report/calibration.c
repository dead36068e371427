#include "app/report/calibration.h"

#include <math.h>
#include <string.h>

#include "app/report/caveats.h"
#include "app/report/csv.h"
#include "app/report/heading.h"

static bl_label show_ratio(double ratio)
{
    return isnan(ratio) ? bl_labelf("-") : bl_labelf(ratio < 0.1 ? "%.3f" : "%.2f", ratio);
}

static bl_label show_gain(double gain)
{
    return isnan(gain) ? (bl_label){""} : bl_labelf("%.0f%%", round(100 * gain) + 0.0);
}

static const bl_column score_columns[] = {
    {"", "name", NULL, .full_title = "replay"},
    {"jobs", "jobs", bl_human_count, .meaning = "Those that the row's figures are of"},
    {"mean wait", "recorded.mean", bl_human_duration, .full_title = "recorded mean",
     .meaning = "The mean wait that the log shows"},
    {"model", "simulated.mean", bl_human_duration, .full_title = "simulated mean",
     .meaning = "The mean wait in the replay"},
    {"ratio", "mean_ratio", show_ratio,
     .meaning = "The simulated mean over the recorded one. Nearer to 1 is better"},
    {"p95 ratio", "p95_ratio", show_ratio,
     .meaning = "The simulated p95 wait over the recorded one. Nearer to 1 is better"},
    {"moving error", "moving_error", bl_human_percent,
     .meaning = "How far the mean wait of a fortnight is off, on average. Lower is better"},
    {0},
};

/* Adds to `rows` each of the result's scores, with a "name". */
static void list_scores(cJSON *rows, const cJSON *result)
{
    static const char *const scores[][2] = {
        {"before", "whole log, before"},
        {"whole", "whole log, calibrated"},
        {"fitted", "fitted blocks"},
        {"held_out_before", "held out, before"},
        {"held_out", "held out, calibrated"},
        {"held_out_without_history", "held out, no outages or sizes"},
    };
    const cJSON *calibration = bl_json_at(result, "calibration");
    size_t count = bl_json_number(calibration, "block") > 0 ? BL_COUNT(scores) : 2;
    for (size_t i = 0; i < count; i++) {
        cJSON *row =
            bl_json_add(rows, NULL, cJSON_Duplicate(bl_json_at(calibration, scores[i][0]), true));
        bl_json_add_text(row, "name", scores[i][1]);
    }
}

static void add_scores(bl_outline *outline)
{
    cJSON *rows = bl_outline_own_array(outline);
    list_scores(rows, outline->result);
    bl_outline_table(outline, (bl_table){NULL, score_columns, rows, NULL});
    double block = bl_json_number(outline->result, "calibration.block");
    if (block > 0)
        bl_say(outline, BL_REMARK,
               "Of every three blocks of %s, one was used to find rules, one to check them, and "
               "one was held out. Outages and sizes are read from the whole period, held-out time "
               "included.",
               bl_human_duration(block).text);
    else
        bl_say(outline, BL_REMARK, "The whole log was fitted, so nothing is held out.");
    bl_say(outline, BL_KEY,
           "Ratios are the model's wait over the recorded one, so 1.00 is right. The moving error "
           "is that of the two-week moving mean.");
}

/* Their evidence is too long for a column of the terminal. */
static void add_rules(bl_outline *outline, const char *heading, const cJSON *rules)
{
    static const bl_column columns[] = {
        {"rule", .path = "setting"},
        {"evidence", .path = "evidence"},
        {"gain", "gain", show_gain, .optional = true,
         .meaning = "The share of the misfit that the rule removes. Higher is better"},
        {0},
    };
    if (cJSON_GetArraySize(rules) == 0)
        return;
    bl_say(outline, BL_HEADING, "%s", heading);
    if (outline->is_page) {
        bl_outline_table(outline, (bl_table){NULL, columns, rules, NULL});
        return;
    }
    for (const cJSON *rule = rules->child; rule; rule = rule->next) {
        bl_say_under(outline, BL_ITEM,
                     bl_labelf("%4s  ", show_gain(bl_json_number(rule, "gain")).text).text, "%s",
                     bl_json_text(rule, "setting"));
        bl_say_under(outline, BL_ITEM, "      ", "%s", bl_json_text(rule, "evidence"));
    }
}

static void say_grade(bl_outline *outline, const cJSON *calibration)
{
    const char *grade = bl_json_text(calibration, "grade");
    bl_say(outline, BL_ANSWER, "With %s, a replay %s.",
           cJSON_GetArraySize(bl_json_at(calibration, "rules")) > 0 ? "the rules that were found"
                                                                    : "no rules added",
           strcmp(grade, "sizing") == 0
               ? "comes close enough to this site's waits to tell how large a machine it needs"
           : strcmp(grade, "ranking") == 0
               ? "can tell which of two options would give this site shorter waits, but should "
                 "not be trusted for how long they would be"
               : "is too far from this site's waits to base a decision on");
}

static void say_verdict(bl_outline *outline, const cJSON *calibration)
{
    say_grade(outline, calibration);
    bl_say(outline, BL_FINDING, "%s", bl_json_text(calibration, "verdict"));
    bool holds_out = bl_json_number(calibration, "block") > 0;
    const cJSON *before = bl_json_at(calibration, holds_out ? "held_out_before" : "before"),
                *after = bl_json_at(calibration, holds_out ? "held_out" : "whole");
    if (cJSON_GetArraySize(bl_json_at(calibration, "rules")) == 0)
        bl_say(outline, BL_FINDING, "No rule improves on the plain replay.");
    else
        bl_say(outline, BL_FINDING,
               "In that time jobs really waited %s on average. A replay gives %s with the rules, "
               "and %s without.",
               bl_human_duration(bl_json_number(after, "recorded.mean")).text,
               bl_human_duration(bl_json_number(after, "simulated.mean")).text,
               bl_human_duration(bl_json_number(before, "simulated.mean")).text);
    if (outline->is_page)
        bl_say_under(outline, BL_CAVEAT, "One log",
                     "The rules are inferred from waits, and may not be the site's real ones. They "
                     "were %s, and may not hold for another period.",
                     holds_out ? "tested on held-out time of the same log"
                               : "not tested on any time but that which they were fitted to");
}

static void outline_calibration(bl_outline *outline)
{
    const cJSON *calibration = bl_json_at(outline->result, "calibration");
    add_scores(outline);
    add_rules(outline, "The rules, each with the share of the misfit that it removes",
              bl_json_at(calibration, "rules"));
    add_rules(outline, "Seen in the log, but dropped as they did not help",
              bl_json_at(calibration, "dropped"));
    bl_outline_list(outline, "Where the log contradicts what was given", BL_ITEM,
                    bl_json_at(calibration, "contradictions"));
    bl_outline_list(outline, "What remains unexplained", BL_ITEM,
                    bl_json_at(calibration, "unexplained"));
    bl_outline_list(outline, "What answers about other hardware will assume", BL_ITEM,
                    bl_json_at(calibration, "assumptions"));
    bl_outline_list(outline, "What would help", BL_ITEM, bl_json_at(calibration, "would_help"));
    bl_outline_gap(outline);
    say_verdict(outline, calibration);
    bl_say_cleaning(outline);
    const char *file = bl_json_text(calibration, "scenario_file");
    if (*file)
        bl_say(outline, BL_NOTE, "The scenario is in %s; give it to any command as --scenario.",
               file);
    else
        bl_say(outline, BL_NOTE, "Nothing was written; -o DIR keeps the scenario.");
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = cJSON_CreateArray();
    list_scores(rows, result);
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_calibration_renderer = {bl_print_heading, print_csv, outline_calibration};
