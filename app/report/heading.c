#include "app/report/heading.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "app/scenario/recorded_policy.h"
#include "base/names.h"
#include "policies/policies.h"

bl_title bl_input_title(const cJSON *result)
{
    const cJSON *logs = bl_json_at(result, "scenario.log");
    if (!logs || !logs->child) {
        const char *generator = bl_json_text(result, "scenario.generator");
        return bl_titlef("%s (synthetic)", *generator ? generator : "The built-in workload");
    }
    const char *path = logs->child->valuestring, *slash = strrchr(path, '/');
    const char *name = strcmp(path, "-") == 0 ? "Standard input" : slash ? slash + 1 : path;
    int more = cJSON_GetArraySize(logs) - 1;
    return bl_titlef("%s%s", name, more ? bl_labelf(" and %d more", more).text : "");
}

const bl_component *bl_policy_named(const char *spec)
{
    return bl_catalog_find(bl_is_recorded(spec) ? &bl_recorded_catalog : &bl_policy_catalog,
                           bl_labelf("%.*s", (int)strcspn(spec, ":"), spec).text, &(bl_error){""});
}

const bl_component *bl_policy_of(const cJSON *run)
{
    return bl_policy_named(
        bl_json_text(run, bl_json_at(run, "policy_spec") ? "policy_spec" : "policy"));
}

bool bl_has_synthetic_jobs(const cJSON *result)
{
    return cJSON_IsTrue(bl_json_at(result, "input.synthetic")) ||
           cJSON_IsTrue(bl_json_at(result, "study.has_synthetic_jobs"));
}

bool bl_is_only_recorded(const cJSON *runs)
{
    const cJSON *run;
    cJSON_ArrayForEach (run, runs)
        if (bl_policy_of(run) != bl_policy_named(BL_RECORDED))
            return false;
    return cJSON_GetArraySize(runs) > 0;
}

const char *bl_setting_text(const cJSON *setting, int n, bl_label *room)
{
    const cJSON *value = cJSON_IsArray(setting) ? cJSON_GetArrayItem(setting, n)
                         : n == 0               ? setting
                                                : NULL;
    if (!value || cJSON_IsString(value))
        return cJSON_GetStringValue(value);
    *room = cJSON_IsNumber(value) ? bl_exact_real(value->valuedouble) : bl_labelf("yes");
    return room->text;
}

bool bl_setting_is_default(const bl_option *option, const cJSON *setting)
{
    const bl_param *param = &option->param;
    const char *by_default = !param->preset && param->type == BL_PARAM_FLAG ? "no" : param->preset;
    bl_label room;
    const char *text = bl_setting_text(setting, 0, &room);
    return !text || (by_default && !cJSON_IsArray(setting) && strcmp(text, by_default) == 0);
}

static bool belongs_in_heading(const bl_option *option, const cJSON *setting)
{
    const char *const *shown_elsewhere = BL_CHOICES("log", "generator", "policy", "procs", "by");
    const char *const *always_shown = BL_CHOICES("estimates", "utility", "seed");
    return bl_is_one_of(option->param.name, always_shown) ||
           !(bl_is_one_of(option->param.name, shown_elsewhere) ||
             bl_setting_is_default(option, setting));
}

enum {
    RULES_LISTED = 6 /* of one option; more are only counted */
};

static void print_settings(FILE *out, const cJSON *scenario)
{
    GString *line = g_string_new(NULL);
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        const cJSON *setting = bl_json_at(scenario, option->param.name);
        if (!belongs_in_heading(option, setting) || strcmp(option->param.name, "caveat") == 0)
            continue;
        int count = cJSON_IsArray(setting) ? cJSON_GetArraySize(setting) : 1;
        if (count > RULES_LISTED && strcmp(option->placeholder, "RULE") == 0) {
            g_string_append_printf(line, "%s%d %s rules", line->len ? "; " : "", count,
                                   option->param.name);
            continue;
        }
        bl_label room;
        const char *text;
        for (int n = 0; (text = bl_setting_text(setting, n, &room)); n++)
            g_string_append_printf(line, "%s%s %s", line->len ? "; " : "", option->param.name,
                                   text);
    }
    bl_print_paragraph(out, "With %s", line->str);
    g_string_free(line, TRUE);
}

bl_label bl_slowdown_bound_label(const cJSON *result)
{
    bl_label room;
    const char *given = bl_setting_text(bl_json_at(result, "scenario.slowdown-bound"), 0, &room);
    bl_time bound;
    return given && bl_parse_duration(given, &bound, &(bl_error){0})
               ? bl_labelf("%s s", bl_exact_seconds(bound).text)
               : bl_labelf("10 s");
}

bl_title bl_load_title(const cJSON *result, const char *before)
{
    bl_title title = {""};
    double load = bl_json_number(result, "experiment.offered_load");
    if (isnan(load))
        return title;
    bl_title_append(&title, before, bl_labelf("%.2f", load).text);
    const cJSON *worst = cJSON_GetArrayItem(bl_json_at(result, "experiment.overloads"), 0);
    if (!(bl_json_number(worst, "load") > load))
        return title;
    bl_title_append(&title, " (", bl_labelf("%.2f", bl_json_number(worst, "load")).text);
    bool is_usable = bl_json_number(result, "scenario.usable") < 1;
    bl_title_append(&title, is_usable ? " for the usable " : " for ",
                    bl_json_text(worst, "resource"));
    if (*bl_json_text(worst, "queue"))
        bl_title_append(&title, " of queue ", bl_json_text(worst, "queue"));
    bl_title_append(&title, ")", "");
    return title;
}

bl_title bl_left_out_remark(const cJSON *result)
{
    const cJSON *over = bl_json_at(result, "experiment.over_queue_limits");
    if (!over)
        return (bl_title){""};
    return bl_titlef("Left out: %s, with %s of the work, that the queues' limits reject.",
                     bl_human_tally(bl_json_number(over, "jobs"), "job").text,
                     bl_human_percent(bl_json_number(over, "share_of_work")).text);
}

void bl_print_heading(FILE *out, const cJSON *result)
{
    bl_print_paragraph(out, "%s: %s on %s%s", bl_input_title(result).text,
                       bl_human_tally(bl_json_number(result, "experiment.jobs"), "job").text,
                       bl_human_tally(bl_json_number(result, "experiment.cores"), "processor").text,
                       bl_load_title(result, ", offered load ").text);
    print_settings(out, bl_json_at(result, "scenario"));
    if (*bl_left_out_remark(result).text)
        bl_print_paragraph(out, "%s", bl_left_out_remark(result).text);
    fputc('\n', out);
}

double bl_fraction_unrequested(const cJSON *result)
{
    double count = bl_json_number(result, "input.adjusted.no_request");
    return count > 0 ? count / bl_json_number(result, "input.jobs") : 0;
}

bl_title bl_cleaning_remark(const cJSON *result)
{
    double records = bl_json_number(result, "input.records"),
           dropped = records - bl_json_number(result, "input.jobs");
    if (!(dropped > 0))
        return (bl_title){""};
    return bl_titlef("Cleaning dropped %s of %s; `batchlab inspect` says why.",
                     bl_human_count(dropped).text, bl_human_tally(records, "record").text);
}
