/* What the answers for one job and for each queue share: the question, and the words for what an
 * answer rests on and for what it comes to. */
#ifndef BL_APP_QUESTIONS_EXPLAIN_WHAT_IF_H
#define BL_APP_QUESTIONS_EXPLAIN_WHAT_IF_H

#include "app/questions/run.h"

typedef struct bl_what_if {
    const bl_experiment *original;
    const bl_run *run; /* of the original */
    const bl_amendment *amendment;
} bl_what_if;

/* All zeros is empty. */
typedef struct bl_what_if_notes {
    bl_notes verdict, assumptions;
    bool is_moot;   /* the replay is blind to the priority that the change is about */
    bool can_judge; /* nothing that the figures leave out would decide whether it was worth it */
} bl_what_if_notes;

/* Adds "change" to the result, and begins the findings with what holds for any job. */
bool bl_findings_open(bl_what_if_notes *findings, const bl_what_if *what_if, cJSON *result,
                      bl_error *error);

/* Adds "verdict" and "assumptions" to the result, and frees the findings. */
void bl_findings_close(bl_what_if_notes *findings, cJSON *result);

/* The figures with the change, less those as submitted. NaN where nothing can be said. */
typedef struct bl_difference {
    double wait, charge, value;
} bl_difference;

/* What the faster of the two costs more for each hour that it saves. NaN unless it is dearer. */
double bl_charge_per_hour_saved(bl_difference difference);

/* Some sentences, returned by value. */
typedef struct bl_judgement {
    char text[400];
} bl_judgement;

/* What the time costs and whether it is worth that, each after a blank, as far as the figures say.
 */
bl_judgement bl_judge(bl_difference difference, const char *unit);

#endif
