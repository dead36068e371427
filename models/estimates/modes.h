/* The histogram of requests in the model of Tsafrir, Etsion and Feitelson (JSSPP 2005). */
#ifndef BL_MODELS_ESTIMATES_MODES_H
#define BL_MODELS_ESTIMATES_MODES_H

#include <stddef.h>

#include "base/random.h"
#include "batchlab/time.h"

enum {
    BL_MODES_MAX = 565
};

/* The fraction of jobs that request one of the twenty popular values. */
#define BL_HEAD_FRACTION 0.89

typedef struct bl_mode {
    bl_time time;
    double fraction;
    size_t jobs;
} bl_mode;

typedef struct bl_modes {
    bl_mode items[BL_MODES_MAX];
    size_t count;
} bl_modes;

/* Distinct requests up to `max`, longest first, whose counts add up to `jobs` (at least 1).
 * `max_fraction` is the fraction that requests `max`, or 0 for the model's own. */
void bl_modes_draw(bl_modes *modes, size_t jobs, bl_time max, double max_fraction, gsl_rng *rng);

#endif
