/* The one way to read a text file: plain or gzip, UTF-8 or UTF-16, with any line ending. */
#ifndef BL_BASE_TEXT_H
#define BL_BASE_TEXT_H

#include <stddef.h>

#include "base/error.h"
#include "base/progress.h"

#define BL_LINE_MAX ((size_t)1 << 20)

typedef struct bl_text bl_text;

/* "-" is standard input. Gives NULL, with an error that names the file, if it cannot be read or is
 * not text. The caller closes it; closing NULL does nothing. */
bl_text *bl_text_open(const char *path, bl_error *error);
void bl_text_close(bl_text *text);

/* From now on `progress` hears how much of the file has been read. It is borrowed. */
void bl_text_watch(bl_text *text, const bl_progress *progress);

/* The file as messages name it, and the number of the line last read. */
const char *bl_text_name(const bl_text *text);
size_t bl_text_line_number(const bl_text *text);

/* The start of the file (some 64 KiB, ending in a NUL), for recognising its format. Call it before
 * reading; it consumes nothing. */
const char *bl_text_peek(const bl_text *text);

/* Sets *line to the next line without its ending, or to NULL at the end of the file. The line ends
 * in a NUL, may be changed in place, and lasts until the next call. A damaged or truncated gzip
 * file is an error, never a shorter file. */
bool bl_text_read_line(bl_text *text, char **line, size_t *length, bl_error *error);

/* The first remembers the place before the next line, and the second goes back to it, so that lines
 * can be read again. They must not be changed meanwhile, and are held in memory until the next
 * mark.
 */
void bl_text_mark(bl_text *text);
void bl_text_rewind(bl_text *text);

/* The next bytes, wherever lines end; *length is 0 at the end of the file. They last until the next
 * call, and their lines are not counted. */
bool bl_text_read_block(bl_text *text, const char **block, size_t *length, bl_error *error);

/* A whole file of at most `limit` bytes, whatever its lines' length. The caller frees it. NULL
 * means failure. */
char *bl_text_read_all(const char *path, size_t limit, bl_error *error);

/* Puts "FILE:LINE: " before the error, and is false. */
#define bl_text_blame(text, error)                                                                 \
    bl_fail_in(error, "%s:%zu", bl_text_name(text), bl_text_line_number(text))

#endif
