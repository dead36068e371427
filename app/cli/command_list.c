#include <string.h>

#include "app/cli/help.h"
#include "app/cli/terminal.h"
#include "app/report/csv.h"
#include "app/study/input.h"
#include "models/models.h"
#include "policies/policies.h"
#include "sim/base/suggest.h"
#include "workloads/load.h"

static const struct kind {
    const char *name;
    const char *family; /* another name, shared with other kinds */
    const char *option;
    const bl_catalog *catalog;
} kinds[] = {
    {"policies", "policy", "policy", &bl_policy_catalog},
    {"utility", "models", "utility", &bl_utility_catalog},
    {"estimates", "models", "estimates", &bl_estimate_catalog},
    {"predictors", "models", "predictor", &bl_predictor_catalog},
    {"charging", "models", "charging", &bl_charging_catalog},
    {"generators", "models", "generator", &bl_generator_catalog},
    {"formats", "readers", "input-format", &bl_reader_catalog},
};

static void add_component(cJSON *list, const struct kind *kind, const bl_component *component)
{
    cJSON *entry = bl_json_add_object(list, NULL);
    bl_json_add_text(entry, "kind", kind->name);
    bl_json_add_text(entry, "option", kind->option);
    bl_json_add_text(entry, "name", component->name);
    bl_json_add_text(entry, "summary", component->summary);
    cJSON *params = bl_json_add_array(entry, "parameters");
    for (const bl_param *param = component->params; param && param->name; param++) {
        cJSON *described = bl_json_add_object(params, NULL);
        bl_json_add_text(described, "name", param->name);
        bl_json_add_text(described, "default", param->preset);
        bl_json_add_text(described, "help", cli_explain(param, NULL).text);
    }
}

static void print_table(FILE *out, const cJSON *result)
{
    const char *kind = "";
    const cJSON *entry, *param;
    cJSON_ArrayForEach (entry, bl_json_at(result, "components")) {
        if (strcmp(kind, bl_json_text(entry, "kind")) != 0)
            fprintf(out, "%s%s (--%s)\n", *kind ? "\n" : "", bl_json_text(entry, "kind"),
                    bl_json_text(entry, "option"));
        kind = bl_json_text(entry, "kind");
        cli_print_entry(out, 2, bl_json_text(entry, "name"), bl_json_text(entry, "summary"));
        cJSON_ArrayForEach (param, bl_json_at(entry, "parameters")) {
            cli_print_entry(out, 6, bl_labelf("%s=", bl_json_text(param, "name")).text,
                            bl_json_text(param, "help"));
        }
    }
}

static bool print_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "components"), error);
}

static cli_status list(cli_call *call, bl_error *error)
{
    if (call->operands.count > 1)
        return cli_misuse(error, "name at most one kind");
    const char *wanted = call->operands.count ? call->operands.items[0] : NULL;
    bl_suggestion suggestion = {.unknown = wanted ? wanted : ""};
    cJSON *result = bl_result_create(&call->scenario, 0, NULL),
          *components = bl_json_add_array(result, "components");
    bool known = false;
    for (const struct kind *kind = kinds; kind < kinds + BL_COUNT(kinds); kind++) {
        bl_suggestion_offer(&suggestion, kind->name);
        if (wanted && strcmp(wanted, kind->name) != 0 && strcmp(wanted, kind->family) != 0)
            continue;
        known = true;
        for (const bl_component *const *component = kind->catalog->components; *component;
             component++)
            add_component(components, kind, *component);
    }
    bool ok = known ? cli_show(call, &(bl_renderer){print_table, print_csv}, result, error)
                    : bl_fail_unknown(&suggestion, "kind", error);
    cJSON_Delete(result);
    return known ? cli_status_of(ok) : CLI_BAD_USAGE;
}

const cli_command cli_list = {
    .name = "list",
    .operands = "[KIND]",
    .summary = "List policies, models and formats, with their parameters",
    .description =
        "KIND is one of the headings that it prints, or `models` for all kinds of model.",
    .examples = BL_CHOICES("list", "list policies", "list models --format json"),
    .groups = BL_OPTIONS_FORMAT,
    .run = list,
};
