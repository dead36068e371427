/* Sorting in linear time, for arrays that have an item or two for every job. */
#ifndef BL_BASE_RADIX_H
#define BL_BASE_RADIX_H

#include "base/memory.h"

/* Each item begins with an int64_t, its key. Items of equal key keep their order. It fails only if
 * memory runs out, and then changes nothing. */
bool bl_sort_by_key(void *items, size_t count, size_t item_size, bl_error *error);

#endif
