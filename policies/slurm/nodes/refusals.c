#include "policies/slurm/nodes/refusals.h"

#include <string.h>

#include "base/memory.h"

/* Questions about all nodes have the first half of the table. */
enum {
    PLACE_BITS = 8,
    PLACES = 2 << PLACE_BITS
};

bool bl_refusals_init(bl_refusals *self, size_t words, bl_error *error)
{
    *self = (bl_refusals){.words = words,
                          .epoch = 1,
                          .answers = bl_alloc(PLACES, sizeof(bl_refusal), error),
                          .nodes = bl_alloc(PLACES * words, sizeof(bl_bits), error)};
    return self->answers && self->nodes;
}

void bl_refusals_free(bl_refusals *self)
{
    free(self->answers);
    free(self->nodes);
}

/* Fibonacci hashing: Knuth, The Art of Computer Programming, section 6.4. */
static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash + value + (value >> 32)) * 0x9E3779B97F4A7C15U;
}

bl_refusal *bl_refusal_of(bl_refusals *self, const bl_shape *shape, const bl_bits *nodes)
{
    uint64_t hash =
        mix(mix(0, (uint64_t)shape->memory + shape->kind),
            (uint64_t)shape->cores << 24 ^ (uint64_t)shape->nodes << 8 ^ (uint64_t)shape->gpus);
    size_t bytes = nodes ? self->words * sizeof(bl_bits) : 0;
    for (size_t word = 0; nodes && word < self->words; word++)
        hash = mix(hash, nodes[word]);
    size_t place = (hash >> (64 - PLACE_BITS)) + (nodes ? PLACES / 2 : 0);
    bl_refusal *answer = &self->answers[place];
    bl_bits *kept = self->nodes + place * self->words;
    if (answer->epoch == self->epoch && memcmp(&answer->shape, shape, sizeof *shape) == 0 &&
        (!nodes || memcmp(kept, nodes, bytes) == 0))
        return answer;
    *answer = (bl_refusal){self->epoch, *shape, 0};
    if (nodes)
        memcpy(kept, nodes, bytes);
    return answer;
}
