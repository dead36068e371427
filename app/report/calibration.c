#include "app/report/calibration.h"

#include <math.h>
#include <string.h>

#include "app/report/csv.h"
#include "app/report/heading.h"

static bl_label show_ratio(double ratio)
{
    return isnan(ratio) ? bl_labelf("-") : bl_labelf(ratio < 0.1 ? "%.3f" : "%.2f", ratio);
}

const bl_column bl_score_columns[] = {
    {"", "name", NULL, false},
    {"jobs", "jobs", bl_human_count, false},
    {"mean wait", "recorded.mean", bl_human_duration, false},
    {"model", "simulated.mean", bl_human_duration, false},
    {"ratio", "mean_ratio", show_ratio, false},
    {"p95 ratio", "p95_ratio", show_ratio, false},
    {"moving error", "moving_error", bl_human_percent, false},
    {0},
};

void bl_list_scores(cJSON *rows, const cJSON *result)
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

bl_division bl_describe_blocks(const cJSON *result)
{
    double block = bl_json_number(result, "calibration.block");
    bl_division division = {"The whole log was fitted, so nothing is held out."};
    if (block > 0)
        snprintf(division.text, sizeof division.text,
                 "Of every three blocks of %s, one was used to find rules, one to check them, and "
                 "one was held out.",
                 bl_human_duration(block).text);
    return division;
}

static void print_rules(FILE *out, const char *title, const cJSON *rules)
{
    enum {
        INDENT = 6
    };

    const cJSON *rule;
    if (cJSON_GetArraySize(rules) > 0)
        bl_print_paragraph(out, "%s", title);
    cJSON_ArrayForEach (rule, rules) {
        double gain = bl_json_number(rule, "gain");
        fprintf(out, "%4s  ", isnan(gain) ? "" : bl_labelf("%.0f%%", round(100 * gain) + 0.0).text);
        bl_print_wrapped(out, bl_json_text(rule, "setting"), INDENT, INDENT + 2);
        fprintf(out, "%*s", INDENT, "");
        bl_print_wrapped(out, bl_json_text(rule, "evidence"), INDENT, INDENT);
    }
    if (cJSON_GetArraySize(rules) > 0)
        fputc('\n', out);
}

static void print_sentences(FILE *out, const char *title, const cJSON *sentences)
{
    const cJSON *sentence;
    if (cJSON_GetArraySize(sentences) > 0)
        fprintf(out, "\n%s\n", title);
    cJSON_ArrayForEach (sentence, sentences) {
        fputs("- ", out);
        bl_print_wrapped(out, sentence->valuestring, 2, 2);
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *calibration = bl_json_at(result, "calibration");
    bl_print_heading(out, result);
    if (cJSON_GetArraySize(bl_json_at(calibration, "rules")) == 0)
        fputs("No rule improves on the plain replay.\n\n", out);
    print_rules(out, "The rules, each with the share of the misfit that it removes:",
                bl_json_at(calibration, "rules"));
    print_rules(out, "Seen in the log, but dropped as they did not help:",
                bl_json_at(calibration, "dropped"));
    cJSON *rows = cJSON_CreateArray();
    bl_list_scores(rows, result);
    bl_print_table(out, bl_score_columns, rows);
    cJSON_Delete(rows);
    fputc('\n', out);
    bl_print_paragraph(out, "%s %s", bl_describe_blocks(result).text, BL_SCORES_LEGEND);
    print_sentences(out, "Where the log contradicts what was given:",
                    bl_json_at(calibration, "contradictions"));
    print_sentences(out, "What remains unexplained:", bl_json_at(calibration, "unexplained"));
    print_sentences(out, "What answers about other hardware will assume:",
                    bl_json_at(calibration, "assumptions"));
    print_sentences(out, "What would help:", bl_json_at(calibration, "would_help"));
    fputc('\n', out);
    bl_print_paragraph(out, "%s", bl_json_text(calibration, "verdict"));
    const char *file = bl_json_text(calibration, "scenario_file");
    if (*file)
        bl_print_paragraph(out, "The scenario is in %s; give it to any command as --scenario.",
                           file);
    else
        bl_print_paragraph(out, "Nothing was written; -o DIR keeps the scenario.");
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = cJSON_CreateArray();
    bl_list_scores(rows, result);
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_calibration_renderer = {print_table, print_csv};
