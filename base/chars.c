#include "base/chars.h"

bool bl_chars_add_part(bl_chars *chars, const char *text, size_t length, bl_error *error)
{
    if (!bl_vec_reserve(chars, chars->count + length + 1, error))
        return false;
    memcpy(chars->items + chars->count, text, length);
    chars->count += length;
    chars->items[chars->count] = '\0';
    return true;
}

char *bl_strip(char *text, const char *marks)
{
    text += strspn(text, marks);
    for (size_t length = strlen(text); length > 0 && strchr(marks, text[length - 1]);)
        text[--length] = '\0';
    return text;
}
