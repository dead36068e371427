#include "base/random.h"

#include <pthread.h>
#include <string.h>

#include <Random123/philox.h>
#include <gsl/gsl_errno.h>

#include "base/names.h"

static inline uint32_t next_word(bl_random *random)
{
    if (random->unread == 0) {
        philox4x32_ctr_t counter;
        philox4x32_key_t key;
        memcpy(counter.v, random->counter, sizeof counter.v);
        memcpy(key.v, random->key, sizeof key.v);
        philox4x32_ctr_t block = philox4x32(counter, key);
        memcpy(random->block, block.v, sizeof block.v);
        random->unread = 4;
        if (++random->counter[0] == 0)
            random->counter[1]++;
    }
    return random->block[4 - random->unread--];
}

static unsigned long philox_get(void *state)
{
    return next_word(state);
}

static double philox_get_double(void *state)
{
    return next_word(state) * 0x1p-32;
}

/* This generator has no `set` function, because streams are opened and never seeded again. */
static const gsl_rng_type philox_type = {
    .name = "philox4x32-10",
    .max = UINT32_MAX,
    .min = 0,
    .size = sizeof(bl_random),

    .get = philox_get,
    .get_double = philox_get_double,
};

gsl_rng *bl_random_open(bl_random *random, uint64_t seed, const char *purpose, uint64_t index)
{
    *random = (bl_random){
        .rng = {.type = &philox_type, .state = random},
        .key = {(uint32_t)seed, (uint32_t)(seed >> 32)},
        .counter = {0, bl_hash(purpose, strlen(purpose)), (uint32_t)index, (uint32_t)(index >> 32)},
    };
    return &random->rng;
}

double bl_random_fraction(uint64_t seed, const char *purpose, uint64_t index)
{
    bl_random random;
    return gsl_rng_uniform(bl_random_open(&random, seed, purpose, index));
}

static void silence_gsl(void)
{
    gsl_set_error_handler_off();
}

void bl_gsl_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_gsl);
}
