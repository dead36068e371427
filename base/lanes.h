/* Compares 32 values at once, giving a bit for each. Every x86-64 processor has SSE2, so nothing
 * is chosen at run time; other processors get the plain loops. */
#ifndef BL_BASE_LANES_H
#define BL_BASE_LANES_H

#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    BL_LANES = 32
};

/* Bit i is whether values[i] < limit. */
static inline uint32_t bl_lanes_below_plainly(const int32_t *values, int32_t limit)
{
    uint32_t bits = 0;
    for (int i = 0; i < BL_LANES; i++)
        bits |= (uint32_t)(values[i] < limit) << i;
    return bits;
}

/* Bit i is whether left[i] == right[i]. */
static inline uint32_t bl_lanes_equal_plainly(const int32_t *left, const int32_t *right)
{
    uint32_t bits = 0;
    for (int i = 0; i < BL_LANES; i++)
        bits |= (uint32_t)(left[i] == right[i]) << i;
    return bits;
}

/* Bit i is whether text[i] == letter. */
static inline uint32_t bl_lanes_spelling_plainly(const char *text, char letter)
{
    uint32_t bits = 0;
    for (int i = 0; i < BL_LANES; i++)
        bits |= (uint32_t)(text[i] == letter) << i;
    return bits;
}

#ifdef __SSE2__

static inline __m128i bl_lanes_load(const void *values)
{
    return _mm_loadu_si128((const __m128i *)values);
}

static inline uint32_t bl_lanes_gather(const __m128i *answers)
{
    uint32_t bits = 0;
    for (int first = 0; first < BL_LANES; first += 16, answers += 4) {
        __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(answers[0], answers[1]),
                                        _mm_packs_epi32(answers[2], answers[3]));
        bits |= (uint32_t)_mm_movemask_epi8(bytes) << first;
    }
    return bits;
}

static inline uint32_t bl_lanes_below(const int32_t *values, int32_t limit)
{
    __m128i answers[BL_LANES / 4];
    for (int i = 0; i < BL_LANES; i += 4)
        answers[i / 4] = _mm_cmplt_epi32(bl_lanes_load(values + i), _mm_set1_epi32(limit));
    return bl_lanes_gather(answers);
}

static inline uint32_t bl_lanes_equal(const int32_t *left, const int32_t *right)
{
    __m128i answers[BL_LANES / 4];
    for (int i = 0; i < BL_LANES; i += 4)
        answers[i / 4] = _mm_cmpeq_epi32(bl_lanes_load(left + i), bl_lanes_load(right + i));
    return bl_lanes_gather(answers);
}

static inline uint32_t bl_lanes_spelling(const char *text, char letter)
{
    uint32_t bits = 0;
    for (int i = 0; i < BL_LANES; i += 16)
        bits |= (uint32_t)_mm_movemask_epi8(
                    _mm_cmpeq_epi8(bl_lanes_load(text + i), _mm_set1_epi8(letter)))
                << i;
    return bits;
}

#else

#define bl_lanes_spelling bl_lanes_spelling_plainly
#define bl_lanes_below bl_lanes_below_plainly
#define bl_lanes_equal bl_lanes_equal_plainly

#endif

/* The lowest lane of those set; there must be one. */
static inline unsigned bl_lanes_first(uint32_t bits)
{
    return (unsigned)__builtin_ctz(bits);
}

#endif
