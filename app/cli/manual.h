/* The man page and the bash completion script, made from the same tables as the help. */
#ifndef BL_APP_CLI_MANUAL_H
#define BL_APP_CLI_MANUAL_H

#include <stdio.h>

#include "base/error.h"

/* The folder with the manual and the examples: the installation's, or else the source tree's. */
bool cli_print_docs_folder(FILE *out, bl_error *error);

void cli_print_man_page(FILE *out);
void cli_print_bash_completion(FILE *out);

#endif
