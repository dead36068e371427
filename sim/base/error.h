/* Adding to an error as it travels up. */
#ifndef BL_SIM_BASE_ERROR_H
#define BL_SIM_BASE_ERROR_H

#include "batchlab/error.h"

/* Puts "CONTEXT: " before the message, as it passes a caller that knows the file or option. */
void bl_error_prefix(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

void bl_error_append(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* Like bl_fail, it is false. */
#define bl_fail_in(error, ...) (bl_error_prefix(error, __VA_ARGS__), false)

#endif
