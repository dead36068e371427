#include "app/report/charges.h"

#include <string.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/workflow.h"
#include "models/charging/charging.h"

enum {
    ROWS_IN_OVERVIEW = 10
};

static void print_sentences(FILE *out, const char *label, const cJSON *sentences)
{
    const cJSON *sentence;
    cJSON_ArrayForEach (sentence, sentences) {
        bl_print_fact(out, label, "%s", sentence->valuestring);
        label = "";
    }
}

static void print_total(FILE *out, const cJSON *result)
{
    bl_print_fact(out, "Charge", "%s %s (%s)",
                  bl_charge_label(bl_json_number(result, "charge.total")).text,
                  bl_json_text(result, "charge.unit"), bl_json_text(result, "charging"));
}

static void print_quote(FILE *out, const cJSON *result)
{
    const char *set_by = bl_json_text(result, "charge.set_by");
    print_total(out, result);
    print_sentences(out, "Arithmetic", bl_json_at(result, "charge.steps"));
    bl_print_fact(out, "Set by", "%s", strcmp(set_by, "sum") ? set_by : "several terms together");
    print_sentences(out, "For less", bl_json_at(result, "charge.cheaper"));
}

static bool print_quote_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv_row(out, result, error);
}

/* Prints the rows from `first` that share its grouping, and returns the row after them. */
static const cJSON *print_grouping(FILE *out, const cJSON *result, const cJSON *first, size_t most)
{
    const char *by = bl_json_text(first, "by");
    const bl_column columns[] = {
        {by, .path = "name"},
        {"jobs", "jobs", .show = bl_human_count},
        {"unpriced", "unpriced", bl_human_count, .optional = true},
        {"CPU-hours", "cpu_hours", .show = bl_human_amount},
        {bl_json_text(result, "charge.unit"), "total", .show = bl_charge_label},
        {"share", "share", .show = bl_human_percent},
        {0},
    };
    size_t count = 0, shown = 0;
    const cJSON *row = first;
    cJSON *rows = cJSON_CreateArray();
    for (; row && strcmp(bl_json_text(row, "by"), by) == 0; row = row->next, count++)
        if (count < most && cJSON_AddItemReferenceToArray(rows, (cJSON *)row))
            shown++;
    if (count > 1 || most == SIZE_MAX || strcmp(bl_json_text(first, "name"), "(unknown)") != 0) {
        fputc('\n', out);
        bl_print_table(out, columns, rows);
    }
    if (shown < count)
        bl_print_paragraph(out, "and %s more; --by %s shows all",
                           bl_human_count((double)(count - shown)).text, by);
    cJSON_Delete(rows);
    return row;
}

static void print_unpriced(FILE *out, const cJSON *result)
{
    static const struct {
        const char *path, *noun, *reason;
    } kinds[] = {
        {"charge.unpriced", "job", "with no price in this model"},
        {"charge.parts.cached.unpriced", "cached task", "with no price in this model"},
        {"charge.incomplete_records", "record", "with no readable time or size"},
    };

    const char *label = "Not priced";
    for (size_t i = 0; i < BL_COUNT(kinds); i++) {
        double count = bl_json_number(result, kinds[i].path);
        if (count > 0) {
            bl_print_fact(out, label, "%s %s", bl_human_tally(count, kinds[i].noun).text,
                          kinds[i].reason);
            label = "";
        }
    }
}

static void print_statement(FILE *out, const cJSON *result)
{
    bl_print_paragraph(out, "%s", bl_input_title(result).text);
    fputc('\n', out);
    print_total(out, result);
    double jobs = bl_json_number(result, "charge.jobs");
    const cJSON *part, *cached = bl_json_at(result, "charge.parts.cached");
    cJSON_ArrayForEach (part, bl_json_at(result, "charge.parts")) {
        double count = bl_json_number(part, "jobs");
        if (count > 0 && count < jobs && part != cached)
            bl_print_fact(out, "", "%s for %s %s",
                          bl_charge_label(bl_json_number(part, "total")).text,
                          bl_human_tally(count, "job").text, bl_json_text(part, "meaning"));
    }
    bl_print_fact(out, "Jobs", "%s", bl_human_count(jobs).text);
    if (bl_json_number(cached, "jobs") > 0)
        bl_print_fact(out, "Not included", "%s for %s %s",
                      bl_charge_label(bl_json_number(cached, "total")).text,
                      bl_human_tally(bl_json_number(cached, "jobs"), "task").text,
                      bl_json_text(cached, "meaning"));
    print_unpriced(out, result);
    cJSON *workflow = cJSON_CreateArray();
    bl_add_workflow_rows(workflow, result);
    if (cJSON_GetArraySize(workflow) > 0) {
        fputc('\n', out);
        bl_print_table(out, bl_workflow_columns, workflow);
    }
    cJSON_Delete(workflow);
    bool one_grouping = bl_json_at(result, "scenario.by") &&
                        strcmp(bl_json_text(result, "scenario.by"), "none") != 0;
    for (const cJSON *row = cJSON_GetArrayItem(bl_json_at(result, "groups"), 0); row;) {
        bool whole = one_grouping || strcmp(bl_json_text(row, "by"), "process") == 0;
        row = print_grouping(out, result, row, whole ? SIZE_MAX : ROWS_IN_OVERVIEW);
    }
}

static bool print_statement_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "groups"), error);
}

const bl_renderer bl_quote_renderer = {.table = print_quote, .csv = print_quote_csv};
const bl_renderer bl_statement_renderer = {.table = print_statement, .csv = print_statement_csv};
