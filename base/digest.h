/* SHA-256 of texts and files, by which results name their inputs. */
#ifndef BL_BASE_DIGEST_H
#define BL_BASE_DIGEST_H

#include "base/memory.h"
#include "base/names.h"

/* The hash as sha256sum prints it. */
typedef struct bl_digest {
    char hex[65];
} bl_digest;

bl_digest bl_digest_text(const char *text);

/* Both fail for anything but a regular file, since reading would use up a pipe. */
bool bl_require_rereadable(const char *path, bl_error *error);
bool bl_digest_file(const char *path, bl_digest *digest, bl_error *error);

/* The hashes of some files, each read once. All zeros is an empty one. */
typedef struct bl_digests {
    bl_names paths;
    BL_VEC(bl_digest) list; /* of path 1, 2, ... */
} bl_digests;

/* The first gives NULL for a file that it does not have. The second then reads it, and gives NULL
 * if that fails. A hash lasts until the next is added. */
const bl_digest *bl_digests_find(const bl_digests *known, const char *path);
const bl_digest *bl_digests_add(bl_digests *known, const char *path, bl_error *error);
void bl_digests_free(bl_digests *known);

#endif
