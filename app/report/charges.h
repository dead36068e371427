/* The results of `charge`: one job's price, and a log's. */
#ifndef BL_APP_REPORT_CHARGES_H
#define BL_APP_REPORT_CHARGES_H

#include "app/report/render.h"

extern const bl_renderer bl_quote_renderer, bl_statement_renderer;

#endif
