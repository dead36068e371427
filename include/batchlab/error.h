/* How failures travel: a function that can fail returns false (or NULL) and fills a bl_error.
 *
 * Ownership: the caller provides the bl_error, usually on its stack, and need not initialise it. It
 * points to nothing, so it is copied by assignment and never freed. No function keeps its address.
 *
 * Failure: its contents mean something only after a call has failed; a call that succeeds may have
 * written to it too. The functions here cannot fail. They allocate nothing, and cut short a message
 * that does not fit.
 *
 * Threads: there is no shared error state. Each thread uses a bl_error of its own. */
#ifndef BATCHLAB_ERROR_H
#define BATCHLAB_ERROR_H

#include <stdbool.h>

/* Marks what the library exports; everything else is hidden. */
#define BL_API __attribute__((visibility("default")))

#define BL_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef struct bl_error {
    /* Where, the cause, and what to do about it, ending in a NUL. A plug-in may write it directly.
     */
    char message[2048];
} bl_error;

/* What a program can tell about a failure without reading its message. Kinds may be added. */
typedef enum bl_error_kind {
    BL_ERROR_GENERAL, /* most often, something is wrong with the input */
    BL_ERROR_MEMORY,  /* memory ran out, so the same call may succeed when there is more */
} bl_error_kind;

/* Replaces the message, and makes the kind BL_ERROR_GENERAL. Control characters other than newlines
 * are replaced. No argument may point into `error`. */
BL_API void bl_error_set(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* The kind of a failure. It is BL_ERROR_GENERAL for any message that was written directly. */
BL_API bl_error_kind bl_error_kind_of(const bl_error *error);

/* It is false, so that `return bl_fail(error, ...)` reports and fails in one line. */
#define bl_fail(error, ...) (bl_error_set(error, __VA_ARGS__), false)

#endif
