#include <stdio.h>

#include "base/error.h"
#include "tests/support/test.h"

TEST(an_error_keeps_the_size_that_plug_ins_were_built_with)
{
    CHECK_INT(sizeof(bl_error), 2048);
    CHECK_INT(sizeof test_error.message, 2048);
}

TEST(a_kind_outlasts_context_and_copies_and_even_its_own_words)
{
    bl_error error;
    bl_error_set_memory(&error);
    bl_error_append(&error, ", or wait");
    bl_error_prefix(&error, "log.swf");
    CHECK_TEXT(error.message, "log.swf: " BL_OUT_OF_MEMORY ", or wait");
    bl_error_prefix(&error, "%4000s", "a long path");
    bl_error copy = error;
    CHECK(bl_error_is_memory(&copy));
    bl_error_set_system(&error, ENOMEM, "cannot open it");
    CHECK(bl_error_is_memory(&error));
    bl_error_set_system(&error, ENOENT, "cannot open it");
    CHECK(!bl_error_is_memory(&error));
}

TEST(words_do_not_make_a_kind)
{
    bl_error error;
    bl_error_set_memory(&error);
    bl_error_set(&error, "'%s' is not a state of a job", BL_OUT_OF_MEMORY);
    CHECK_INT(bl_error_kind_of(&error), BL_ERROR_GENERAL);
}

TEST(a_message_written_directly_is_general_whatever_was_there)
{
    bl_error error;
    bl_error_set_memory(&error);
    snprintf(error.message, sizeof error.message, "mine");
    CHECK_INT(bl_error_kind_of(&error), BL_ERROR_GENERAL);
    for (int byte = 1; byte < 256; byte++) {
        memset(&error, byte, sizeof error);
        CHECK_INT(bl_error_kind_of(&error), BL_ERROR_GENERAL);
        bl_error_prefix(&error, "plug-in");
        CHECK(strnlen(error.message, sizeof error.message) < sizeof error.message);
        CHECK_INT(bl_error_kind_of(&error), BL_ERROR_GENERAL);
    }
}
