#include "base/chars.h"
#include "tests/support/test.h"

TEST(added_text_always_ends_in_a_nul)
{
    bl_chars chars = {0};
    CHECK(strcmp(bl_chars_text(&chars), "") == 0);
    CHECK_OK(bl_chars_add(&chars, "", &test_error));
    CHECK(chars.items && chars.items[0] == '\0');
    for (size_t i = 1; i <= 100; i++) {
        CHECK_OK(bl_chars_add_part(&chars, "abcdef", 3, &test_error));
        CHECK(chars.count == 3 * i && strlen(bl_chars_text(&chars)) == 3 * i);
    }
    chars.count = 2;
    CHECK_OK(bl_chars_add(&chars, "z", &test_error));
    CHECK(strcmp(bl_chars_text(&chars), "abz") == 0);
    free(chars.items);
}

TEST(stripping_cuts_only_the_ends)
{
    CHECK(strcmp(bl_strip((char[]){" \t a b\t "}, " \t"), "a b") == 0);
    CHECK(strcmp(bl_strip((char[]){"\ta "}, " "), "\ta") == 0);
    CHECK(strcmp(bl_strip((char[]){"  "}, " "), "") == 0);
}
