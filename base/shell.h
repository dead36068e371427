/* Text that a shell will read. */
#ifndef BL_BASE_SHELL_H
#define BL_BASE_SHELL_H

#include <glib.h>
#include <stdio.h>

/* Each adds one word for a POSIX shell, in quotes unless it needs none. */
void bl_append_shell_word(GString *text, const char *word);
void bl_put_shell_word(FILE *out, const char *word);

#endif
