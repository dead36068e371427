#include "sim/base/error.h"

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
