/* The results of `request`. */
#ifndef BL_APP_REPORT_REQUEST_H
#define BL_APP_REPORT_REQUEST_H

#include "app/report/render.h"

extern const bl_renderer bl_request_renderer, bl_findings_renderer;

#endif
