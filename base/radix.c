#include "base/radix.h"

#include <stdint.h>
#include <string.h>

enum {
    DIGIT_BITS = 10,
    DIGITS = 1 << DIGIT_BITS
};

static int64_t key_of(const char *item)
{
    int64_t key;
    memcpy(&key, item, sizeof key);
    return key;
}

static size_t digit_of(const char *item, int64_t least, unsigned shift)
{
    return ((uint64_t)key_of(item) - (uint64_t)least) >> shift & (DIGITS - 1);
}

static void deal(char *to, const char *from, size_t bytes, size_t item_size, int64_t least,
                 unsigned shift)
{
    size_t places[DIGITS] = {0};
    for (size_t at = 0; at < bytes; at += item_size)
        places[digit_of(from + at, least, shift)] += item_size;
    for (size_t digit = 0, next = 0; digit < DIGITS; digit++) {
        size_t size = places[digit];
        places[digit] = next;
        next += size;
    }
    for (size_t at = 0; at < bytes; at += item_size) {
        size_t *place = &places[digit_of(from + at, least, shift)];
        memcpy(to + *place, from + at, item_size);
        *place += item_size;
    }
}

bool bl_sort_by_key(void *items, size_t count, size_t item_size, bl_error *error)
{
    char *from = items;
    size_t bytes = count * item_size;
    int64_t least = INT64_MAX, most = INT64_MIN;
    bool is_sorted = true;
    for (size_t at = 0; at < bytes; at += item_size) {
        int64_t key = key_of(from + at);
        is_sorted &= key >= most;
        least = BL_MIN(least, key);
        most = BL_MAX(most, key);
    }
    if (is_sorted)
        return true;
    char *room = bl_alloc(count, item_size, error), *to = room;
    if (!room)
        return false;
    uint64_t range = (uint64_t)most - (uint64_t)least;
    for (unsigned shift = 0; shift < 64 && range >> shift > 0; shift += DIGIT_BITS) {
        deal(to, from, bytes, item_size, least, shift);
        char *dealt = to;
        to = from;
        from = dealt;
    }
    if (from == room)
        memcpy(items, room, bytes);
    free(room);
    return true;
}
