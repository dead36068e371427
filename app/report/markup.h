/* Users' text in HTML and SVG. */
#ifndef BL_APP_REPORT_MARKUP_H
#define BL_APP_REPORT_MARKUP_H

#include <stdio.h>

/* Safe in an element and in a quoted attribute. What XML cannot hold becomes '?'. */
void bl_put_markup(FILE *out, const char *text);

/* The same for the characters that begin within the first `bytes`. */
void bl_put_markup_within(FILE *out, const char *text, size_t bytes);

#endif
