/* Adding to an error as it travels up. */
#ifndef BL_BASE_ERROR_H
#define BL_BASE_ERROR_H

#include "batchlab/error.h"

/* Puts "CONTEXT: " before the message, as it passes a caller that knows the file or option. */
void bl_error_prefix(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

void bl_error_append(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* Like bl_fail, it is false. */
#define bl_fail_in(error, ...) (bl_error_prefix(error, __VA_ARGS__), false)

#define BL_OUT_OF_MEMORY "out of memory; use fewer jobs or threads"

/* For a caller that shrugs off other failures: this one must always be passed on. */
bool bl_error_is_memory(const bl_error *error);

/* For a failure that may stem from code that can only say no, such as a recogniser or cJSON's
 * parser. If errno, cleared beforehand, shows that memory ran out, that becomes the message. It is
 * false. */
bool bl_fail_preferring_memory(bl_error *error);

#endif
