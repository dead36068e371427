/* A deep queue has many jobs of one shape and length, and backfill would find the same for each.
 * This keeps recent findings, until a job starts or ends or a new pass begins. */
#ifndef BL_POLICIES_SLURM_NODES_ANSWERS_H
#define BL_POLICIES_SLURM_NODES_ANSWERS_H

#include <stdbool.h>
#include <string.h>

#include "batchlab/request.h"

#define BL_ANSWER_BITS 9

typedef struct bl_answer {
    uint64_t epoch;
    bl_shape shape;
    bl_time duration;

    /* Reservations only take chances away, so the first stays true. The others hold as long as
     * they equal the table's `version`. */
    bool cannot_start;
    uint64_t might_start, gets_nothing;
} bl_answer;

/* All zeros is an empty one, once it has been told to forget. A new answer replaces any other that
 * has its place. */
typedef struct bl_answers {
    uint64_t epoch, version; /* the second counts reservations too */
    bl_answer table[1 << BL_ANSWER_BITS];
} bl_answers;

static inline void bl_answers_forget(bl_answers *answers)
{
    answers->epoch = ++answers->version;
}

/* Fibonacci hashing: Knuth, The Art of Computer Programming, section 6.4. */
static inline bl_answer *bl_answer_for(bl_answers *answers, const bl_shape *shape, bl_time duration)
{
    static const uint64_t GOLDEN = 0x9E3779B97F4A7C15U;
    uint64_t key = (uint64_t)(shape->memory + duration) * GOLDEN >> 16;
    key += ((uint64_t)shape->cores << 24) + ((uint64_t)shape->kind << 12) +
           (uint64_t)(shape->nodes * 16 + shape->gpus);
    bl_answer *answer = &answers->table[key * GOLDEN >> (64 - BL_ANSWER_BITS)];
    if (answer->epoch != answers->epoch || answer->duration != duration ||
        memcmp(&answer->shape, shape, sizeof *shape) != 0)
        *answer = (bl_answer){.epoch = answers->epoch, .shape = *shape, .duration = duration};
    return answer;
}

#endif
