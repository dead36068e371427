/* What a job's run time may be, learnt from its user's finished jobs. */
#ifndef BL_POLICIES_PLANNER_FORECAST_H
#define BL_POLICIES_PLANNER_FORECAST_H

#include "base/memory.h"
#include "batchlab/request.h"

#define BL_FORECAST_POINTS 8
#define BL_HISTORY_LENGTH 32

/* Equally likely run times, in rising order. */
typedef struct bl_forecast {
    bl_time runtimes[BL_FORECAST_POINTS];
    bl_time presumed; /* the run time that the job's curve was drawn for; 0 if it holds for any */
    double scale;     /* the mean run time over that */
} bl_forecast;

typedef struct bl_history {
    struct bl_past_job {
        bl_time limit, runtime;
        int32_t cores;
    } jobs[BL_HISTORY_LENGTH]; /* a ring */

    size_t count;
} bl_history;

/* By user. All zeros knows nothing yet. The caller frees `items`. */
typedef BL_VEC(bl_history) bl_histories;

bool bl_histories_learn(bl_histories *histories, const bl_request *job, bl_time runtime,
                        bl_error *error);
bl_forecast bl_histories_forecast(const bl_histories *histories, const bl_request *job);

/* Sets `presumed`, and `scale` by the run times as they are now. */
void bl_forecast_presume(bl_forecast *forecast, bl_time presumed);

/* Moves the run times that fraction of the way to even steps up to the job's limit. A history says
 * too little of the long runs, which hold most value, to stake a job on its being short. */
void bl_forecast_widen(bl_forecast *forecast, const bl_request *job, double doubt);

#endif
