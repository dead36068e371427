/* The lower half of the text layer: a file's bytes, inflated and in UTF-8. Errors name no file. */
#ifndef BL_BASE_BYTE_STREAM_H
#define BL_BASE_BYTE_STREAM_H

#include <stddef.h>

#include "base/error.h"

typedef struct bl_byte_stream bl_byte_stream;

/* A NULL path is standard input. Gives NULL if the file cannot be opened or its start cannot be
 * read. The caller closes it; closing NULL does nothing. */
bl_byte_stream *bl_byte_stream_open(const char *path, bl_error *error);
void bl_byte_stream_close(bl_byte_stream *stream);

/* Reads up to `room` bytes, which must be enough for any one character. *count is 0 only at the end
 * of the file. Fails if reading does, or if the gzip data or UTF-16 text is damaged or truncated.
 */
bool bl_byte_stream_read(bl_byte_stream *stream, char *bytes, size_t room, size_t *count,
                         bl_error *error);

/* How much of the file has been read; 0 if its size is unknown, as a pipe's is. */
double bl_byte_stream_fraction(const bl_byte_stream *stream);

#endif
