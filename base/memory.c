#include "base/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <linux/mman.h>

/* Large blocks ask for huge pages, which spare a run most of its page faults. Without them, EASY
 * on SDSC-BLUE takes about 7% more processor time. */
enum {
    HUGE_PAGE = 2 << 20,
    LARGE_BLOCK = HUGE_PAGE / 4,
    MALLOC_OVERHEAD = 64
};

/* 0 if too large. Linux aligns a mapping to huge pages only if it is a whole number of them. */
static size_t block_size(size_t count, size_t item_size)
{
    if (count > (size_t)(PTRDIFF_MAX - 2 * HUGE_PAGE) / item_size)
        return 0;
    size_t size = count * item_size;
    return size < LARGE_BLOCK
               ? size
               : ((size + MALLOC_OVERHEAD) / HUGE_PAGE + 1) * HUGE_PAGE - MALLOC_OVERHEAD;
}

/* The advice covers the whole mapping, or realloc could no longer move it without copying. */
static void prefer_huge_pages(void *block, size_t size)
{
    if (size < LARGE_BLOCK)
        return;
    int before = errno; /* advice that is not taken is no failure */
    size_t lead = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
#ifdef MADV_COLLAPSE
    /* malloc has written to the first page already, which would keep the first 2 MiB small. */
    (void)madvise((char *)block - lead, HUGE_PAGE, MADV_COLLAPSE);
#endif
    errno = before;
}

void *bl_alloc(size_t count, size_t item_size, bl_error *error)
{
    size_t size = block_size(BL_MAX(count, 1), BL_MAX(item_size, 1));
    void *items = size ? calloc(size, 1) : NULL;
    if (items)
        prefer_huge_pages(items, size);
    else
        (void)bl_fail_memory(error);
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
    size_t size = block_size(BL_MAX(wanted, *capacity + *capacity / 2 + 8), item_size);
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = size ? realloc(items, size) : NULL;
    if (!items)
        return bl_fail_memory(error);
    prefer_huge_pages(items, size);
    memcpy(items_address, &items, sizeof items);
    *capacity = size / item_size;
    return true;
}

void bl_zero_until(void *items, size_t *count, size_t wanted, size_t item_size)
{
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
}
