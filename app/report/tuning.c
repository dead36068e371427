#include "app/report/tuning.h"

#include <string.h>

#include "app/report/csv.h"

enum {
    BUDGETS_SHOWN = 8,
    LOSERS_SHOWN = 3
};

bl_method bl_describe_method(const cJSON *tuning)
{
    bl_method method;
    double runs = bl_json_number(tuning, "runs"), whole = bl_json_number(tuning, "whole_runs"),
           blocks = bl_json_number(tuning, "blocks");
    char *end = method.text + sizeof method.text, *at = method.text;
    if (strcmp(bl_json_text(tuning, "method"), "exhaustive") == 0)
        at += snprintf(at, (size_t)(end - at), "Every combination%s was tried: %s.",
                       runs < bl_json_number(tuning, "space") ? " within the budget" : "",
                       bl_human_count(runs).text);
    else
        at += snprintf(at, (size_t)(end - at),
                       "An evolution strategy tried %s%s%s%s, and random search as many.",
                       bl_human_tally(runs, "combination").text,
                       whole < runs ? " on a slice of the log and the best " : "",
                       whole < runs ? bl_human_count(whole).text : "",
                       whole < runs ? " on all of it" : "");
    if (cJSON_IsTrue(bl_json_at(tuning, "was_found_at_random")))
        at += snprintf(at, (size_t)(end - at), " Random search found the best.");
    if (cJSON_IsTrue(bl_json_at(tuning, "is_held_out")))
        snprintf(at, (size_t)(end - at),
                 " Of %.0f blocks of %s, half chose the winner and half were held out. Targets are "
                 "judged on all of them.",
                 blocks, bl_human_duration(bl_json_number(tuning, "block")).text);
    return method;
}

static void print_part(FILE *out, bl_tuning_table table)
{
    if (cJSON_GetArraySize(table.rows) > 0) {
        fprintf(out, "\n%s%s", table.title ? table.title : "", table.title ? ":\n" : "");
        bl_print_table(out, table.columns.items, table.rows);
        if (table.legend)
            bl_print_paragraph(out, "%s", table.legend);
    }
    cJSON_Delete(table.rows);
}

/* Lines are not wrapped, since they are to be copied. */
static void print_edits(FILE *out, const cJSON *edits)
{
    const cJSON *item;
    if (cJSON_GetArraySize(bl_json_at(edits, "lines")) > 0)
        fprintf(out, "\nIn %s, in the place of any lines of these names:\n",
                bl_json_text(edits, "file"));
    cJSON_ArrayForEach (item, bl_json_at(edits, "lines"))
        bl_print_verbatim(out, item->valuestring);
    if (cJSON_GetArraySize(bl_json_at(edits, "commands")) > 0)
        fputs("\nCommands to run:\n", out);
    cJSON_ArrayForEach (item, bl_json_at(edits, "commands"))
        bl_print_verbatim(out, item->valuestring);
    if (cJSON_GetArraySize(bl_json_at(edits, "remarks")) > 0)
        fputc('\n', out);
    cJSON_ArrayForEach (item, bl_json_at(edits, "remarks"))
        bl_print_paragraph(out, "%s", item->valuestring);
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *tuning = bl_json_at(result, "tuning");
    bl_print_heading(out, result);
    bl_print_paragraph(out, "%s %s", bl_json_text(tuning, "verdict"),
                       bl_json_text(tuning, "cautions"));
    print_part(out, bl_tabulate_contenders(result, SIZE_MAX));
    print_part(out, bl_tabulate_axes(result, SIZE_MAX));
    print_part(out, bl_tabulate_budgets(result, BUDGETS_SHOWN));
    print_part(out, bl_tabulate_losers(result, LOSERS_SHOWN));
    print_edits(out, bl_json_at(tuning, "edits"));
    fputc('\n', out);
    bl_print_paragraph(out, "%s", bl_describe_method(tuning).text);
    bl_print_fidelity(out, result);
    bl_print_cleaning(out, result);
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

const bl_renderer bl_tuning_renderer = {print_table, print_csv};
