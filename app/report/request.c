#include "app/report/request.h"

#include "app/report/csv.h"

static void print_amount(FILE *out, const char *label, double amount, const char *unit,
                         bl_label (*show)(double), const char *submitted)
{
    if (amount > 0)
        bl_print_fact(out, label, "%s (%s %s)%s%s", show(amount).text, bl_human_count(amount).text,
                      unit, *submitted ? "; Qiita would submit " : "", submitted);
    else
        bl_print_fact(out, label, "not given");
}

static void print_request(FILE *out, const cJSON *result)
{
    const char *queue = bl_json_text(result, "request.queue");
    double nodes = bl_json_number(result, "request.nodes");
    bl_print_fact(out, "Rule", "'%s' of %s, on line %.0f", bl_json_text(result, "rule.name"),
                  bl_json_text(result, "rule.job_type"), bl_json_number(result, "rule.line"));
    bl_print_fact(out, "Queue", "%s", *queue ? queue : "not given");
    bl_print_fact(out, "Nodes", "%s", nodes > 0 ? bl_human_count(nodes).text : "not given");
    bl_print_fact(out, "Cores", "%s", bl_human_count(bl_json_number(result, "request.cores")).text);
    print_amount(out, "Memory", bl_json_number(result, "request.memory_bytes"), "bytes",
                 bl_human_size, bl_json_text(result, "qiita.memory"));
    print_amount(out, "Walltime", bl_json_number(result, "request.walltime"), "s",
                 bl_human_duration, bl_json_text(result, "qiita.time"));
}

static bool print_request_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv_row(out, bl_json_at(result, "request"), error);
}

static void print_findings(FILE *out, const cJSON *result)
{
    const cJSON *findings = bl_json_at(result, "findings"), *finding;
    cJSON_ArrayForEach (finding, findings) {
        bl_print_fact(out, bl_labelf("Line %.0f", bl_json_number(finding, "line")).text, "%s: %s",
                      bl_json_text(finding, "name"), bl_json_text(finding, "advice"));
    }
    bl_print_paragraph(out, "%s in %s.",
                       bl_human_tally(cJSON_GetArraySize(findings), "finding").text,
                       bl_human_tally(bl_json_number(result, "rules"), "rule").text);
}

static bool print_findings_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "findings"), error);
}

const bl_renderer bl_request_renderer = {.table = print_request, .csv = print_request_csv};
const bl_renderer bl_findings_renderer = {.table = print_findings, .csv = print_findings_csv};
