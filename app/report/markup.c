#include "app/report/markup.h"

#include <stdbool.h>
#include <string.h>

#include "base/utf8.h"

void bl_put_markup_within(FILE *out, const char *text, size_t bytes)
{
    for (const char *end = text + bytes; text < end;) {
        size_t length = bl_utf8_length(text);
        bool is_noncharacter =
            strncmp(text, "\xEF\xBF\xBE", 3) == 0 || strncmp(text, "\xEF\xBF\xBF", 3) == 0;
        if (length == 0 || is_noncharacter || ((unsigned char)*text < ' ' && *text != '\n'))
            fputc('?', out);
        else if (strchr("&<>\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, length, out);
        text += length ? length : 1;
    }
}

void bl_put_markup(FILE *out, const char *text)
{
    bl_put_markup_within(out, text, strlen(text));
}
