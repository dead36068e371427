/* Allocation that reports failure, and growable arrays. Everything is released with free(). */
#ifndef BL_BASE_MEMORY_H
#define BL_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define BL_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define BL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BL_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for comparison functions. */
#define BL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Zeroed room for `count` items, which may be 0. NULL means failure. */
void *bl_alloc(size_t count, size_t item_size, bl_error *error);

/* These three make copies, which the caller frees. NULL means that memory ran out. */
void *bl_duplicate(const void *items, size_t count, size_t item_size, bl_error *error);
char *bl_strdup(const char *text, bl_error *error);
char *bl_format(bl_error *error, const char *format, ...) BL_PRINTF(2, 3);

/* qsort, except that `items` may be NULL when there are none. */
void bl_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *));

/* A growable array; all zeros is an empty one. The macros evaluate `vec` more than once. */
#define BL_VEC(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define bl_vec_reserve(vec, wanted, error)                                                         \
    ((wanted) <= (vec)->capacity ||                                                                \
     bl_grow(&(vec)->items, &(vec)->capacity, (wanted), sizeof *(vec)->items, (error)))

#define bl_vec_push(vec, item, error)                                                              \
    (bl_vec_reserve(vec, (vec)->count + 1, error) && ((vec)->items[(vec)->count++] = (item), true))

/* Appends items of all zeros, if need be, until there are `wanted`. */
#define bl_vec_extend(vec, wanted, error)                                                          \
    ((wanted) <= (vec)->count ||                                                                   \
     (bl_vec_reserve(vec, wanted, error) &&                                                        \
      (bl_zero_until((vec)->items, &(vec)->count, (wanted), sizeof *(vec)->items), true)))

/* Behind bl_vec_extend. */
void bl_zero_until(void *items, size_t *count, size_t wanted, size_t item_size);

/* Behind bl_vec_reserve. New room is not zeroed; on failure the array is unchanged. */
bool bl_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size,
             bl_error *error);

#endif
