/* The markup of a page's figures. */
#ifndef BL_APP_REPORT_HTML_FIGURES_H
#define BL_APP_REPORT_HTML_FIGURES_H

#include "app/report/html/page.h"

bool bl_put_figures(FILE *out, const bl_page *page, bl_error *error);

#endif
