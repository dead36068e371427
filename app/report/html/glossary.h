/* The glossary of a page, which has what its text, tables and charts use and nothing else. */
#ifndef BL_APP_REPORT_HTML_GLOSSARY_H
#define BL_APP_REPORT_HTML_GLOSSARY_H

#include "app/report/html/page.h"

/* Adds terms to a page that is otherwise complete: policies from their descriptors, columns and
 * axes from the catalog of metrics, and then the words and units that any of those use. */
void bl_page_add_glossary(bl_page *page);

#endif
