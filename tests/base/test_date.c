#include "base/date.h"
#include "tests/support/test.h"

static bl_instant read_in(const char *zone_name, const char *text)
{
    bl_instant instant;
    bl_zone *zone = bl_zone_open(zone_name, &test_error);
    CHECK_OK(zone);
    CHECK_OK(bl_parse_date(text, zone, &instant, &test_error));
    bl_zone_close(zone);
    return instant;
}

TEST(spellings_of_one_moment_agree)
{
    static const char *const spellings[] = {"1742937307",
                                            "2025-03-25T21:15:07",
                                            " 2025/3/25 21:15:07 ",
                                            "2025-03-25T21:15:07Z",
                                            "2025-03-25 23:15:07+02:00",
                                            "2025-03-25 13:15:07 -0800",
                                            "25.03.2025 21:15:07",
                                            "25/03/2025 21:15:07",
                                            "3/25/2025 9:15:07 PM",
                                            "25-Mar-2025 21:15:07 UTC",
                                            "March 25, 2025 21:15:07",
                                            "Tue Mar 25 21:15:07 2025",
                                            NULL};
    for (const char *const *text = spellings; *text; text++)
        CHECK_THAT(read_in("UTC", *text).earlier == 1742937307000, "%s", *text);
    CHECK_INT(read_in("+01:00", "1970-01-01 01:00:00.0429").earlier, 42);
}

TEST(doubtful_dates_are_refused)
{
    bl_instant instant;
    CHECK_FAILS(bl_parse_date("01/02/2025", NULL, &instant, &test_error), "ambiguous");
    CHECK_FAILS(bl_parse_date("2025-02-29", NULL, &instant, &test_error), "no such day");
    CHECK_FAILS(bl_parse_date("2025-03-02 10:00 EST", NULL, &instant, &test_error), "not a date");
    CHECK_FAILS(bl_parse_date("1.74E+09", NULL, &instant, &test_error), "rounded");
    CHECK_FAILS(bl_parse_date("1742937307000", NULL, &instant, &test_error), "out of range");
    CHECK_FAILS(bl_parse_date("2025-13-01", NULL, &instant, &test_error), "no such day");
    CHECK_FAILS(bl_parse_date("1900-02-29", NULL, &instant, &test_error), "no such day");
    static const char *const zones[] = {"Europe", "zone.tab", "GMT+20", "CET-1", "+1:5", "", NULL};
    for (const char *const *name = zones; *name; name++)
        CHECK_FAILS(bl_zone_open(*name, &test_error), "no such zone");
}

TEST(an_hour_repeats_when_clocks_go_back)
{
    bl_instant twice = read_in("Europe/Oslo", "2025-10-26T02:30");
    CHECK_INT(twice.earlier, read_in("UTC", "2025-10-26T00:30").earlier);
    CHECK_INT(twice.later - twice.earlier, BL_HOUR);
    bl_instant once = read_in("Europe/Oslo", "2025-10-26T03:00");
    CHECK_INT(once.earlier, twice.later + 30 * BL_MINUTE);
    CHECK_INT(once.later, once.earlier);
}

TEST(an_hour_is_skipped_when_clocks_go_forward)
{
    bl_time before = read_in("America/New_York", "2025-03-09T01:59").later;
    CHECK_INT(read_in("America/New_York", "2025-03-09T03:00").earlier - before, BL_MINUTE);
    CHECK_INT(read_in("America/New_York", "2025-03-09T02:30").earlier - before, 31 * BL_MINUTE);
}

TEST(the_yearly_rule_holds_after_the_listed_changes)
{
    bl_instant north = read_in("Europe/Oslo", "2050-10-30T02:30");
    CHECK_INT(north.later - north.earlier, BL_HOUR);
    bl_instant south = read_in("Australia/Lord_Howe", "2050-04-03T01:45");
    CHECK_INT(south.later - south.earlier, 30 * BL_MINUTE);
    CHECK_INT(south.later, read_in("+10:30", "2050-04-03T01:45").later);
}

TEST(clocks_and_offsets_are_written_as_they_are_read)
{
    CHECK_TEXT(bl_clock_label(1742937307, 'T').text, "2025-03-25T21:15:07");
    CHECK_TEXT(bl_clock_label(-1, ' ').text, "1969-12-31 23:59:59");
    CHECK_TEXT(bl_clock_label(INT64_MAX, ' ').text, "");
    CHECK_TEXT(bl_offset_label(-12600).text, "-03:30");
    CHECK_TEXT(bl_offset_label(0).text, "+00:00");
}
