#include "base/names.h"

#include <string.h>

enum {
    BUCKETS_IN_CACHE = 1 << 15
};

static size_t length_of(const bl_names *names, bl_name name)
{
    size_t end = name < names->offsets.count ? names->offsets.items[name] : names->bytes.count;
    return end - names->offsets.items[name - 1] - 1;
}

/* Most names are a few characters long, for which a call to memcmp costs more than it saves. */
static inline bool spells(const bl_names *names, bl_name name, const char *text, size_t length)
{
    if (length_of(names, name) != length)
        return false;
    const char *known = bl_names_text(names, name);
    if (length > 3 || length == 0)
        return memcmp(known, text, length) == 0;
    return (known[0] == text[0]) & (known[length / 2] == text[length / 2]) &
           (known[length - 1] == text[length - 1]);
}

/* Long keys, such as structs, are taken a word at a time. No result depends on the hash. */
static inline size_t hash_of(const char *text, size_t length)
{
    const uint64_t spread = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = 0, word;
    for (; length >= sizeof word; text += sizeof word, length -= sizeof word) {
        memcpy(&word, text, sizeof word);
        /* No product waits for the one before. */
        hash = (hash << 23 | hash >> 41) + (word ^ word >> 32) * spread;
    }
    return (size_t)((hash ^ hash >> 32) * spread >> 32) ^ bl_hash(text, length);
}

static inline bl_name *find_bucket(const bl_names *names, const char *text, size_t length)
{
    size_t mask = names->bucket_count - 1;
    for (size_t at = hash_of(text, length) & mask;; at = (at + 1) & mask)
        if (!names->buckets[at] || spells(names, names->buckets[at], text, length))
            return &names->buckets[at];
}

static bool double_buckets(bl_names *names, bl_error *error)
{
    size_t count = BL_MAX(2 * names->bucket_count, 64);
    bl_name *buckets = bl_alloc(count, sizeof *buckets, error);
    if (!buckets)
        return false;
    free(names->buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    for (bl_name name = 1; name <= names->offsets.count; name++)
        *find_bucket(names, bl_names_text(names, name), length_of(names, name)) = name;
    return true;
}

bool bl_names_append(bl_names *names, const char *text, size_t length, bl_name *name,
                     bl_error *error)
{
    size_t offset = names->bytes.count;
    if (offset + length >= UINT32_MAX)
        return bl_fail(error, "the names add up to more than 4 GiB; use a shorter log");
    if (!bl_vec_reserve(&names->bytes, offset + length + 1, error) ||
        !bl_vec_push(&names->offsets, (uint32_t)offset, error))
        return false;
    memcpy(names->bytes.items + offset, text, length);
    names->bytes.items[offset + length] = '\0';
    names->bytes.count += length + 1;
    *name = (bl_name)names->offsets.count;
    return true;
}

bool bl_names_intern(bl_names *names, const char *text, size_t length, bl_name *name,
                     bl_error *error)
{
    *name = 0;
    if (length == 0)
        return true;
    if (4 * names->offsets.count >= names->bucket_count && !double_buckets(names, error))
        return false;
    bl_name *bucket = find_bucket(names, text, length);
    if (!*bucket && !bl_names_append(names, text, length, bucket, error))
        return false;
    *name = *bucket;
    return true;
}

void bl_names_expect(const bl_names *names, const char *text)
{
    if (names->bucket_count >= BUCKETS_IN_CACHE)
        __builtin_prefetch(
            &names->buckets[hash_of(text, strlen(text)) & (names->bucket_count - 1)]);
}

bl_name bl_names_find(const bl_names *names, const char *text)
{
    return names->bucket_count ? *find_bucket(names, text, strlen(text)) : 0;
}

void bl_names_free(bl_names *names)
{
    free(names->bytes.items);
    free(names->offsets.items);
    free(names->buckets);
    *names = (bl_names){0};
}

bool bl_is_one_of(const char *text, const char *const *words)
{
    while (*words && strcmp(*words, text) != 0)
        words++;
    return *words != NULL;
}
