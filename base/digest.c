#include "base/digest.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <glib.h>

static bl_digest finish(GChecksum *hash)
{
    bl_digest digest;
    g_strlcpy(digest.hex, g_checksum_get_string(hash), sizeof digest.hex);
    g_checksum_free(hash);
    return digest;
}

bl_digest bl_digest_text(const char *text)
{
    GChecksum *hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(hash, (const guchar *)text, -1);
    return finish(hash);
}

bool bl_require_rereadable(const char *path, bl_error *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return bl_fail(error, "%s is not a file that can be read twice; save it first", path);
    return true;
}

bool bl_digest_file(const char *path, bl_digest *digest, bl_error *error)
{
    if (!bl_require_rereadable(path, error))
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return bl_fail_errno(error, "%s: cannot be read", path);
    GChecksum *hash = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        g_checksum_update(hash, block, (gssize)size);
    bool ok = !ferror(file) || bl_fail_errno(error, "%s: cannot be read", path);
    fclose(file);
    *digest = finish(hash);
    return ok;
}

const bl_digest *bl_digests_find(const bl_digests *known, const char *path)
{
    bl_name name = bl_names_find(&known->paths, path);
    return name ? &known->list.items[name - 1] : NULL;
}

const bl_digest *bl_digests_add(bl_digests *known, const char *path, bl_error *error)
{
    bl_digest digest;
    if (bl_digests_find(known, path))
        return bl_digests_find(known, path);
    if (!bl_digest_file(path, &digest, error) ||
        !bl_vec_reserve(&known->list, known->list.count + 1, error) ||
        !bl_names_intern(&known->paths, path, strlen(path), &(bl_name){0}, error))
        return NULL;
    known->list.items[known->list.count] = digest;
    return &known->list.items[known->list.count++];
}

void bl_digests_free(bl_digests *known)
{
    bl_names_free(&known->paths);
    free(known->list.items);
    *known = (bl_digests){0};
}
