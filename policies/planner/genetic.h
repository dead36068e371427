/* Lee and Snavely's genetic search over orderings (HPDC 2007). Their settings are not public; the
 * selection and replacement here are ours. */
#ifndef BL_POLICIES_PLANNER_GENETIC_H
#define BL_POLICIES_PLANNER_GENETIC_H

#include "base/random.h"
#include "policies/planner/ordering.h"

#define BL_POPULATION_MAX 256

typedef struct bl_genetic_settings {
    int64_t population, generations;
    int64_t patience; /* generations without a better best, after which the search ends */
    double mutation;  /* the chance that a child has two jobs swapped */
    /* Each job is first tried at the front of the best order, and breeding follows only if that
     * helped. */
    bool promotes;
} bl_genetic_settings;

/* Uses at most population x (generations + 1) evaluations, and one for each job if it promotes. */
void bl_genetic_search(const bl_ordering_problem *problem, const bl_genetic_settings *settings,
                       gsl_rng *rng, bl_ordering *best);

#endif
