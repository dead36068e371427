/* Measured slowdowns of pairs of applications, and a fit that predicts the other pairs. */
#ifndef BL_MODELS_INTERFERENCE_PAIRS_H
#define BL_MODELS_INTERFERENCE_PAIRS_H

#include "models/interference/apps.h"

typedef struct bl_pairs {
    bl_apps apps;      /* those that the file names, each with weight 1 */
    double *slowdowns; /* of i beside j at i x count + j; 0 if it was not measured */
} bl_pairs;

/* Reads the rows of `pool`, which may be NULL if there is only one. A pair that is repeated gets
 * its mean. Applications in `known` keep their other traits. Free it even if this fails. */
bool bl_pairs_read(bl_pairs *pairs, const char *path, const char *pool, const bl_apps *known,
                   bl_error *error);
void bl_pairs_free(bl_pairs *pairs);

/* Replaces each 0 of a `count` x `count` table by base_i + sensitivity_i x pressure_j, fitted to
 * the other entries, of which there must be one, and kept within their range. */
bool bl_pairs_predict(double *slowdowns, size_t count, bl_error *error);

#endif
