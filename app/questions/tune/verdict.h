/* The findings in words, claiming no more than they show. */
#ifndef BL_APP_QUESTIONS_TUNE_VERDICT_H
#define BL_APP_QUESTIONS_TUNE_VERDICT_H

#include "app/questions/tune/findings.h"

/* Adds "decision", "reason", "verdict" and "cautions" to `tuning`. */
bool bl_add_decision(const bl_findings *findings, cJSON *tuning, bl_error *error);

#endif
