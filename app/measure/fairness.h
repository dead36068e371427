/* How a run's results are spread over its users. */
#ifndef BL_APP_MEASURE_FAIRNESS_H
#define BL_APP_MEASURE_FAIRNESS_H

#include "base/json.h"
#include "sim/utility.h"

typedef struct bl_user_sums {
    double offered, delivered, slowdown;
    size_t submitted, ran;
} bl_user_sums;

/* Adds the member "fairness", and "exaggeration" if that was asked for. `users` is indexed by the
 * log's user names. */
void bl_add_fairness(cJSON *run, const bl_user_sums *users, const bl_utility *utility);

#endif
