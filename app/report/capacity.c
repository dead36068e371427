#include "app/report/capacity.h"

#include <math.h>
#include <string.h>

#include "app/report/caveats.h"
#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/trust.h"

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
static bl_title describe(const cJSON *capacity, double value)
{
    if (varies_load(capacity))
        return bl_titlef("a load of %s", show_load(value).text);
    if (varies_cap(capacity))
        return bl_titlef("a cap of %s W", bl_human_count(value).text);
    const char *dot = strchr(bl_json_text(capacity, "vary"), '.');
    return bl_titlef("%s %s%s%s", bl_human_count(value).text, dot ? dot + 1 : "processor",
                     dot ? " node" : "", value == 1 ? "" : "s");
}

bl_title bl_capacity_title(const cJSON *capacity)
{
    const char *dot = strchr(bl_json_text(capacity, "vary"), '.');
    return dot ? bl_titlef("%s nodes", dot + 1)
               : bl_titlef(varies_load(capacity)  ? "offered load"
                           : varies_cap(capacity) ? "power cap (W)"
                                                  : "processors");
}

/* A row for each point, with each target's value under the target's text. The caller frees it. */
static cJSON *list_points(const cJSON *capacity, bool for_people)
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
    bl_unit unit = bl_metric_find(bl_json_text(target, "metric"), &(bl_error){""})->unit;
    return unit == BL_UNIT_COUNT ? BL_UNIT_AMOUNT : unit;
}

static bl_formatter *formatter_of(const cJSON *target)
{
    bl_unit unit = bl_capacity_unit(target);
    return unit == BL_UNIT_AMOUNT ? show_number : bl_unit_formatter(unit);
}

static void add_points(bl_outline *outline, const cJSON *capacity)
{
    _Static_assert(BL_TARGETS_MAX + 4 <= BL_COLUMNS_MAX, "each target has a column");
    const char *vary = bl_json_text(capacity, "vary");
    bl_columns columns = {
        .items = {{vary, vary, varies_load(capacity) ? show_load : bl_human_count,
                   .full_title = bl_outline_own_text(outline, bl_capacity_title(capacity).text),
                   .meaning =
                       varies_load(capacity)
                           ? BL_LOAD_MEANING
                           : "What the search varied. Each row is a replay with that value"}},
        .count = 1};
    const cJSON *target;
    cJSON_ArrayForEach (target, bl_json_at(capacity, "targets")) {
        const char *text = bl_json_text(target, "text");
        columns.items[columns.count++] = (bl_column){text, text, formatter_of(target),
                                                     .full_title = bl_json_text(target, "title"),
                                                     .metric = bl_json_text(target, "metric")};
    }
    columns.items[columns.count++] =
        (bl_column){"rejected", "rejected", bl_human_count, .optional = true,
                    .metric = bl_metrics[BL_METRIC_REJECTED].path};
    columns.items[columns.count++] =
        (bl_column){"passes", "passes", bl_human_count, .optional = true,
                    .meaning = "The replications in which every target was met. Higher is better"};
    columns.items[columns.count++] =
        (bl_column){"met", "met", NULL, .full_title = "meets every target"};
    const cJSON *rows =
        bl_json_add(bl_outline_own_array(outline), NULL, list_points(capacity, true));
    bl_outline_table(outline, (bl_table){"All that was tried", columns.items, rows, NULL});
}

/* Rounded down, so as to claim no more than there is. */
static bl_label show_confidence(const cJSON *capacity)
{
    double percent = 100 * bl_json_number(capacity, "confidence") + 1e-9;
    return bl_labelf("%g%%", percent < 99 ? floor(percent) : floor(10 * percent) / 10);
}

static const cJSON *point_at(const cJSON *capacity, double value)
{
    const cJSON *point;
    cJSON_ArrayForEach (point, bl_json_at(capacity, "points"))
        if (bl_json_number(point, "value") == value)
            return point;
    return NULL;
}

static double figure_at(const cJSON *point, int target)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(bl_json_at(point, "values"), target));
}

/* The target, how much the answer has to spare, and how things stand now if that was tried. */
static void say_target(bl_outline *outline, const cJSON *capacity, const cJSON *target, int number)
{
    double answer = bl_json_number(outline->result, "answer"),
           present = bl_json_number(capacity, "present"),
           figure = figure_at(point_at(capacity, answer), number),
           now = figure_at(point_at(capacity, present), number),
           margin = fabs(bl_json_number(target, "limit") - figure);
    bl_formatter *show = formatter_of(target);
    bl_say(outline, BL_FINDING, "Target: %s.", bl_json_text(target, "words"));
    if (!isnan(figure))
        bl_say_more(outline, " With %s it is %s, which leaves a margin of %s.",
                    describe(capacity, answer).text, show(figure).text,
                    show == bl_human_percent ? bl_labelf("%.1f points", 100 * margin).text
                                             : show(margin).text);
    if (!isnan(now) && present != answer)
        bl_say_more(outline, " With %s, as now, it is %s.", describe(capacity, present).text,
                    show(now).text);
}

static void say_answer(bl_outline *outline, const cJSON *capacity)
{
    double answer = bl_json_number(outline->result, "answer"),
           present = bl_json_number(capacity, "present");
    bool is_load = varies_load(capacity);
    if (isnan(answer)) {
        bl_say(outline, BL_ANSWER, "Nothing tried from %s to %s meets every target; %s the range.",
               describe(capacity, bl_json_number(capacity, "min")).text,
               describe(capacity, bl_json_number(capacity, "max")).text,
               is_load ? "a lower --min widens" : "a higher --max widens");
        if (isfinite(present))
            bl_say_more(outline, " The site has %s now.", describe(capacity, present).text);
        return;
    }
    bl_say(outline, BL_ANSWER, "The %s that meets every target%s is %s, against %s now.",
           is_load ? "most" : "least",
           is_replicated(capacity)
               ? bl_labelf(" with %s confidence", show_confidence(capacity).text).text
               : "",
           describe(capacity, answer).text,
           is_load ? bl_labelf("%.2f", present).text : bl_human_count(present).text);
}

static void say_findings(bl_outline *outline, const cJSON *capacity)
{
    double answer = bl_json_number(outline->result, "answer"),
           safe = bl_json_number(capacity, "safe"),
           growth = answer / bl_json_number(capacity, "present") - 1;
    if (isfinite(growth) && growth != 0)
        bl_say(outline, BL_FINDING, "The answer is %s %s than today.",
               bl_human_percent(fabs(growth)).text, growth > 0 ? "more" : "less");
    const cJSON *target;
    int number = 0;
    cJSON_ArrayForEach (target, bl_json_at(capacity, "targets"))
        say_target(outline, capacity, target, number++);
    if (isnan(answer))
        return;
    const char *easier = varies_load(capacity)  ? "lower load"
                         : varies_cap(capacity) ? "higher cap"
                                                : "larger size";
    if (isnan(safe))
        bl_say(outline, BL_FINDING, "Yet some %ss fail, even the last in the range.", easier);
    else if (safe != answer)
        bl_say(outline, BL_FINDING, "Yet some %ss fail. From %s on, every %s tried passes.", easier,
               describe(capacity, safe).text, easier);
    bl_say(outline, BL_FINDING, "%s", bl_json_text(capacity, "gap"));
}

static void say_basis(bl_outline *outline, const cJSON *capacity)
{
    const char *method = bl_json_text(capacity, "resample");
    if (!is_replicated(capacity)) {
        bl_say_under(outline, BL_CAVEAT, BL_OF_ONE_REPLAY, "%s", bl_json_text(capacity, "basis"));
        return;
    }
    bl_say(outline, BL_REMARK,
           "A value must pass in %.0f of %.0f replications (%s%.*s), and the figures shown are the "
           "worst of so many. One more replication then passes with a chance of %s. That allows "
           "for the luck of the draw, and not for errors of the model.",
           bl_json_number(capacity, "needed"), bl_json_number(capacity, "replications"),
           strcmp(method, "none") == 0 ? "other seeds" : "resampled by ",
           strcmp(method, "none") == 0 ? 0 : (int)strcspn(method, ":"), method,
           show_confidence(capacity).text);
}

static void say_caveats(bl_outline *outline, const cJSON *capacity)
{
    say_basis(outline, capacity);
    double rejected = bl_json_number(capacity, "always_rejected");
    if (rejected > 0)
        bl_say_under(outline, BL_CAVEAT, BL_OF_REJECTIONS,
                     "Even the %s rejects %s, whose waits are not counted.",
                     varies_load(capacity) ? "lowest load" : "largest size",
                     bl_human_tally(rejected, "job").text);
    if (!cJSON_IsTrue(bl_json_at(capacity, "exhaustive")))
        bl_say(outline, BL_NOTE,
               "Values between those shown were not tried; --exhaustive tries all.");
    bl_say(outline, BL_REMARK, "%s, though real users submit more when waits are short.",
           varies_load(capacity)
               ? "Load is changed by scaling the time between the same submissions"
               : "The same jobs arrive at the same times at every size");
    bl_say_cleaning(outline);
}

static void outline_capacity(bl_outline *outline)
{
    const cJSON *result = outline->result, *capacity = bl_json_at(result, "capacity"),
                *runs = bl_json_at(result, "runs");
    add_points(outline, capacity);
    if (runs->child)
        bl_say(outline, BL_HEADING, "With %s%s",
               describe(capacity, bl_json_number(result, "answer")).text,
               is_replicated(capacity) ? ", on the workload as it was given" : "");
    bl_outline_table(outline, (bl_table){NULL, bl_run_columns().items, runs, NULL});
    bl_warn_unless_fit(outline, BL_FIT_FOR_SIZING);
    say_answer(outline, capacity);
    bl_say_fidelity(outline);
    say_findings(outline, capacity);
    say_caveats(outline, capacity);
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    cJSON *rows = list_points(bl_json_at(result, "capacity"), false);
    bool ok = bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_capacity_renderer = {bl_print_heading, print_csv, outline_capacity};
