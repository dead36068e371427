/* The result of `calibrate`. */
#ifndef BL_APP_REPORT_CALIBRATION_H
#define BL_APP_REPORT_CALIBRATION_H

#include "app/report/render.h"

extern const bl_renderer bl_calibration_renderer;

#endif
