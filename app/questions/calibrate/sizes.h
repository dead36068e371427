/* Times when the machine was smaller than it is said to be, read off the log.
 *
 * Low use is no evidence, as there may have been no demand. A size shows as a ceiling that use
 * comes back to, for a day or more, while jobs wait that the whole machine would have had room for.
 */
#ifndef BL_APP_QUESTIONS_CALIBRATE_SIZES_H
#define BL_APP_QUESTIONS_CALIBRATE_SIZES_H

#include "app/questions/calibrate/survey.h"

bool bl_find_sizes(bl_shortfalls *sizes, const bl_site_record *record, const bl_survey *survey,
                   bl_error *error);
bool bl_add_size_rule(bl_rulebook *rules, const bl_shortfalls *sizes, const bl_site_record *record,
                      bl_error *error);

#endif
