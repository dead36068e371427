#include "base/mangled.h"
#include "tests/support/test.h"
#include "workloads/reader.h"

TEST(thousands_marks_are_told_from_decimals)
{
    static const char *const marked[] = {"21.995", "1,024",       "1.740.960.000", "1,234.5",
                                         "12 500", "12\u00a0500", "1'024",         "1,23,456"};
    static const char *const plain[] = {"",       "21",   "21.0",   "1,5",   "0.125",   "1234.567",
                                        "1.2345", "1.25", "1.500K", "1.2.3", "2.3.2025"};
    for (size_t i = 0; i < BL_COUNT(marked); i++)
        CHECK_THAT(bl_has_thousands_marks(marked[i]), "%s", marked[i]);
    for (size_t i = 0; i < BL_COUNT(plain); i++)
        CHECK_THAT(!bl_has_thousands_marks(plain[i]), "%s", plain[i]);
}

TEST(a_serial_date_is_sure_only_if_its_decimals_are_a_time_of_day)
{
    CHECK_INT(bl_serial_evidence_of("45717.3368055556"), BL_SURELY_SERIAL);
    CHECK_INT(bl_serial_evidence_of("45717,333333"), BL_SURELY_SERIAL);
    CHECK_INT(bl_serial_evidence_of("45717.500000"), BL_MAYBE_SERIAL);
    CHECK_INT(bl_serial_evidence_of("45717.1234567"), BL_MAYBE_SERIAL);
    CHECK_INT(bl_serial_evidence_of("45717"), BL_MAYBE_SERIAL);
    CHECK_INT(bl_serial_evidence_of("45717s"), BL_NOT_SERIAL);
    CHECK_INT(bl_serial_evidence_of("1740960000"), BL_NOT_SERIAL);
}

static bool skip(bl_builder *builder, size_t line)
{
    builder->line = line;
    bl_error_set(&test_error, "log:%zu: it is bad", line);
    return bl_builder_skip(builder, BL_BAD_VALUE, &test_error);
}

TEST(bad_rows_are_counted_until_they_are_the_most)
{
    bl_workload log = {0};
    bl_builder builder = {.workload = &log, .held_rows = 2};
    CHECK_OK(skip(&builder, 3) && skip(&builder, 5));
    CHECK_OK(bl_builder_judge_file(&builder, &test_error));
    CHECK(log.records == 2 && log.dropped.items[0].lines[0] == 3);
    CHECK_TEXT(log.notes.items[0],
               "2 rows could not be read and are left out. The first is log:3: it is bad");
    CHECK_OK(skip(&builder, 6));
    CHECK_FAILS(bl_builder_judge_file(&builder, &test_error),
                "log:3: it is bad\nMost of the file cannot be read: 3 of 5 rows.");
    bl_workload_free(&log);
}

TEST(a_mangled_number_is_never_just_a_bad_row)
{
    bl_builder builder = {0};
    CHECK_OK(bl_builder_check_stamp(&builder, "1740960000", &test_error));
    CHECK_OK(bl_builder_check_stamp(&builder, "2025-03-02T09:15:07", &test_error));
    CHECK_FAILS(bl_builder_check_stamp(&builder, "45717,5", &test_error), "serial date");
    CHECK_FAILS(bl_builder_check_stamp(&builder, "1,74E+09", &test_error), "rounded");
    CHECK_FAILS(bl_builder_check_count(&builder, "21.995", &test_error), "thousands");
    CHECK_FAILS(bl_builder_skip(&builder, BL_BAD_VALUE, &test_error), "thousands");
}
