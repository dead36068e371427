/* One process's part of some numbered work. */
#ifndef BL_APP_QUESTIONS_SHARD_H
#define BL_APP_QUESTIONS_SHARD_H

#include <stdbool.h>
#include <stddef.h>

/* Every `count`th item, from the `index`th, counting from 1. Index 0 is the same as `count`. */
typedef struct bl_shard {
    size_t index, count;
} bl_shard;

static inline bool bl_shard_has(bl_shard shard, size_t item)
{
    return (item + 1) % shard.count == shard.index % shard.count;
}

#endif
