/* Counter-based random streams (Philox4x32-10, Salmon et al., SC11) for GSL's distributions.
 *
 * A stream is named by the seed, a purpose and an index such as a job's position, so what one model
 * draws for one job never depends on any other draw. Opening a stream costs nothing. */
#ifndef BL_BASE_RANDOM_H
#define BL_BASE_RANDOM_H

#include <stdint.h>

#include <gsl/gsl_rng.h>

typedef struct bl_random {
    gsl_rng rng;
    uint32_t key[2], counter[4], block[4];
    unsigned unread; /* words left in `block` */
} bl_random;

/* Returns the generator inside `random`, which must not move while it is used and needs no freeing.
 * GSL's samplers do not check their parameters; callers do. */
gsl_rng *bl_random_open(bl_random *random, uint64_t seed, const char *purpose, uint64_t index);

/* The first number of a stream: uniform from 0 up to, but not including, 1. */
double bl_random_fraction(uint64_t seed, const char *purpose, uint64_t index);

/* Makes GSL return errors instead of aborting. It affects the process and may be called often. */
void bl_gsl_init(void);

#endif
