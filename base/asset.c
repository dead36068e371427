#include "base/asset.h"

#include <string.h>

const char *bl_asset(const char *path)
{
    for (const bl_asset_file *file = bl_asset_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file->text;
    return NULL;
}

const bl_asset_file *bl_asset_next(const char *folder, const bl_asset_file *previous)
{
    size_t length = strlen(folder);
    for (const bl_asset_file *file = previous ? previous + 1 : bl_asset_files; file->path; file++)
        if (strncmp(file->path, folder, length) == 0 && file->path[length] == '/')
            return file;
    return NULL;
}
