/* The part of a result of `explain` that answers --if. */
#include <math.h>

#include "app/report/csv.h"
#include "app/report/heading.h"
#include "app/report/render.h"

static bl_label signed_duration(double seconds)
{
    return bl_labelf("%s%s", seconds > 0 ? "+" : "", bl_human_duration(seconds).text);
}

static bl_title change_title(const cJSON *change)
{
    bl_title title = {""};
    const cJSON *part;
    cJSON_ArrayForEach (part, change) {
        if (cJSON_IsNull(part))
            continue;
        bool is_count = part == bl_json_at(change, "cores");
        bl_label number = (is_count ? bl_human_count : bl_human_duration)(part->valuedouble);
        bl_title_append(&title, *title.text ? ", " : "", part->string);
        bl_title_append(&title, " ", cJSON_IsString(part) ? part->valuestring : number.text);
    }
    return title;
}

/* The job as submitted and as changed, each with its "case". */
static cJSON *list_cases(const cJSON *result)
{
    static const char *const keys[] = {"job", "if"}, *const cases[] = {"as submitted",
                                                                       "if changed"};
    cJSON *rows = cJSON_CreateArray();
    for (size_t i = 0; i < BL_COUNT(keys); i++)
        bl_json_add_text(
            bl_json_add(rows, NULL, cJSON_Duplicate(bl_json_at(result, keys[i]), true)), "case",
            cases[i]);
    return rows;
}

static void print_cases(FILE *out, const cJSON *result)
{
    static const bl_column columns[] = {
        {"", .path = "case"},
        {"queue", "queue", NULL, .optional = true},
        {"QOS", "qos", NULL, .optional = true},
        {"cores", "cores", .show = bl_human_count},
        {"limit", "limit", .show = bl_human_duration},
        {"wait", "total_wait", .show = bl_human_duration},
        {"charge", "charge", .show = bl_human_amount},
        {"value", "value", .show = bl_human_amount},
        {"outcome", .path = "state"},
        {0},
    };
    cJSON *rows = list_cases(result);
    bl_print_table(out, columns, rows);
    cJSON_Delete(rows);
    if (bl_json_number(result, "job.pieces") > 1 || bl_json_number(result, "if.pieces") > 1)
        bl_print_paragraph(out, "A split job shows its last piece's limit, and the wait and "
                                "charge of all its pieces.");
}

/* Of the changed mean wait, as the present one and the paired difference give it. */
static bl_label show_interval(const cJSON *wait)
{
    double mean = bl_json_number(wait, "mean_if"), margin = bl_json_number(wait, "margin");
    return isnan(margin) ? (bl_label){"-"}
                         : bl_labelf("%s to %s", bl_human_duration(fmax(mean - margin, 0)).text,
                                     bl_human_duration(mean + margin).text);
}

static void print_queues(FILE *out, const cJSON *result)
{
    static const bl_column waits[] = {
        {"queue", .path = "queue"},
        {"sampled", "sampled", .show = bl_human_count},
        {"mean wait", "wait.mean", .show = bl_human_duration},
        {"if", "wait.mean_if", .show = bl_human_duration},
        {"95% interval", .path = "interval"},
        {"difference", "wait.difference", .show = signed_duration},
        {"median", "wait.median", .show = bl_human_duration},
        {"if", "wait.median_if", .show = bl_human_duration},
        {"shorter", "wait.shorter", .show = bl_human_percent},
        {"longer", "wait.longer", .show = bl_human_percent},
        {0},
    };
    static const bl_column terms[] = {
        {"queue", .path = "queue"},
        {"mean charge", "charge.mean", .show = bl_human_amount},
        {"if", "charge.mean_if", .show = bl_human_amount},
        {"per hour saved", "charge_per_hour_saved", .show = bl_human_amount},
        {"mean value", "value.mean", .show = bl_human_amount},
        {"if", "value.mean_if", .show = bl_human_amount},
        {"not run", "not_run", bl_human_count, .optional = true},
        {"killed", "killed", bl_human_count, .optional = true},
        {0},
    };
    cJSON *rows = cJSON_Duplicate(bl_json_at(result, "queues"), true), *row;
    cJSON_ArrayForEach (row, rows)
        bl_json_add_text(row, "interval", show_interval(bl_json_at(row, "wait")).text);
    bl_print_table(out, waits, rows);
    cJSON_Delete(rows);
    fputc('\n', out);
    bl_print_table(out, terms, bl_json_at(result, "queues"));
}

static void print_sentences(FILE *out, const cJSON *sentences)
{
    const cJSON *sentence;
    fputc('\n', out);
    cJSON_ArrayForEach (sentence, sentences)
        bl_print_paragraph(out, "%s", sentence->valuestring);
}

static void print_table(FILE *out, const cJSON *result)
{
    bool is_one_job = bl_json_at(result, "if") != NULL;
    if (is_one_job)
        fputc('\n', out);
    bl_print_paragraph(
        out, "If %s had asked for %s, under %s; charges are in %s:", is_one_job ? "it" : "one job",
        change_title(bl_json_at(result, "change")).text, bl_json_text(result, "policy"),
        bl_json_text(result, "charge_unit"));
    fputc('\n', out);
    (is_one_job ? print_cases : print_queues)(out, result);
    print_sentences(out, bl_json_at(result, "verdict"));
    print_sentences(out, bl_json_at(result, "assumptions"));
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    if (!bl_json_at(result, "if"))
        return bl_print_csv(out, bl_json_at(result, "queues"), error);
    cJSON *rows = list_cases(result);
    bool ok = bl_json_check(rows, error) && bl_print_csv(out, rows, error);
    cJSON_Delete(rows);
    return ok;
}

const bl_renderer bl_what_if_renderer = {.table = print_table, .csv = print_csv};
