/* The man page and the bash completion script, made from the same tables as the help. */
#ifndef BL_APP_CLI_MANUAL_H
#define BL_APP_CLI_MANUAL_H

#include <stdio.h>

void cli_print_man_page(FILE *out);
void cli_print_bash_completion(FILE *out);

#endif
