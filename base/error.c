#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_at(bl_error *error, size_t offset, const char *format, va_list arguments)
    BL_PRINTF(3, 0);

static void write_at(bl_error *error, size_t offset, const char *format, va_list arguments)
{
    vsnprintf(error->message + offset, sizeof error->message - offset, format, arguments);
    /* Messages quote users' files, whose control characters must not drive the terminal. */
    for (char *c = error->message + offset; *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n')
            *c = *c == '\t' ? ' ' : '?';
}

void bl_error_set(bl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(error, 0, format, arguments);
    va_end(arguments);
}

void bl_error_append(bl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(error, strlen(error->message), format, arguments);
    va_end(arguments);
}

void bl_error_prefix(bl_error *error, const char *format, ...)
{
    bl_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    write_at(error, 0, format, arguments);
    va_end(arguments);
    bl_error_append(error, ": %s", cause.message);
}

bool bl_error_is_memory(const bl_error *error)
{
    return strstr(error->message, BL_OUT_OF_MEMORY) || strstr(error->message, strerror(ENOMEM));
}

bool bl_fail_preferring_memory(bl_error *error)
{
    return errno == ENOMEM && bl_fail(error, BL_OUT_OF_MEMORY);
}
