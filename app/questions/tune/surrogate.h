/* A guess at what a point would come to, from the replays so far, so that of many children only the
 * most promising are replayed. It only chooses what to try, and no guess is ever reported.
 *
 * It is Gaussian process regression (Rasmussen and Williams, 2006), once for the objective's rank
 * and once for the margin by which the targets are met. */
#ifndef BL_APP_QUESTIONS_TUNE_SURROGATE_H
#define BL_APP_QUESTIONS_TUNE_SURROGATE_H

#include "app/questions/tune/goal.h"

typedef struct bl_surrogate bl_surrogate;

/* `ranked` has the best first, and is borrowed. The caller frees the surrogate with free(). */
bl_surrogate *bl_surrogate_fit(const bl_space *space, const bl_goal *goal,
                               const bl_candidates *ranked, bl_error *error);

/* The expected improvement on the best so far, times the chance of meeting the targets (Schonlau
 * and others, 1998). More is better. */
double bl_surrogate_promise(const bl_surrogate *surrogate, const bl_tuning_point *point);

#endif
