/* --exaggerate: some users declare more value than their jobs have. */
#ifndef BL_MODELS_UTILITY_EXAGGERATION_H
#define BL_MODELS_UTILITY_EXAGGERATION_H

#include "sim/utility.h"

typedef struct bl_exaggeration {
    double share, factor;
} bl_exaggeration;

/* `share=S,factor=F`; either may be left out. */
bool bl_parse_exaggeration(const char *text, bl_exaggeration *exaggeration, bl_error *error);

/* Sets the utility's `exaggerates`, which the caller frees, and its `claim_factor`. With one seed,
 * a larger share keeps the users of a smaller one. */
bool bl_choose_exaggerators(bl_utility *utility, bl_exaggeration exaggeration, uint64_t seed,
                            bl_error *error);

#endif
