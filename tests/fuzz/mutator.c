/* Overflows hide behind well-formed input with several extreme numbers. Changes to bytes seldom
 * make one, and coverage does not reward it. So half of all mutations are steps of a walk: each
 * replaces one whole number, and is kept if the input is still accepted. */
#include "tests/fuzz/mutator.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum {
    CHOOSERS = 2, /* the bytes before the text */
    INPUT_MAX = 4096,
    STEPS_OF_A_WALK = 200
};

typedef struct input {
    uint8_t bytes[INPUT_MAX];
    size_t size;
} input;

static struct {
    input accepted, trial;
    bool is_trying;
    size_t steps;
} walk;

/* The ends of types, and of the ranges that parsers accept. */
static const char *const extremes[] = {
    "0",
    "1",
    "-1",
    "0.001",
    "0.0000001",
    "1000",
    "65536",
    "1000000",
    "1000000000",
    "2147483647",
    "4294967293",
    "9999999999",
    "-9999999999",
    "1000000000000",
    "99999999999999",
    "9007199254740991",
    "9223372036854775807",
    "1e18",
    "1e308",
    "1e99",
    "1e-99",
    "5e-324",
    "64P",
    "1900",
    "1970",
    "2285",
};

/* Whether the byte at `i`, which is within the text, is part of a number such as -1.5e-3. */
static bool in_number(const uint8_t *data, size_t size, size_t i)
{
    uint8_t before = i > CHOOSERS ? data[i - 1] : ' ', after = i + 1 < size ? data[i + 1] : ' ';
    if (data[i] == 'e')
        return isdigit(before) && (isdigit(after) || after == '-');
    if (data[i] == '-')
        return isdigit(after) && !isdigit(before);
    return isdigit(data[i]) || data[i] == '.';
}

/* The new size, or 0 if there was no number or no room. */
static size_t replace_number(uint8_t *data, size_t size, size_t max_size, unsigned *seed)
{
    size_t start = CHOOSERS + (size_t)rand_r(seed) % (size - CHOOSERS);
    while (start < size && !in_number(data, size, start))
        start++;
    size_t end = start;
    while (end < size && in_number(data, size, end))
        end++;
    while (start > CHOOSERS && in_number(data, size, start - 1))
        start--;
    for (bool drops_unit = rand_r(seed) % 2; drops_unit && end < size && isalpha(data[end]);)
        end++;
    const char *number = extremes[(size_t)rand_r(seed) % BL_COUNT(extremes)];
    size_t length = strlen(number), new_size = size - (end - start) + length;
    if (start == end || new_size > max_size)
        return 0;
    memmove(data + start + length, data + end, size - end);
    memcpy(data + start, number, length); // NOLINT(bugprone-not-null-terminated-result): bytes
    return new_size;
}

void mutator_note_accepted(void)
{
    if (walk.is_trying)
        walk.accepted = walk.trial;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    walk.is_trying = false;
    if (size <= CHOOSERS || size > INPUT_MAX || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, max_size);
    if (walk.steps++ % STEPS_OF_A_WALK == 0) {
        memcpy(walk.accepted.bytes, data, size);
        walk.accepted.size = size;
    }
    input *trial = &walk.trial;
    *trial = walk.accepted;
    trial->size = replace_number(trial->bytes, trial->size, BL_MIN(max_size, INPUT_MAX), &seed);
    if (trial->size == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    if (rand_r(&seed) % 2)
        trial->bytes[1] = (uint8_t)rand_r(&seed); /* another command and other conditions */
    walk.is_trying = true;
    memcpy(data, trial->bytes, trial->size);
    return trial->size;
}
