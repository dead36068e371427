/* Text that a shell will read. */
#ifndef BL_APP_CLI_SHELL_H
#define BL_APP_CLI_SHELL_H

#include <stdio.h>

/* Writes one word for a POSIX shell, in quotes unless it needs none. */
void cli_put_shell_word(FILE *out, const char *word);

#endif
