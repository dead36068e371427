/* A study's axes and their levels in words that a reader of its page can follow. */
#ifndef BL_APP_QUESTIONS_SWEEP_CAPTIONS_H
#define BL_APP_QUESTIONS_SWEEP_CAPTIONS_H

#include "app/questions/sweep/study.h"
#include "base/units.h"

/* "demand", for resample.scale. */
bl_title bl_axis_title(const bl_axis *axis);

/* Adds the objects "labels" and "captions", each with a member for every axis. A label is the value
 * as the study has it, such as 1.6. A caption stands by itself: "60% more GPU jobs". */
bool bl_describe_cell(const bl_study *study, size_t cell, cJSON *object, bl_error *error);

/* Its captions, joined and in quotes. The caller frees it. */
char *bl_name_cell(const bl_study *study, size_t cell, bl_error *error);

#endif
