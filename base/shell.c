#include "base/shell.h"

#include <string.h>

void bl_append_shell_word(GString *text, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=,+%@";
    char *quoted = *word && word[strspn(word, plain)] == '\0' ? NULL : g_shell_quote(word);
    g_string_append(text, quoted ? quoted : word);
    g_free(quoted);
}

void bl_put_shell_word(FILE *out, const char *word)
{
    GString *text = g_string_new(NULL);
    bl_append_shell_word(text, word);
    fputs(text->str, out);
    g_string_free(text, TRUE);
}
