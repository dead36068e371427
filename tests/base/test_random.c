#include "base/random.h"
#include "tests/support/test.h"

/* The known answer for a zero counter and key, published with Random123. */
TEST(philox_gives_its_known_answer)
{
    const uint32_t answer[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, 0, "", 0);
    memset(random.counter, 0, sizeof random.counter);
    for (size_t i = 0; i < 4; i++)
        CHECK_INT(gsl_rng_get(rng), answer[i]);
    CHECK(gsl_rng_get(rng) != answer[0]);
}

static unsigned long first_draw(uint64_t seed, const char *purpose, uint64_t index)
{
    bl_random random;
    return gsl_rng_get(bl_random_open(&random, seed, purpose, index));
}

TEST(every_bit_of_seed_and_index_names_another_stream)
{
    unsigned long base = first_draw(0, "a", 0);
    CHECK(first_draw(0, "b", 0) != base);
    for (int bit = 0; bit < 64; bit++) {
        CHECK(first_draw(UINT64_C(1) << bit, "a", 0) != base);
        CHECK(first_draw(0, "a", UINT64_C(1) << bit) != base);
    }
}
