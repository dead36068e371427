/* From a command line to a call. */
#include <stdio.h>
#include <string.h>

#include "app/cli/command.h"
#include "base/names.h"
#include "base/spec.h"
#include "base/suggest.h"
#include "base/units.h"

typedef struct parser {
    const cli_command *command;
    cli_call *call;
    char **rest;
    char name[64];
    const char *attached; /* the value in --name=value */
} parser;

static const char *take_value(parser *self, const bl_param *param, bl_error *error)
{
    if (self->attached)
        return self->attached;
    if (param && param->type == BL_PARAM_FLAG)
        return "yes";
    if (*self->rest && strncmp(*self->rest, "--", 2) != 0)
        return *self->rest++;
    bl_error_set(error, "--%s needs a value", param ? param->name : self->name);
    return NULL;
}

static bool set_own_option(parser *self, const cli_option *option, bl_error *error)
{
    cli_value value = {option, take_value(self, &option->param, error)};
    if (!value.text)
        return false;
    if (!bl_param_set(&option->param, self->call->config, value.text, error))
        return bl_fail_in(error, "--%s", option->param.name);
    return bl_vec_push(&self->call->values, value, error);
}

static bool parse_option(parser *self, const char *argument, bl_error *error)
{
    const char *name = argument + (argument[1] == '-' ? 2 : 1), *equals = strchr(name, '=');
    snprintf(self->name, sizeof self->name, "%.*s", (int)strcspn(name, "="), name);
    self->attached = equals ? equals + 1 : NULL;
    name = self->name;

    bl_suggestion suggestion = {.unknown = name};
    for (const cli_option *own = self->command->options; own && own->param.name; own++) {
        if (strcmp(own->param.name, name) == 0 ||
            (own->letter && name[0] == own->letter && !name[1]))
            return set_own_option(self, own, error);
        bl_suggestion_offer(&suggestion, own->param.name);
    }
    for (const bl_option *option = bl_option_table; option->param.name; option++) {
        bool taken = option->group & self->command->groups;
        if (taken)
            bl_suggestion_offer(&suggestion, option->param.name);
        if (strcmp(option->param.name, name) != 0)
            continue;
        if (!taken)
            return bl_fail(error, "--%s does not apply to %s", name, self->command->name);
        const char *text = take_value(self, &option->param, error);
        return text && bl_scenario_set(&self->call->scenario, name, text, error);
    }
    if (self->command->groups & BL_OPTIONS_LOG) {
        if (strcmp(name, "scenario") == 0)
            return (self->call->scenario_path = take_value(self, NULL, error)) != NULL;
        bl_suggestion_offer(&suggestion, "scenario");
    }
    if (equals && cli_help_asked_by(bl_labelf("--%s", name).text))
        return bl_fail(error, "--%s takes no value", name);
    bl_suggestion_offer(&suggestion, "help");
    bl_suggestion_offer(&suggestion, "help-all");
    return suggestion.nearest
               ? bl_fail(error, "unknown option --%s; did you mean --%s?", name, suggestion.nearest)
               : bl_fail(error, "unknown option --%s", name);
}

static bool parse_arguments(parser *self, bl_error *error)
{
    bool options_ended = false, ok = true;
    while (ok && *self->rest) {
        const char *argument = *self->rest++;
        if (!options_ended && strcmp(argument, "--") == 0)
            options_ended = true;
        else if (!options_ended && argument[0] == '-' && argument[1])
            ok = parse_option(self, argument, error);
        else if (self->command->operands_are_logs)
            ok = bl_scenario_set(&self->call->scenario, "log", argument, error);
        else
            ok = bl_vec_push(&self->call->operands, argument, error);
    }
    return ok;
}

static bool read_scenario_under_flags(cli_call *call, bl_error *error)
{
    bl_scenario flags = call->scenario;
    call->scenario = (bl_scenario){0};
    bool ok = bl_scenario_read(&call->scenario, call->scenario_path, error) &&
              bl_scenario_override(&call->scenario, &flags, error);
    bl_scenario_free(&flags);
    return ok;
}

cli_help cli_help_asked_by(const char *argument)
{
    if (strcmp(argument, "--help-all") == 0)
        return CLI_FULL_HELP;
    return bl_is_one_of(argument, BL_CHOICES("--help", "-h")) ? CLI_SHORT_HELP : CLI_NO_HELP;
}

cli_status cli_parse(const cli_command *command, char **arguments, cli_call *call, bl_error *error)
{
    *call = (cli_call){.command_name = command->name,
                       .arguments = arguments,
                       .config = bl_alloc(1, command->config_size, error)};
    if (!call->config)
        return CLI_FAILED;
    for (char **argument = arguments; *argument && strcmp(*argument, "--") != 0; argument++)
        if (cli_help_asked_by(*argument) > call->help)
            call->help = cli_help_asked_by(*argument);
    if (call->help)
        return CLI_DONE;
    for (const cli_option *own = command->options; own && own->param.name; own++)
        if (own->param.preset && !bl_param_set(&own->param, call->config, own->param.preset, error))
            return CLI_FAILED;
    if (!parse_arguments(&(parser){.command = command, .call = call, .rest = arguments}, error))
        return CLI_BAD_USAGE;
    return cli_status_of(!call->scenario_path || read_scenario_under_flags(call, error));
}

void cli_call_free(cli_call *call)
{
    bl_scenario_free(&call->scenario);
    free(call->operands.items);
    free(call->more_scenarios.items);
    free(call->values.items);
    free(call->config);
}

const char *cli_repeated(const cli_call *call, const char *name, size_t n)
{
    for (size_t i = 0; i < call->values.count; i++)
        if (strcmp(call->values.items[i].option->param.name, name) == 0 && n-- == 0)
            return call->values.items[i].text;
    return NULL;
}
