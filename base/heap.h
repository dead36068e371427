/* A binary min-heap in a total order: by key, then by tie. All zeros is an empty one. */
#ifndef BL_BASE_HEAP_H
#define BL_BASE_HEAP_H

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

typedef struct bl_heap_entry {
    int64_t key;
    uint64_t tie;
    void *item;
} bl_heap_entry;

/* items[0] is the least. */
typedef BL_VEC(bl_heap_entry) bl_heap;

/* A key that falls as the number rises, so that the greatest comes out first. It is never INT64_MIN
 * or INT64_MAX, for a number that is not NaN. */
static inline int64_t bl_heap_falling_key(double number)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits < 0 ? bits & INT64_MAX : -bits;
}

static inline bool bl_heap_before(const bl_heap_entry *a, const bl_heap_entry *b)
{
#ifdef __SIZEOF_INT128__ /* One subtraction with a borrow then compares both. */
    const __int128 high = (__int128)1 << 64;
    return (a->key * high | a->tie) < (b->key * high | b->tie);
#else
    return (a->key < b->key) | ((a->key == b->key) & (a->tie < b->tie));
#endif
}

/* Fills the empty leaf `at`, moving the entry up as far as it belongs. */
static inline void bl_heap_fill(bl_heap *heap, size_t at, bl_heap_entry entry)
{
    bl_heap_entry *items = heap->items;
    for (; at > 0 && bl_heap_before(&entry, &items[(at - 1) / 2]); at = (at - 1) / 2)
        items[at] = items[(at - 1) / 2];
    items[at] = entry;
}

/* Needs room for one more: see bl_vec_reserve. */
static inline void bl_heap_insert(bl_heap *heap, bl_heap_entry entry)
{
    bl_heap_fill(heap, heap->count++, entry);
}

static inline bool bl_heap_push(bl_heap *heap, bl_heap_entry entry, bl_error *error)
{
    if (!bl_vec_reserve(heap, heap->count + 1, error))
        return false;
    bl_heap_insert(heap, entry);
    return true;
}

static inline bl_heap_entry bl_heap_pop(bl_heap *heap)
{
    bl_heap_entry *items = heap->items, least = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        /* items[count] still holds `last`, so looking at it is safe and never wrong. */
        child += bl_heap_before(&items[child + 1], &items[child]);

        items[at] = items[child];
    }
    bl_heap_fill(heap, at, last);
    return least;
}

#endif
