/* Help, made from the tables of commands, options and components. */
#ifndef BL_APP_CLI_HELP_H
#define BL_APP_CLI_HELP_H

#include <stdio.h>

#include "app/cli/command.h"

void cli_print_overview(FILE *out);
void cli_print_command_help(FILE *out, const cli_command *command);

/* A term, then its explanation in a column of its own. */
void cli_print_entry(FILE *out, int indent, const char *term, const char *explanation);

typedef struct cli_explanation {
    char text[1024];
} cli_explanation;

/* A parameter's help with its choices and default. `catalog` may be NULL. */
cli_explanation cli_explain(const bl_param *param, const bl_catalog *catalog);

#endif
