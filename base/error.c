/* The size of a bl_error is part of the plug-in ABI, and all of it is the message. So the kind is
 * kept in a seal over the message's last few bytes, which our own messages stop short of.
 *
 * A plug-in may write a message directly, and leave there an old seal, bytes that were never set,
 * or its own text. The seal therefore holds a hash of the message that it was made for, and counts
 * only while that still matches. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"

typedef struct seal {
    uint32_t kind, hash;
} seal;

enum {
    TEXT_ROOM = sizeof(bl_error) - sizeof(seal)
};

static size_t text_length(const bl_error *error)
{
    return strnlen(error->message, TEXT_ROOM - 1);
}

static uint32_t hash_of(const bl_error *error, uint32_t kind)
{
    return bl_hash(error->message, text_length(error)) ^ kind;
}

static void set_kind(bl_error *error, bl_error_kind kind)
{
    seal fresh = {kind, hash_of(error, kind)};
    memcpy(error->message + TEXT_ROOM, &fresh, sizeof fresh);
}

bl_error_kind bl_error_kind_of(const bl_error *error)
{
    seal found;
    memcpy(&found, error->message + TEXT_ROOM, sizeof found);
    return found.hash == hash_of(error, found.kind) ? found.kind : BL_ERROR_GENERAL;
}

static void write_at(bl_error *error, size_t offset, bl_error_kind kind, const char *format,
                     va_list arguments) BL_PRINTF(4, 0);

static void write_at(bl_error *error, size_t offset, bl_error_kind kind, const char *format,
                     va_list arguments)
{
    vsnprintf(error->message + offset, TEXT_ROOM - offset, format, arguments);
    /* Messages quote users' files, whose control characters must not drive the terminal. */
    for (char *c = error->message + offset; *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n')
            *c = *c == '\t' ? ' ' : '?';
    set_kind(error, kind);
}

void bl_error_set(bl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(error, 0, BL_ERROR_GENERAL, format, arguments);
    va_end(arguments);
}

void bl_error_append(bl_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(error, text_length(error), bl_error_kind_of(error), format, arguments);
    va_end(arguments);
}

void bl_error_prefix(bl_error *error, const char *format, ...)
{
    bl_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    write_at(error, 0, bl_error_kind_of(&cause), format, arguments);
    va_end(arguments);
    bl_error_append(error, ": %.*s", (int)text_length(&cause), cause.message);
}

void bl_error_set_system(bl_error *error, int cause, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(error, 0, cause == ENOMEM ? BL_ERROR_MEMORY : BL_ERROR_GENERAL, format, arguments);
    va_end(arguments);
    bl_error_append(error, ": %s", strerror(cause));
}

void bl_error_set_memory(bl_error *error)
{
    bl_error_set(error, BL_OUT_OF_MEMORY);
    set_kind(error, BL_ERROR_MEMORY);
}

bool bl_fail_preferring_memory(bl_error *error)
{
    return errno == ENOMEM && bl_fail_memory(error);
}
