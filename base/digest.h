/* SHA-256 of texts and files, by which results name their inputs. */
#ifndef BL_BASE_DIGEST_H
#define BL_BASE_DIGEST_H

#include "base/error.h"

/* The hash as sha256sum prints it. */
typedef struct bl_digest {
    char hex[65];
} bl_digest;

bl_digest bl_digest_text(const char *text);

/* Both fail for anything but a regular file, since reading would use up a pipe. */
bool bl_require_rereadable(const char *path, bl_error *error);
bool bl_digest_file(const char *path, bl_digest *digest, bl_error *error);

#endif
