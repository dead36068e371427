/* All the rules that are worth trying for a log. */
#ifndef BL_APP_QUESTIONS_CALIBRATE_EVIDENCE_H
#define BL_APP_QUESTIONS_CALIBRATE_EVIDENCE_H

#include "app/questions/calibrate/survey.h"

typedef struct bl_evidence {
    bl_rulebook rules;
    bl_knowledge found;
} bl_evidence;

/* With `knows_size`, a pool stays one; with `knows_policy`, the order and backfilling are left
 * alone. It must be freed even if this fails. */
bool bl_evidence_init(bl_evidence *evidence, const bl_site_record *record, bool knows_size,
                      bool knows_policy, bl_error *error);
void bl_evidence_free(bl_evidence *evidence);

#endif
