#include "app/report/tuning.h"

#include <string.h>

#include "app/report/caveats.h"
#include "app/report/csv.h"
#include "app/report/trust.h"

enum {
    BUDGETS_SHOWN = 8,
    LOSERS_SHOWN = 3,
    BUDGETS_ON_A_PAGE = 40,
    LOSERS_ON_A_PAGE = 10
};

static void say_method(bl_outline *outline, const cJSON *tuning)
{
    double runs = bl_json_number(tuning, "runs"), whole = bl_json_number(tuning, "whole_runs");
    if (strcmp(bl_json_text(tuning, "method"), "exhaustive") == 0)
        bl_say(outline, BL_REMARK, "Every combination%s was tried: %s.",
               runs < bl_json_number(tuning, "space") ? " within the budget" : "",
               bl_human_count(runs).text);
    else
        bl_say(outline, BL_REMARK,
               "An evolution strategy tried %s%s%s%s, and random search as many.",
               bl_human_tally(runs, "combination").text,
               whole < runs ? " on a slice of the log and the best " : "",
               whole < runs ? bl_human_count(whole).text : "", whole < runs ? " on all of it" : "");
    if (cJSON_IsTrue(bl_json_at(tuning, "was_found_at_random")))
        bl_say_more(outline, " Random search found the best.");
    if (cJSON_IsTrue(bl_json_at(tuning, "is_held_out")))
        bl_say_more(
            outline,
            " Of %.0f blocks of %s, half chose the winner and half were held out. Targets are "
            "judged on all of them.",
            bl_json_number(tuning, "blocks"),
            bl_human_duration(bl_json_number(tuning, "block")).text);
}

static void say_goal(bl_outline *outline, const cJSON *tuning)
{
    const cJSON *targets = bl_json_at(tuning, "targets");
    bl_say(outline, BL_FINDING, "The aim was the %s %s",
           strcmp(bl_json_text(tuning, "objective.better"), "lower") == 0 ? "lowest" : "highest",
           bl_json_text(tuning, "objective.title"));
    for (const cJSON *target = targets->child; target; target = target->next)
        bl_say_more(outline, "%s%s",
                    target == targets->child ? ", with "
                    : target->next           ? ", "
                                             : " and ",
                    bl_json_text(target, "words"));
    bl_say_more(outline, ".");
}

/* The terminal has these in its table of settings, right below. */
static void say_changes(bl_outline *outline, const cJSON *tuning)
{
    if (strcmp(bl_json_text(tuning, "decision"), "change") != 0)
        return;
    bl_say_changed_settings(outline);
    double least_gain = bl_json_number(bl_json_at(tuning, "contenders")->child->next, "gain_low");
    if (least_gain > 0)
        bl_say(
            outline, BL_FINDING,
            "The gain is beyond noise: it held in time that had no part in choosing the answer.");
    else if (least_gain <= 0 && strcmp(bl_json_text(tuning, "reason"), "meets targets") == 0)
        bl_say(outline, BL_FINDING,
               "No gain is beyond noise, so the case for the change rests on the targets alone.");
}

/* Whether a fixed limit is met depends on the model's figures, and not only on their order. */
static bl_grade grade_needed(const cJSON *tuning)
{
    const cJSON *target;
    cJSON_ArrayForEach (target, bl_json_at(tuning, "targets"))
        if (!cJSON_IsTrue(bl_json_at(target, "is_relative")) &&
            strcmp(bl_json_text(target, "metric"), bl_metrics[BL_METRIC_PURCHASE].path) != 0)
            return BL_FIT_FOR_SIZING;
    return BL_FIT_FOR_RANKING;
}

static void say_answer(bl_outline *outline, const cJSON *tuning)
{
    bl_warn_unless_fit(outline, grade_needed(tuning));
    bl_say(outline, BL_ANSWER, "%s", bl_json_text(tuning, "verdict"));
    if (outline->is_page) {
        say_changes(outline, tuning);
        say_goal(outline, tuning);
    }
    bl_say(outline, BL_FINDING, "%s", bl_json_text(tuning, "cautions"));
}

static void add_table(bl_outline *outline, bl_tuning_table table)
{
    const cJSON *rows = bl_json_add(bl_outline_own_array(outline), NULL, table.rows);
    if (table.title && cJSON_GetArraySize(rows) > 0)
        bl_say(outline, BL_HEADING, "%s", table.title);
    bl_outline_table(outline, (bl_table){NULL, table.columns.items, rows, table.legend});
}

static void add_edits(bl_outline *outline, const cJSON *edits)
{
    bl_outline_list(
        outline,
        bl_titlef("In %s, in the place of any lines of these names", bl_json_text(edits, "file"))
            .text,
        BL_VERBATIM, bl_json_at(edits, "lines"));
    bl_outline_list(outline, "Commands to run", BL_VERBATIM, bl_json_at(edits, "commands"));
    bl_outline_gap(outline);
    bl_say_each(outline, BL_PARAGRAPH, bl_json_at(edits, "remarks"));
}

static void outline_tuning(bl_outline *outline)
{
    const cJSON *result = outline->result, *tuning = bl_json_at(result, "tuning");
    say_answer(outline, tuning);
    add_table(outline, bl_tabulate_contenders(result));
    bl_tuning_table axes = bl_tabulate_axes(result);
    if (!outline->is_page &&
        bl_column_is_shown(&(bl_column){.path = "without", .optional = true}, axes.rows))
        axes.legend =
            "\"If put back\" is the objective on the whole log with that one setting as it is now.";
    add_table(outline, axes);
    add_table(outline,
              bl_tabulate_budgets(result, outline->is_page ? BUDGETS_ON_A_PAGE : BUDGETS_SHOWN));
    add_table(outline,
              bl_tabulate_losers(result, outline->is_page ? LOSERS_ON_A_PAGE : LOSERS_SHOWN));
    add_edits(outline, bl_json_at(tuning, "edits"));
    bl_outline_gap(outline);
    say_method(outline, tuning);
    bl_say_fidelity(outline);
    bl_say_cleaning(outline);
    if (outline->is_page)
        bl_say_under(
            outline, BL_CAVEAT, BL_OF_ONE_REPLAY,
            "Each candidate was replayed once, on the same jobs. %sThe answer may not hold "
            "for another period.",
            cJSON_IsTrue(bl_json_at(tuning, "is_held_out"))
                ? ""
                : "No time was held out to test the best. ");
    bl_explain_settings(outline);
}

/* A row for each point that was replayed whole, with a column for each target. */
static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = cJSON_CreateArray();
    const cJSON *point;
    cJSON_ArrayForEach (point, bl_json_at(result, "tuning.points")) {
        cJSON *row = bl_json_add(rows, NULL, cJSON_Duplicate(point, true));
        const cJSON *target = bl_json_at(result, "tuning.targets")->child;
        for (const cJSON *value = bl_json_at(point, "values")->child; value;
             value = value->next, target = target->next)
            bl_json_add_number(row, bl_json_text(target, "text"), cJSON_GetNumberValue(value));
    }
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_tuning_renderer = {bl_print_heading, print_csv, outline_tuning};
