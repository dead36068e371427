/* The words and units of the trade, beyond metrics and policies, as a lay reader needs them. */
#ifndef BL_APP_REPORT_HTML_VOCABULARY_H
#define BL_APP_REPORT_HTML_VOCABULARY_H

#include <stdint.h>

typedef struct bl_word {
    const char *term;
    /* What shows that a text uses it, with | between alternatives. Each is the start of a word or,
     * after #, all that follows a number. */
    const char *signs;
    const char *meaning; /* without the last full stop; it uses no earlier term */
} bl_word;

extern const bl_word bl_words[]; /* ends with {0} */

/* A bit for each of those. */
typedef uint64_t bl_word_set;

/* Adds those that the text uses. It may be NULL. */
void bl_find_words(bl_word_set *set, const char *text);

#endif
