/* Sets of small numbers, as arrays of 64-bit words that the caller owns. Nothing here can fail. */
#ifndef BL_BASE_BITS_H
#define BL_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint64_t bl_bits;

/* The words that a set of the numbers below `size` takes. */
static inline size_t bl_bits_words(int32_t size)
{
    return (size_t)size / 64 + 1;
}

/* Without a flag for the processor, the compiler's own count is a call, and sets are mostly long
 * rows of equal bits. */
static inline int32_t bl_bits_count_word(bl_bits word)
{
    return word == 0 ? 0 : word == ~0ULL ? 64 : __builtin_popcountll(word);
}

static inline bool bl_bits_has(const bl_bits *set, int32_t number)
{
    return set[number >> 6] >> (number & 63) & 1;
}

static inline void bl_bits_put(bl_bits *set, int32_t number, bool is_in)
{
    bl_bits bit = 1ULL << (number & 63);
    set[number >> 6] = is_in ? set[number >> 6] | bit : set[number >> 6] & ~bit;
}

/* The part of [first, end) that lies in one word, which must overlap it. */
static inline bl_bits bl_bits_part(int32_t word, int32_t first, int32_t end)
{
    bl_bits from = word == first >> 6 ? ~0ULL << (first & 63) : ~0ULL;
    return word == end >> 6 ? from & ~(~0ULL << (end & 63)) : from;
}

static inline void bl_bits_put_range(bl_bits *set, int32_t first, int32_t count, bool is_in)
{
    for (int32_t end = first + count, word = first >> 6; word <= end >> 6; word++) {
        bl_bits part = bl_bits_part(word, first, end);
        set[word] = is_in ? set[word] | part : set[word] & ~part;
    }
}

static inline int32_t bl_bits_count_range(const bl_bits *set, int32_t first, int32_t count)
{
    int32_t found = 0;
    for (int32_t end = first + count, word = first >> 6; word <= end >> 6; word++)
        found += bl_bits_count_word(set[word] & bl_bits_part(word, first, end));
    return found;
}

static inline bool bl_bits_meets_range(const bl_bits *set, int32_t first, int32_t count)
{
    if (count == 1)
        return bl_bits_has(set, first);
    for (int32_t end = first + count, word = first >> 6; word <= end >> 6; word++)
        if (set[word] & bl_bits_part(word, first, end))
            return true;
    return false;
}

/* The first number in [from, end) that is in the set, or is not; `end` if there is none. */
static inline int32_t bl_bits_find(const bl_bits *set, int32_t from, int32_t end, bool is_in)
{
    bl_bits flip = is_in ? 0 : ~0ULL;
    for (int32_t word = from >> 6; from < end; from = ++word << 6) {
        bl_bits rest = (set[word] ^ flip) >> (from & 63);
        if (rest)
            return from + __builtin_ctzll(rest) < end ? from + __builtin_ctzll(rest) : end;
    }
    return end;
}

/* The last number in the set that is not above `number`; there must be one. */
static inline int32_t bl_bits_last_up_to(const bl_bits *set, int32_t number)
{
    int32_t word = number >> 6;
    bl_bits rest = set[word] & ~0ULL >> (63 - (number & 63));
    while (!rest)
        rest = set[--word];
    return 64 * word + 63 - __builtin_clzll(rest);
}

/* `to` may be either of the others. */
static inline void bl_bits_intersect(bl_bits *to, const bl_bits *a, const bl_bits *b, size_t words)
{
    for (size_t i = 0; i < words; i++)
        to[i] = a[i] & b[i];
}

#endif
