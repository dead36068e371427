/* How failures travel: a function that can fail returns false (or NULL) and fills a bl_error. */
#ifndef BATCHLAB_ERROR_H
#define BATCHLAB_ERROR_H

#include <stdbool.h>

/* Marks what the library exports; everything else is hidden. */
#define BL_API __attribute__((visibility("default")))

#define BL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct bl_error {
    char message[2048]; /* where, the cause, and what to do about it */
} bl_error;

BL_API void bl_error_set(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* It is false, so that `return bl_fail(error, ...)` reports and fails in one line. */
#define bl_fail(error, ...) (bl_error_set(error, __VA_ARGS__), false)

#endif
