/* What a capacity search is asked. */
#ifndef BL_APP_QUESTIONS_CAPACITY_QUESTION_H
#define BL_APP_QUESTIONS_CAPACITY_QUESTION_H

#include "app/questions/capacity/axis.h"
#include "app/questions/capacity/samples.h"
#include "app/questions/target.h"

typedef struct bl_capacity_question {
    bl_capacity_axis axis; /* parsed, but not yet settled */
    bl_target targets[BL_TARGETS_MAX];
    size_t target_count;
    bool exhaustive;
    int64_t replications; /* from 1 to BL_SAMPLES_MAX */
    double confidence;    /* that replications should give the answer; from 0.5 to below 1 */
} bl_capacity_question;

#endif
