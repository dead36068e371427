/* Where a log shows what its scenario says cannot happen. Either the configuration has changed
 * since, or it is not that of this log. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_CONTRADICTIONS_H
#define BL_APP_QUESTIONS_CALIBRATE_CONTRADICTIONS_H

#include "app/questions/calibrate/record.h"

/* Adds a sentence for each: of the machine's size, of each queue's nodes and limits, of --limit,
 * and of outages. */
bool bl_find_contradictions(bl_notes *sentences, const bl_site_record *record, bl_error *error);

#endif
