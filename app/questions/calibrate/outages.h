/* Stoppages of the whole machine, read off the log.
 *
 * A stoppage is a lull, in which next to nothing starts although jobs have plain room, and which
 * ends with those jobs starting. It was announced if the scheduler plainly saw it coming: no job
 * that had started could run into it by its limit, and every job that could end before it started.
 *
 *     announced       [==job==]...limit|                 |[==]
 *                        [==job====]..|    outage        |[======]
 *     unannounced     [==job==]......|..limit            |[==]
 *                        [==job======|==]     outage     |[======] */
#ifndef BL_APP_QUESTIONS_CALIBRATE_OUTAGES_H
#define BL_APP_QUESTIONS_CALIBRATE_OUTAGES_H

#include "app/questions/calibrate/survey.h"

bool bl_find_outages(bl_shortfalls *outages, const bl_site_record *record, const bl_survey *survey,
                     bl_error *error);
bool bl_add_outage_rule(bl_rulebook *rules, const bl_shortfalls *outages,
                        const bl_site_record *record, bl_error *error);

#endif
