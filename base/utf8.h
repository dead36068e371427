/* Names in logs and on command lines may be in any encoding; what we write must be UTF-8. */
#ifndef BL_BASE_UTF8_H
#define BL_BASE_UTF8_H

#include <stddef.h>

/* The bytes in the character at `text`, or 0 if it is not valid UTF-8. */
size_t bl_utf8_length(const char *text);

/* Where the character that holds the byte at `at` begins, so that a cut there leaves it whole. */
size_t bl_utf8_start(const char *text, size_t at);

/* Replaces each byte that is not part of a valid character by '?'. */
void bl_utf8_mend(char *text);

/* The number of characters, which is the width on a terminal for most scripts. A byte that is
 * not part of a valid character counts as one. */
size_t bl_utf8_count(const char *text);
size_t bl_utf8_count_within(const char *text, size_t bytes);

#endif
