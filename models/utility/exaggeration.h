/* --exaggerate: some users declare more value than their jobs have. */
#ifndef BL_MODELS_UTILITY_EXAGGERATION_H
#define BL_MODELS_UTILITY_EXAGGERATION_H

#include "sim/utility.h"

typedef struct bl_exaggeration {
    double fraction; /* of the users */
    double factor;   /* by which they multiply their jobs' value */
} bl_exaggeration;

/* Reads `share=S,factor=F`, in which either setting may be left out. */
bool bl_parse_exaggeration(const char *text, bl_exaggeration *exaggeration, bl_error *error);

/* Sets the utility's `exaggerates`, which the caller frees, and its `claim_factor`. With one seed,
 * a larger fraction keeps the users of a smaller one. */
bool bl_choose_exaggerators(bl_utility *utility, bl_exaggeration exaggeration, uint64_t seed,
                            bl_error *error);

#endif
