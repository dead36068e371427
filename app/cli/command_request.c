#include <string.h>

#include "app/cli/terminal.h"
#include "app/prepare/input.h"
#include "app/questions/request.h"
#include "app/report/request.h"

typedef struct request_config {
    const char *rules, *type, *name, *set;
    bool lint;
} request_config;

static bool parse_setting(const char *setting, double *value, bl_error *error)
{
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting)
        return bl_fail(error, "--set %.60s: write it like samples=1000", setting);
    return bl_parse_quantity(equals + 1, value, error) || bl_fail_in(error, "--set %.60s", setting);
}

static bool get_setting(const void *call, const char *name, double *value, bl_error *error)
{
    size_t length = strlen(name);
    const char *setting, *last = NULL;
    for (size_t n = 0; (setting = cli_repeated(call, "set", n)); n++)
        if (strncmp(setting, name, length) == 0 && setting[length] == '=')
            last = setting;
    return last ? parse_setting(last, value, error)
                : bl_fail(error, "unknown variable {%s}; give it with --set %s=VALUE", name, name);
}

static bool uses_variable(const bl_allocation *allocation, const char *name)
{
    return bl_names_find(&allocation->memory.expression.variables, name) ||
           bl_names_find(&allocation->time.expression.variables, name);
}

static bool note_unused_settings(const cli_call *call, const bl_rule *rule, bl_notes *notes,
                                 bl_error *error)
{
    bool ok = true;
    const char *setting;
    for (size_t n = 0; ok && (setting = cli_repeated(call, "set", n)); n++) {
        char *name = bl_format(error, "%.*s", (int)strcspn(setting, "="), setting);
        ok = name && (uses_variable(&rule->allocation, name) ||
                      bl_note(notes, error,
                              "The rule on line %zu has no {%.60s}, so setting it changes nothing.",
                              rule->line, name));
        free(name);
    }
    return ok;
}

/* A misspelt name shows as a fall back to the default row, or as a setting that is not used. */
static bool note_surprises(const cli_call *call, const bl_rules *rules, cJSON *result,
                           bl_error *error)
{
    const request_config *config = call->config;
    const bl_rule *rule = bl_rules_find(rules, config->type, config->name, error);
    bl_notes notes = {0};
    bool ok = rule &&
              (rule->name == bl_names_find(&rules->words, config->name) ||
               bl_note(&notes, error, "%.60s has no row named '%.60s', so its default applies.",
                       config->type, config->name)) &&
              note_unused_settings(call, rule, &notes, error) &&
              bl_rule_note_vmem(rule, &notes, error);
    bl_result_add_notes(result, &notes);
    bl_notes_free(&notes);
    return ok;
}

static cli_status request(cli_call *call, bl_error *error)
{
    const request_config *config = call->config;
    if (!config->rules || call->operands.count > 0)
        return cli_misuse(error, "name the allocation table with --rules FILE");
    const char *setting;
    double value;
    for (size_t n = 0; (setting = cli_repeated(call, "set", n)); n++)
        if (!parse_setting(setting, &value, error))
            return CLI_BAD_USAGE;
    bl_rules rules;
    cJSON *result = bl_result_create(&call->scenario, 0, NULL);
    bool ok =
        bl_rules_read(&rules, config->rules, error) &&
        (config->lint ? bl_add_rule_findings(&rules, result, error)
                      : bl_add_request(&rules, config->type, config->name,
                                       (bl_variables){get_setting, call}, result, error) &&
                            note_surprises(call, &rules, result, error)) &&
        bl_json_check(result, error) &&
        cli_show(call, config->lint ? &bl_findings_renderer : &bl_request_renderer, result, error);
    cJSON_Delete(result);
    bl_rules_free(&rules);
    return cli_status_of(ok);
}

static const cli_option options[] = {
    {{BL_PARAM(request_config, rules, "rules", PATH, NULL,
               "a CSV table of name, job_type and allocation")},
     .placeholder = "FILE"},
    {{BL_PARAM(request_config, type, "type", TEXT, BL_COMMAND_JOB_TYPE, "the job's type")},
     .placeholder = "TYPE"},
    {{BL_PARAM(request_config, name, "name", TEXT, "default", "the job's name")},
     .placeholder = "NAME"},
    {{BL_PARAM(request_config, set, "set", TEXT, NULL, "the value of a formula's variable")},
     "NAME=VALUE",
     .repeatable = true},
    {{BL_PARAM(request_config, lint, "lint", FLAG, NULL,
               "check the whole table against the house rules")},
     .placeholder = NULL},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_request = {
    .name = "request",
    .operands = "--rules FILE",
    .summary = "Show the resources that an allocation table gives a job",
    .description = "A name without a row of its own gets the `default` row of its type. To apply a "
                   "table to a whole log, give `run` or `compare` --requests FILE.",
    .examples = BL_CHOICES("request --rules rules.csv --name align --set samples=1000",
                           "request --rules rules.csv --lint"),
    .groups = BL_OPTIONS_FORMAT,
    .options = options,
    .config_size = sizeof(request_config),
    .run = request,
};
