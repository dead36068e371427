/* The man page and the bash completion script, made from the same tables as the help. */
#ifndef BL_APP_CLI_MANUAL_H
#define BL_APP_CLI_MANUAL_H

#include <stdio.h>

#define CLI_METRIC_SYNTAX                                                                          \
    "These are the numbers in a run's result, by the paths that --target and --format csv use. "   \
    "RESOURCE is any other resource of the machine, such as licenses.matlab."

void cli_print_man_page(FILE *out);
void cli_print_bash_completion(FILE *out);

#endif
