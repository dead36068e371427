/* A study's summary for people and for spreadsheets. */
#ifndef BL_APP_REPORT_STUDY_H
#define BL_APP_REPORT_STUDY_H

#include "app/report/render.h"
#include "app/report/study_csv.h"

extern const bl_renderer bl_study_renderer;

#endif
