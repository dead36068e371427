/* Overflows hide behind well-formed input with extreme numbers, which changes to single bytes
 * seldom reach. So half of all mutations replace one whole number. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const char *const extremes[] = {
    "0",
    "1",
    "-1",
    "0.001",
    "65536",
    "999999",
    "1000000000",
    "2147483647",
    "4294967293",
    "9999999999",
    "-9999999999",
    "99999999999999",
    "9223372036854775807",
    "1e18",
    "1e308",
    "1e-308",
};

static bool in_number(uint8_t byte)
{
    return isdigit(byte) || byte == '.';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    enum {
        CHOOSERS = 2
    };

    if (size <= CHOOSERS || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, max_size);
    size_t start = CHOOSERS + (size_t)rand_r(&seed) % (size - CHOOSERS);
    while (start < size && !in_number(data[start]))
        start++;
    size_t end = start;
    while (end < size && in_number(data[end]))
        end++;
    while (start > CHOOSERS && in_number(data[start - 1]))
        start--;
    const char *number = extremes[(size_t)rand_r(&seed) % BL_COUNT(extremes)];
    size_t length = strlen(number), new_size = size - (end - start) + length;
    if (start == end || new_size > max_size)
        return LLVMFuzzerMutate(data, size, max_size);
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, number, length); // NOLINT(bugprone-not-null-terminated-result): bytes
    return new_size;
}
