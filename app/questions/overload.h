/* Whether the jobs that a run accepted ask for more than there is, of any resource, in the whole
 * machine or on the nodes of one queue. Then no policy keeps the queue from growing. */
#ifndef BL_APP_QUESTIONS_OVERLOAD_H
#define BL_APP_QUESTIONS_OVERLOAD_H

#include "app/questions/run.h"

/* Takes a result that has its "experiment", and a simulated run. It leaves the jobs that the run
 * rejected out of the offered load there, adds the list "overloads", and notes the worst. */
bool bl_add_overloads(const bl_experiment *experiment, const bl_run *run, cJSON *result,
                      bl_error *error);

#endif
