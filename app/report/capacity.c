#include "app/report/capacity.h"

#include <math.h>
#include <string.h>

#include "app/report/csv.h"
#include "app/report/heading.h"

static bool varies_load(const cJSON *capacity)
{
    return strcmp(bl_json_text(capacity, "vary"), "load") == 0;
}

static bool varies_cap(const cJSON *capacity)
{
    return strcmp(bl_json_text(capacity, "vary"), "power-cap") == 0;
}

static bool is_replicated(const cJSON *capacity)
{
    return bl_json_number(capacity, "replications") > 1;
}

static bl_label show_load(double load)
{
    bool is_round = fabs(100 * load - round(100 * load)) < 1e-9;
    return is_round ? bl_labelf("%.2f", load) : bl_labelf("%.4g", load);
}

static bl_label show_number(double value)
{
    return fabs(value) < 100 ? bl_labelf("%.4g", value) : bl_human_amount(value);
}

/* Such as "24 gpu nodes". */
static bl_label describe(const cJSON *capacity, double value)
{
    if (varies_load(capacity))
        return bl_labelf("a load of %s", show_load(value).text);
    if (varies_cap(capacity))
        return bl_labelf("a cap of %s W", bl_human_count(value).text);
    const char *dot = strchr(bl_json_text(capacity, "vary"), '.');
    return bl_human_tally(value, dot ? bl_labelf("%.24s node", dot + 1).text : "processor");
}

cJSON *bl_capacity_rows(const cJSON *capacity, bool for_people)
{
    cJSON *rows = cJSON_CreateArray();
    const cJSON *point, *target;
    cJSON_ArrayForEach (point, bl_json_at(capacity, "points")) {
        cJSON *row = bl_json_add_object(rows, NULL);
        bl_json_add_number(row, bl_json_text(capacity, "vary"), bl_json_number(point, "value"));
        const cJSON *value = bl_json_at(point, "values")->child;
        cJSON_ArrayForEach (target, bl_json_at(capacity, "targets")) {
            bl_json_add_number(row, bl_json_text(target, "text"), cJSON_GetNumberValue(value));
            value = value->next;
        }
        double rejected = bl_json_number(point, "rejected");
        bl_json_add_number(row, "rejected", rejected);
        bool met = cJSON_IsTrue(bl_json_at(point, "met"));
        bool rejects_more = rejected > bl_json_number(capacity, "always_rejected");
        if (for_people)
            bl_json_add_text(row, "met", met ? "yes" : rejects_more ? "no: rejects jobs" : "no");
        else
            bl_json_add_flag(row, "met", met);
        if (is_replicated(capacity))
            bl_json_add_number(row, "passes", bl_json_number(point, "passes"));
    }
    return rows;
}

bl_unit bl_capacity_unit(const cJSON *target)
{
    const char *unit = bl_json_text(target, "unit");
    return strcmp(unit, "seconds") == 0 ? BL_UNIT_SECONDS
           : strcmp(unit, "share") == 0 ? BL_UNIT_FRACTION
                                        : BL_UNIT_AMOUNT;
}

bl_columns bl_capacity_columns(const cJSON *capacity)
{
    _Static_assert(BL_TARGETS_MAX + 4 <= BL_COLUMNS_MAX, "each target has a column");
    const char *vary = bl_json_text(capacity, "vary");
    bl_columns columns = {
        .items = {{vary, vary, varies_load(capacity) ? show_load : bl_human_count, false}},
        .count = 1};
    const cJSON *target;
    cJSON_ArrayForEach (target, bl_json_at(capacity, "targets")) {
        const char *text = bl_json_text(target, "text");
        bl_unit unit = bl_capacity_unit(target);
        columns.items[columns.count++] = (bl_column){
            text, text, unit == BL_UNIT_AMOUNT ? show_number : bl_unit_formatter(unit), false};
    }
    columns.items[columns.count++] = (bl_column){"rejected", "rejected", bl_human_count, true};
    columns.items[columns.count++] = (bl_column){"passes", "passes", bl_human_count, true};
    columns.items[columns.count++] = (bl_column){"met", "met", NULL, false};
    return columns;
}

static void print_points(FILE *out, const cJSON *capacity)
{
    cJSON *rows = bl_capacity_rows(capacity, true);
    bl_print_table(out, bl_capacity_columns(capacity).items, rows);
    cJSON_Delete(rows);
}

/* Rounded down, so as to claim no more than there is. */
static bl_label show_confidence(const cJSON *capacity)
{
    double percent = 100 * bl_json_number(capacity, "confidence") + 1e-9;
    return bl_labelf("%g%%", percent < 99 ? floor(percent) : floor(10 * percent) / 10);
}

void bl_print_capacity_answer(FILE *out, const cJSON *result)
{
    const cJSON *capacity = bl_json_at(result, "capacity");
    double answer = bl_json_number(result, "answer");
    bool is_load = varies_load(capacity);
    double min = bl_json_number(capacity, "min"), max = bl_json_number(capacity, "max");
    if (isnan(answer)) {
        bl_print_paragraph(out, "Nothing tried from %s to %s meets every target; %s the range.",
                           describe(capacity, min).text, describe(capacity, max).text,
                           is_load ? "a lower --min widens" : "a higher --max widens");
        bl_print_fidelity(out, result);
        return;
    }
    double present = bl_json_number(capacity, "present"), safe = bl_json_number(capacity, "safe");
    bl_print_paragraph(out, "The %s that meets every target%s is %s, against %s now.",
                       is_load ? "most" : "least",
                       is_replicated(capacity)
                           ? bl_labelf(" with %s confidence", show_confidence(capacity).text).text
                           : "",
                       describe(capacity, answer).text,
                       is_load ? bl_labelf("%.2f", present).text : bl_human_count(present).text);
    bl_print_fidelity(out, result);
    const char *easier = is_load                ? "lower load"
                         : varies_cap(capacity) ? "higher cap"
                                                : "larger size";
    if (isnan(safe))
        bl_print_paragraph(out, "Yet some %ss fail, even the last in the range.", easier);
    else if (safe != answer)
        bl_print_paragraph(out, "Yet some %ss fail. From %s on, every %s tried passes.", easier,
                           describe(capacity, safe).text, easier);
    const char *gap = cJSON_GetStringValue(bl_json_at(capacity, "gap"));
    if (gap)
        bl_print_paragraph(out, "%s", gap);
}

static void print_basis(FILE *out, const cJSON *capacity)
{
    const char *method = bl_json_text(capacity, "resample");
    if (!is_replicated(capacity)) {
        bl_print_paragraph(out, BL_ONE_REPLAY " See --replications.");
        return;
    }
    bl_print_paragraph(out,
                       "A value must pass in %.0f of %.0f replications (%s%.*s), and the figures "
                       "shown are the worst "
                       "of so many. One more replication then passes with a chance of %s. That "
                       "allows for the luck of the draw, "
                       "and not for errors of the model.",
                       bl_json_number(capacity, "needed"), bl_json_number(capacity, "replications"),
                       strcmp(method, "none") == 0 ? "other seeds" : "resampled by ",
                       strcmp(method, "none") == 0 ? 0 : (int)strcspn(method, ":"), method,
                       show_confidence(capacity).text);
}

void bl_print_capacity_caveats(FILE *out, const cJSON *capacity)
{
    print_basis(out, capacity);
    double rejected = bl_json_number(capacity, "always_rejected");
    if (rejected > 0)
        bl_print_paragraph(out, "Even the %s rejects %s, whose waits are not counted.",
                           varies_load(capacity) ? "lowest load" : "largest size",
                           bl_human_tally(rejected, "job").text);
    if (!cJSON_IsTrue(bl_json_at(capacity, "exhaustive")))
        bl_print_paragraph(out,
                           "Values between those shown were not tried; --exhaustive tries all.");
    bl_print_paragraph(out, "%s, though real users submit more when waits are short.",
                       varies_load(capacity)
                           ? "Load is changed by scaling the time between the same submissions"
                           : "The same jobs arrive at the same times at every size");
}

static void print_table(FILE *out, const cJSON *result)
{
    const cJSON *capacity = bl_json_at(result, "capacity"), *runs = bl_json_at(result, "runs");
    bl_print_heading(out, result);
    print_points(out, capacity);
    fputc('\n', out);
    if (runs->child) {
        bl_print_paragraph(out,
                           "With %s%s:", describe(capacity, bl_json_number(result, "answer")).text,
                           is_replicated(capacity) ? ", on the workload as it was given" : "");
        bl_print_table(out, bl_run_columns().items, runs);
        fputc('\n', out);
    }
    bl_print_capacity_answer(out, result);
    bl_print_capacity_caveats(out, capacity);
    bl_print_cleaning(out, result);
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = bl_capacity_rows(bl_json_at(result, "capacity"), false);
    bool ok = bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_capacity_renderer = {print_table, print_csv};
