/* An outline's texts as HTML. */
#ifndef BL_APP_REPORT_HTML_PROSE_H
#define BL_APP_REPORT_HTML_PROSE_H

#include "app/report/outline.h"

/* The warnings, the answer, the findings, the caveats and the remarks. */
void bl_put_opening(FILE *out, const bl_outline *outline);

/* The lead is the part of the body that goes before the charts. It ends at the index that this
 * returns: that of the first title, other than a heading that opens the body. */
size_t bl_lead_end(const bl_outline *outline);

/* The block at an index, if it is a text of the body. */
void bl_put_body_text(FILE *out, const bl_outline *outline, size_t index);

/* The notes and the glossary. */
void bl_put_closing(FILE *out, const bl_outline *outline);

#endif
