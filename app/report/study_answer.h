/* What a study found, in sentences that its page and the terminal share. */
#ifndef BL_APP_REPORT_STUDY_ANSWER_H
#define BL_APP_REPORT_STUDY_ANSWER_H

#include <glib.h>

#include "base/json.h"

typedef struct bl_study_answer {
    GString *headline;   /* who wins, over all conditions */
    GString *terms;      /* what decides that, and what the baseline is; may be empty */
    GPtrArray *findings; /* of texts: one for each of the first few conditions */
} bl_study_answer;

bl_study_answer bl_answer_study(const cJSON *result);
void bl_study_answer_free(bl_study_answer *answer);

/* The cell of a row of a contest's "ranking". */
const cJSON *bl_ranked_cell(const cJSON *result, const cJSON *row);

#endif
