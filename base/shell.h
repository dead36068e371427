/* Text that a shell will read. */
#ifndef BL_BASE_SHELL_H
#define BL_BASE_SHELL_H

#include <stdio.h>

/* Writes one word for a POSIX shell, in quotes unless it needs none. */
void bl_put_shell_word(FILE *out, const char *word);

#endif
