#include <stdio.h>

#include "base/asset.h"
#include "tests/support/test.h"

static bool equals_file_on_disk(const bl_asset_file *asset)
{
    FILE *file = fopen(asset->path, "rb");
    if (!file)
        return false;
    size_t same = 0;
    while (same < asset->size && getc(file) == (unsigned char)asset->text[same])
        same++;
    bool equal = same == asset->size && getc(file) == EOF;
    fclose(file);
    return equal;
}

TEST(assets_are_found_by_folder_and_path_and_equal_their_files)
{
    static const char *const folders[] = {"app", "models", "sim", "workloads", "python"};
    const bl_asset_file *expected = bl_asset_files;
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        for (const bl_asset_file *file = NULL; (file = bl_asset_next(folders[i], file));) {
            CHECK(file == expected++);
            CHECK(bl_asset(file->path) == file->text);
            CHECK_INT(file->text[file->size], '\0');
            CHECK_THAT(equals_file_on_disk(file), "%s differs from its file", file->path);
        }
    }
    CHECK(expected->path == NULL);
}

TEST(part_of_a_name_finds_no_asset)
{
    CHECK(bl_asset("models") == NULL);
    CHECK(bl_asset_next("model", NULL) == NULL);
}
