/* Strings kept in one block and known by small numbers. A collection owns copies of its strings,
 * and all zeros is an empty one. Adding to it fails only if memory runs out or it outgrows 32-bit
 * offsets. */
#ifndef BL_BASE_NAMES_H
#define BL_BASE_NAMES_H

#include <stdint.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

/* A string's number. Numbers are dense, in order of first appearance; 0 is always "". */
typedef uint32_t bl_name;

typedef struct bl_names {
    BL_VEC(char) bytes;
    BL_VEC(uint32_t) offsets; /* of name 1, 2, ... */
    bl_name *buckets;         /* open addressing over the interned names */
    size_t bucket_count;
} bl_names;

/* Gives equal strings equal numbers. `text` need not end in a NUL. */
bool bl_names_intern(bl_names *names, const char *text, size_t length, bl_name *name,
                     bl_error *error);

/* The same for a whole string. If that is NULL or empty, it leaves *name as it is. */
static inline bool bl_names_intern_given(bl_names *names, const char *text, bl_name *name,
                                         bl_error *error)
{
    return !text || !*text || bl_names_intern(names, text, strlen(text), name, error);
}

/* Gives a new number without looking for an equal string: for job ids, which rarely repeat.
 * A collection is filled by this function or by bl_names_intern, not by both. */
bool bl_names_append(bl_names *names, const char *text, size_t length, bl_name *name,
                     bl_error *error);

/* The number of an interned string, or 0 if it is absent. */
bl_name bl_names_find(const bl_names *names, const char *text);

/* Starts to fetch from memory what a search for the text will need soon. It changes nothing. */
void bl_names_expect(const bl_names *names, const char *text);

/* The string, which is valid until the collection grows. */
static inline const char *bl_names_text(const bl_names *names, bl_name name)
{
    return name ? names->bytes.items + names->offsets.items[name - 1] : "";
}

/* One more than the highest number: the size of an array indexed by name. */
static inline size_t bl_names_count(const bl_names *names)
{
    return names->offsets.count + 1;
}

void bl_names_free(bl_names *names);

/* Whether the text is one of `words`, which ends with NULL. */
bool bl_is_one_of(const char *text, const char *const *words);

#endif
