#include "base/names.h"
#include "base/units.h"
#include "base/utf8.h"
#include "tests/support/test.h"

TEST(equal_strings_keep_their_number_as_the_table_grows)
{
    bl_names names = {0};
    CHECK_INT(bl_names_find(&names, "0"), 0);
    for (int i = 0; i < 3000; i++) {
        bl_label label = bl_labelf("%d", i % 1000);
        bl_name name;
        CHECK_OK(bl_names_intern(&names, label.text, strlen(label.text), &name, &test_error));
        CHECK_INT(name, i % 1000 + 1);
        CHECK_INT(bl_names_find(&names, label.text), name);
        CHECK_TEXT(bl_names_text(&names, name), label.text);
    }
    CHECK_INT(bl_names_count(&names), 1001);
    bl_names_free(&names);
}

TEST(names_in_other_encodings_are_mended)
{
    char text[] = "é€😀 \xc0\x80 \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82";
    bl_utf8_mend(text);
    CHECK_TEXT(text, "é€😀 ?? ??? ???? ??");
    CHECK_INT(bl_utf8_count("é€😀"), 3);
}
