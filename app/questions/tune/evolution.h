/* Where the next points come from: a (mu + lambda) evolution strategy on the axes' positions.
 *
 * Parents are drawn by rank from all that has been replayed, so the scale of the objective does not
 * matter. A child is a Gaussian step of a random width, a step of differential evolution (Storn and
 * Price, 1997), which follows a valley or the edge of a budget, or a cross of two parents. The best
 * settings tend to lie at the edge of a target, so near misses that would be better are parents
 * too, as in Ray and others' infeasibility driven algorithm (2009). */
#ifndef BL_APP_QUESTIONS_TUNE_EVOLUTION_H
#define BL_APP_QUESTIONS_TUNE_EVOLUTION_H

#include "app/questions/tune/goal.h"
#include "base/random.h"

/* Each list has its best first, but the front, which is only that of a purchase. */
typedef struct bl_parents {
    bl_candidates ranked, near_misses, front;
} bl_parents;

/* `known` is not empty. The parents must be freed even if this fails. */
bool bl_parents_init(bl_parents *parents, const bl_goal *goal, const bl_candidates *known,
                     bl_error *error);
void bl_parents_free(bl_parents *parents);

bl_tuning_point bl_breed(const bl_space *space, const bl_parents *parents, gsl_rng *random);

/* The best point, perhaps moved a short way along one axis. */
bl_tuning_point bl_nudge_best(const bl_space *space, const bl_parents *parents, gsl_rng *random);

/* Every point is as likely. */
bl_tuning_point bl_draw_point(const bl_space *space, gsl_rng *random);

/* Moves a point some of the way back to the present, which makes a purchase cheaper. */
void bl_retreat(const bl_space *space, bl_tuning_point *point, gsl_rng *random);

#endif
