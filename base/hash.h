/* A quick hash of bytes, for tables and seals. */
#ifndef BL_BASE_HASH_H
#define BL_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* This is the 32-bit FNV-1a. */
static inline uint32_t bl_hash(const void *data, size_t length)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 16777619U;
    return hash;
}

#endif
