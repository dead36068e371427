#include "sim/base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20
};

/* Page faults would take a tenth of a short run. The advice covers the whole mapping, or realloc
 * could no longer move it without copying. */
static void prefer_huge_pages(void *block, size_t size)
{
    if (size < HUGE_PAGE_SIZE)
        return;
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
}

void *bl_alloc(size_t count, size_t item_size, bl_error *error)
{
    void *items = calloc(BL_MAX(count, 1), BL_MAX(item_size, 1));
    if (!items)
        (void)bl_fail_memory(error);
    else
        prefer_huge_pages(items, count * item_size);
    return items;
}

void *bl_duplicate(const void *items, size_t count, size_t item_size, bl_error *error)
{
    void *copy = bl_alloc(count, item_size, error);
    if (copy && count > 0)
        memcpy(copy, items, count * item_size);
    return copy;
}

char *bl_strdup(const char *text, bl_error *error)
{
    return bl_duplicate(text, strlen(text) + 1, 1, error);
}

char *bl_format(bl_error *error, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    (void)bl_fail_memory(error);
    return NULL;
}

void bl_sort(void *items, size_t count, size_t item_size,
             int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}

bool bl_grow(void *items_address, size_t *capacity, size_t wanted, size_t item_size,
             bl_error *error)
{
    size_t enlarged = BL_MAX(wanted, *capacity + *capacity / 2 + 8);
    if (enlarged > SIZE_MAX / item_size)
        return bl_fail_memory(error);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, enlarged * item_size);
    if (!items)
        return bl_fail_memory(error);
    prefer_huge_pages(items, enlarged * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = enlarged;
    return true;
}
