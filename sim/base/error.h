/* How failures travel: a function that can fail returns false (or NULL) and fills a bl_error. */
#ifndef BL_SIM_BASE_ERROR_H
#define BL_SIM_BASE_ERROR_H

#include <stdbool.h>

#define BL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct bl_error {
    char message[2048]; /* where, the cause, and what to do about it */
} bl_error;

void bl_error_set(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* Puts "CONTEXT: " before the message, as it passes a caller that knows the file or option. */
void bl_error_prefix(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

void bl_error_append(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* Both are false, so that `return bl_fail(error, ...)` reports and fails in one line. */
#define bl_fail(error, ...) (bl_error_set(error, __VA_ARGS__), false)
#define bl_fail_in(error, ...) (bl_error_prefix(error, __VA_ARGS__), false)

#endif
