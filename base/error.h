/* Adding to an error as it travels up, and giving it a kind. batchlab/error.h has the contract. */
#ifndef BL_BASE_ERROR_H
#define BL_BASE_ERROR_H

#include <errno.h>

#include "batchlab/error.h"

/* Puts "CONTEXT: " before the message, as it passes a caller that knows the file or option. Like
 * bl_error_append, it keeps the error's kind. */
void bl_error_prefix(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

void bl_error_append(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* Like bl_error_set, for a call to the system that failed with the error number `cause`. It adds
 * ": " and the system's words for that, and gives ENOMEM the kind BL_ERROR_MEMORY. */
void bl_error_set_system(bl_error *error, int cause, const char *format, ...) BL_PRINTF(3, 4);

#define BL_OUT_OF_MEMORY "out of memory; use fewer jobs or threads"

void bl_error_set_memory(bl_error *error);

/* Like bl_fail, these are false. */
#define bl_fail_in(error, ...) (bl_error_prefix(error, __VA_ARGS__), false)
#define bl_fail_errno(error, ...) (bl_error_set_system(error, errno, __VA_ARGS__), false)
#define bl_fail_memory(error) (bl_error_set_memory(error), false)

/* A caller that shrugs off other failures must always pass this one on. */
static inline bool bl_error_is_memory(const bl_error *error)
{
    return bl_error_kind_of(error) == BL_ERROR_MEMORY;
}

/* For a failure that may stem from code that can only say no, such as a recogniser or cJSON's
 * parser. If errno, cleared beforehand, shows that memory ran out, that becomes the error. It is
 * false. */
bool bl_fail_preferring_memory(bl_error *error);

#endif
