/* The part of a result of `explain` that answers --if. */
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
        {"", "case", NULL, false},
        {"queue", "queue", NULL, true},
        {"QOS", "qos", NULL, true},
        {"cores", "cores", bl_human_count, false},
        {"limit", "limit", bl_human_duration, false},
        {"wait", "total_wait", bl_human_duration, false},
        {"charge", "charge", bl_human_amount, false},
        {"value", "value", bl_human_amount, false},
        {"outcome", "state", NULL, false},
        {0},
    };
    cJSON *rows = list_cases(result);
    bl_print_table(out, columns, rows);
    cJSON_Delete(rows);
    if (bl_json_number(result, "job.pieces") > 1 || bl_json_number(result, "if.pieces") > 1)
        bl_print_paragraph(out, "A split job shows its last piece's limit, and the wait and "
                                "charge of all its pieces.");
}

static void print_queues(FILE *out, const cJSON *result)
{
    static const bl_column waits[] = {
        {"queue", "queue", NULL, false},
        {"sampled", "sampled", bl_human_count, false},
        {"mean wait", "wait.mean", bl_human_duration, false},
        {"if", "wait.mean_if", bl_human_duration, false},
        {"difference", "wait.difference", signed_duration, false},
        {"+/- (95%)", "wait.margin", bl_human_duration, false},
        {"median", "wait.median", bl_human_duration, false},
        {"if", "wait.median_if", bl_human_duration, false},
        {"shorter", "wait.shorter", bl_human_percent, false},
        {"longer", "wait.longer", bl_human_percent, false},
        {0},
    };
    static const bl_column terms[] = {
        {"queue", "queue", NULL, false},
        {"mean charge", "charge.mean", bl_human_amount, false},
        {"if", "charge.mean_if", bl_human_amount, false},
        {"per hour saved", "charge_per_hour_saved", bl_human_amount, false},
        {"mean value", "value.mean", bl_human_amount, false},
        {"if", "value.mean_if", bl_human_amount, false},
        {"not run", "not_run", bl_human_count, true},
        {"killed", "killed", bl_human_count, true},
        {0},
    };
    bl_print_table(out, waits, bl_json_at(result, "queues"));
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

const bl_renderer bl_what_if_renderer = {print_table, print_csv};
