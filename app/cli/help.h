/* Help, made from the tables of commands, options and components. */
#ifndef BL_APP_CLI_HELP_H
#define BL_APP_CLI_HELP_H

#include <stdio.h>

#include "app/cli/command.h"
#include "base/units.h"

#define CLI_METRIC_SYNTAX                                                                          \
    "These are the numbers in a run's result, by the paths that --target and --format csv use. "   \
    "RESOURCE is any other resource of the machine, such as licenses.matlab."

#define CLI_COMPONENT_SYNTAX                                                                       \
    "Write a policy or model as name or name:key=value,...; see `batchlab list`."

void cli_print_command_help(FILE *out, const cli_command *command, cli_help help);

/* A term, then its explanation in a column of its own. */
void cli_print_entry(FILE *out, int indent, const char *term, const char *explanation);

typedef struct cli_explanation {
    char text[1024];
} cli_explanation;

/* A parameter's help with its choices and default. `catalog` may be NULL. */
cli_explanation cli_explain(const bl_param *param, const bl_catalog *catalog);

/* An option of a command, whichever table it comes from. */
typedef struct cli_listed_option {
    const bl_param *param;
    const char *placeholder; /* NULL if it takes no value */
    const bl_catalog *catalog;
    char letter;
    bool repeatable;
} cli_listed_option;

typedef void cli_option_printer(FILE *out, const cli_listed_option *option);

/* Every option of the command. */
void cli_list_options(FILE *out, const cli_command *command, cli_option_printer *print);
bl_label cli_option_term(const cli_listed_option *option);
cli_explanation cli_option_explanation(const cli_listed_option *option);

#endif
