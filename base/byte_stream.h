/* The lower half of the text layer: a file's bytes, inflated and in UTF-8. Errors name no file. */
#ifndef BL_BASE_BYTE_STREAM_H
#define BL_BASE_BYTE_STREAM_H

#include <stddef.h>

#include "base/error.h"

typedef struct bl_byte_stream bl_byte_stream;

/* A NULL path is standard input. */
bl_byte_stream *bl_byte_stream_open(const char *path, bl_error *error);
void bl_byte_stream_close(bl_byte_stream *stream);

/* `room` must hold any one character. *count is 0 only at the end of the file. */
bool bl_byte_stream_read(bl_byte_stream *stream, char *bytes, size_t room, size_t *count,
                         bl_error *error);

#endif
