#include "base/memory.h"
#include "tests/support/test.h"

TEST(extending_adds_zeros_even_in_used_room_and_never_shortens)
{
    BL_VEC(int) numbers = {0};
    for (int i = 1; i <= 5; i++)
        CHECK_OK(bl_vec_push(&numbers, i, &test_error));
    numbers.count = 2;
    CHECK_OK(bl_vec_extend(&numbers, 100, &test_error));
    CHECK_OK(bl_vec_extend(&numbers, 1, &test_error));
    CHECK(numbers.count == 100);
    for (size_t i = 0; i < numbers.count; i++)
        CHECK(numbers.items[i] == (i < 2 ? (int)i + 1 : 0));
    free(numbers.items);
}
