#include <math.h>
#include <string.h>

#include "app/cli/help.h"
#include "app/cli/terminal.h"
#include "app/measure/metrics.h"
#include "app/prepare/input.h"
#include "app/prepare/recorded.h"
#include "app/report/csv.h"
#include "base/preset.h"
#include "base/suggest.h"
#include "models/interference/apps.h"
#include "models/models.h"
#include "policies/policies.h"
#include "workloads/load.h"
#include "workloads/machine/load.h"
#include "workloads/transforms/resample.h"

static const struct kind {
    const char *name;
    const char *family; /* another name, shared with other kinds */
    const char *option;
    const bl_catalog *catalog; /* NULL if there are only presets */
    const char *presets;       /* their folder, if there are any */
} kinds[] = {
    {"policies", "policy", "policy", &bl_policy_catalog, NULL},
    {"policies", "policy", "policy", &bl_recorded_catalog, NULL},
    {"utility", "models", "utility", &bl_utility_catalog, NULL},
    {"estimates", "models", "estimates", &bl_estimate_catalog, NULL},
    {"predictors", "models", "predictor", &bl_predictor_catalog, NULL},
    {"selectors", "models", "select", &bl_selection_catalog, NULL},
    {"charging", "models", "charging", &bl_charging_catalog, "models/charging/presets"},
    {"interference", "models", "interference", &bl_interference_catalog, NULL},
    {"profiles", "models", "profiles", &bl_profiles_catalog, NULL},
    {"opting", "models", "opting", &bl_opting_catalog, NULL},
    {"generators", "models", "generator", &bl_generator_catalog, NULL},
    {"resampling", "models", "resample", &bl_resample_catalog, NULL},
    {"machines", "presets", "machine", NULL, BL_MACHINE_PRESETS},
    {"apps", "applications", "app-mix", NULL, BL_APP_PRESETS},
    {"formats", "readers", "input-format", &bl_reader_catalog, NULL},
};

static const char *const type_names[] = {
    [BL_PARAM_INTEGER] = "integer", [BL_PARAM_REAL] = "number", [BL_PARAM_DURATION] = "duration",
    [BL_PARAM_SIZE] = "size",       [BL_PARAM_FLAG] = "flag",   [BL_PARAM_CHOICE] = "choice",
    [BL_PARAM_TEXT] = "text",       [BL_PARAM_PATH] = "path",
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
        bl_json_add_text(described, "type", type_names[param->type]);
        bool is_bounded = param->min != 0 || param->max != 0;
        bl_json_add_number(described, "min", is_bounded ? param->min : NAN);
        bl_json_add_number(described, "max", is_bounded ? param->max : NAN);
        bl_json_add_text(described, "default", param->preset);
        bl_json_add_text(described, "help", cli_explain(param, NULL).text);
    }
}

static void add_preset(cJSON *list, const struct kind *kind, const char *name, const cJSON *preset)
{
    add_component(list, kind,
                  &(bl_component){name, .summary = bl_json_text(preset, "description")});
}

/* A file of presets is either one of them, or lists them under the name of their kind. */
static bool add_kind(cJSON *list, const struct kind *kind, bl_error *error)
{
    if (kind->catalog) {
        for (const bl_component *const *each = kind->catalog->components; *each; each++)
            add_component(list, kind, *each);
        return true;
    }
    for (const bl_asset_file *file = NULL; (file = bl_asset_next(kind->presets, file));) {
        cJSON *preset = bl_json_parse(file->text, file->path, error);
        if (!preset)
            return false;
        const cJSON *members = bl_json_at(preset, kind->name), *member;
        if (!members)
            add_preset(list, kind, bl_preset_name(file).text, preset);
        cJSON_ArrayForEach (member, members)
            add_preset(list, kind, bl_json_text(member, "name"), member);
        cJSON_Delete(preset);
    }
    return true;
}

static bool is_called(const struct kind *kind, const char *name)
{
    return strcmp(name, kind->name) == 0 || strcmp(name, kind->family) == 0;
}

static cli_status print_preset(const char *wanted, const char *name, bl_error *error)
{
    for (const struct kind *kind = kinds; kind < kinds + BL_COUNT(kinds); kind++) {
        if (!kind->presets || !is_called(kind, wanted))
            continue;
        const char *text = bl_preset_text(kind->presets, name, "preset", error);
        if (text)
            fputs(text, stdout);
        return text ? CLI_DONE : CLI_BAD_USAGE;
    }
    return cli_misuse(error, "only presets can be printed, as in `batchlab list machines gadi`");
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

static void print_metric_table(FILE *out, const cJSON *result)
{
    bl_print_paragraph(out, CLI_METRIC_SYNTAX);
    const char *part = "";
    const cJSON *entry;
    cJSON_ArrayForEach (entry, bl_json_at(result, "metrics")) {
        const char *when = bl_json_text(entry, "when"), *better = bl_json_text(entry, "better");
        if (strcmp(part, bl_json_text(entry, "part")) != 0) {
            part = bl_json_text(entry, "part");
            fputc('\n', out);
            bl_print_paragraph(out, "%s%s%s%s", part, *when ? " (" : "", when, *when ? ")" : "");
        }
        cli_explanation line;
        snprintf(line.text, sizeof line.text, "%s (%s%s%s%s)", bl_json_text(entry, "meaning"),
                 bl_json_text(entry, "unit"), *better ? "; " : "", better,
                 *better ? " is better" : "");
        cli_print_entry(out, 2, bl_json_text(entry, "path"), line.text);
    }
}

static bool print_metric_csv(FILE *out, const cJSON *result, bl_error *error)
{
    return bl_print_csv(out, bl_json_at(result, "metrics"), error);
}

/* Metrics are not chosen by an option as components are, so they are listed only by name. */
static cli_status list_metrics(cli_call *call, bl_error *error)
{
    cJSON *result = bl_result_create(&call->scenario, 0, NULL);
    bl_metrics_to_json(bl_json_add_array(result, "metrics"));
    bool ok = cli_show(call, &(bl_renderer){.table = print_metric_table, .csv = print_metric_csv},
                       result, error);
    cJSON_Delete(result);
    return cli_status_of(ok);
}

static cli_status list(cli_call *call, bl_error *error)
{
    if (call->operands.count > 2)
        return cli_misuse(error, "name at most one kind and one preset");
    if (call->operands.count == 2)
        return print_preset(call->operands.items[0], call->operands.items[1], error);
    const char *wanted = call->operands.count ? call->operands.items[0] : NULL;
    if (wanted && strcmp(wanted, "metrics") == 0)
        return list_metrics(call, error);
    bl_suggestion suggestion = {.unknown = wanted ? wanted : ""};
    bl_suggestion_offer(&suggestion, "metrics");
    cJSON *result = bl_result_create(&call->scenario, 0, NULL),
          *components = bl_json_add_array(result, "components");
    bool known = false, ok = true;
    for (const struct kind *kind = kinds; kind < kinds + BL_COUNT(kinds); kind++) {
        bl_suggestion_offer(&suggestion, kind->name);
        if (wanted && !is_called(kind, wanted))
            continue;
        known = true;
        ok = ok && add_kind(components, kind, error);
    }
    ok = known ? ok && cli_show(call, &(bl_renderer){.table = print_table, .csv = print_csv},
                                result, error)
               : bl_fail_unknown(&suggestion, "kind", error);
    cJSON_Delete(result);
    return known ? cli_status_of(ok) : CLI_BAD_USAGE;
}

const cli_command cli_list = {
    .name = "list",
    .operands = "[KIND [PRESET]]",
    .summary = "List policies, models, machines, formats and metrics",
    .description = "KIND is one of the headings that it prints, `models` for all kinds of model, "
                   "or `metrics` for the numbers in a result. "
                   "With a PRESET it prints that preset's JSON, to save and edit.",
    .examples = BL_CHOICES("list", "list policies", "list metrics", "list models --format json",
                           "list machines gadi", "list apps all"),
    .groups = BL_OPTIONS_FORMAT,
    .run = list,
};
