#include "base/csv_write.h"

#include <string.h>

bool bl_csv_needs_apostrophe(const char *text)
{
    text += strspn(text, "' \t\r\n");
    return *text && strchr("=+-@", *text);
}

void bl_csv_write_text(FILE *out, const char *text)
{
    size_t length = strlen(text);
    /* Semicolons and tabs separate cells in some spreadsheets, and readers trim bare blanks. */
    bool quoted =
        strpbrk(text, ",;\t\"\r\n") || (length > 0 && (*text == ' ' || text[length - 1] == ' '));
    if (quoted)
        fputc('"', out);
    if (bl_csv_needs_apostrophe(text))
        fputc('\'', out);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fwrite(text, 1, (size_t)(quote + 1 - text), out);
        fputc('"', out);
    }
    fputs(text, out);
    if (quoted)
        fputc('"', out);
}
