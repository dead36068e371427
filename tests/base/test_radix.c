#include "base/radix.h"
#include "base/random.h"
#include "tests/support/test.h"

typedef struct keyed {
    int64_t key;
    size_t place;
} keyed;

static int by_key_and_place(const void *left, const void *right)
{
    const keyed *a = left, *b = right;
    return a->key != b->key ? BL_COMPARE(a->key, b->key) : BL_COMPARE(a->place, b->place);
}

TEST(sorting_by_key_is_stable_for_keys_of_any_range)
{
    gsl_rng *rng = bl_random_open(&(bl_random){0}, 1, "radix", 0);
    for (unsigned bits = 1; bits <= 64; bits++) {
        keyed ours[300], plain[BL_COUNT(ours)];
        size_t count = bits % 8 ? gsl_rng_uniform_int(rng, BL_COUNT(ours)) : BL_COUNT(ours);
        for (size_t i = 0; i < count; i++) {
            uint64_t drawn = (uint64_t)gsl_rng_get(rng) << 32 | gsl_rng_get(rng);
            ours[i] = plain[i] = (keyed){(int64_t)((drawn >> (64 - bits)) - 5), i};
        }
        bl_sort(plain, count, sizeof *plain, by_key_and_place);
        CHECK_OK(bl_sort_by_key(ours, count, sizeof *ours, &test_error));
        CHECK(memcmp(ours, plain, count * sizeof *ours) == 0);
    }
    CHECK_OK(bl_sort_by_key(NULL, 0, sizeof(keyed), &test_error));
}
