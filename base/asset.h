/* Text files built into the program: every *.json under a presets/ folder, everything under an
 * assets/ folder, and the Python package. Paths start at the project's root, as in
 * "models/charging/presets/gadi.json". */
#ifndef BL_BASE_ASSET_H
#define BL_BASE_ASSET_H

#include <stddef.h>

typedef struct bl_asset_file {
    const char *path;
    const char *text; /* followed by a NUL */
    size_t size;      /* without that NUL */
} bl_asset_file;

/* The file's text, which lasts as long as the program, or NULL if there is no such file. */
const char *bl_asset(const char *path);

/* The files at any depth under `folder` (no final slash), in order of path. Pass NULL as `previous`
 * for the first; NULL follows the last. */
const bl_asset_file *bl_asset_next(const char *folder, const bl_asset_file *previous);

/* Written by scripts/embed.sh; ends with a NULL path. */
extern const bl_asset_file bl_asset_files[];

#endif
