/* What one job's place in a schedule comes to. */
#ifndef BL_APP_STUDY_SCORE_H
#define BL_APP_STUDY_SCORE_H

#include "app/study/experiment.h"
#include "sim/schedule.h"

/* For a rejected job, all but `offered` is zero. Times are seconds. */
typedef struct bl_score {
    double wait, elapsed, turnaround, bounded_slowdown;
    double offered, delivered;
    double charge;
    bool killed; /* stopped before it had done the work that its curve is for */
    bool late;   /* finished, but after its value had run out */
} bl_score;

bl_score bl_score_job(const bl_experiment *experiment, const bl_schedule *schedule, size_t index);

#endif
