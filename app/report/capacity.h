/* The result of `capacity`. */
#ifndef BL_APP_REPORT_CAPACITY_H
#define BL_APP_REPORT_CAPACITY_H

#include "app/report/render.h"

extern const bl_renderer bl_capacity_renderer;

#endif
