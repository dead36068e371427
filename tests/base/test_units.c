#include "base/memory.h"
#include "base/random.h"
#include "base/units.h"
#include "tests/support/test.h"

TEST(reals_read_back_and_agree_with_the_c_library)
{
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, 1, "test", 0);
    for (int i = 0; i < 5000; i++) {
        double value = (gsl_rng_uniform(rng) - 0.5) * pow(10, i % 24 - 8), read;
        CHECK_OK(bl_parse_real(bl_exact_real(value).text, &read, &test_error));
        CHECK_NEAR(read, value, 0);
        bl_label rounded = bl_labelf("%.*f", i % 9, value);
        CHECK_OK(bl_parse_real(rounded.text, &read, &test_error));
        CHECK_NEAR(read, strtod(rounded.text, NULL), 0);
    }
}

TEST(a_real_too_small_to_divide_by_is_zero)
{
    double read;
    CHECK_OK(bl_parse_real("5e-324", &read, &test_error));
    CHECK(read == 0);
    CHECK_OK(bl_parse_real("-1e-99", &read, &test_error));
    CHECK(read == -1e-99);
}

TEST(zero_has_no_sign)
{
    double read;
    CHECK(bl_scan_real("-0.00", &read) && !signbit(read));
    CHECK(bl_scan_real("-1e-999", &read) && !signbit(read));
}

TEST(durations_and_sizes_take_the_usual_forms)
{
    const struct {
        const char *text;
        bl_time time;
    } cases[] = {{"90", 90000},     {"1.5h", 90 * BL_MINUTE}, {"2h 11m", 131 * BL_MINUTE},
                 {"02:03", 123000}, {"1-02", 26 * BL_HOUR},   {"1-00:00:01", BL_DAY + 1000}};

    int64_t value;
    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        CHECK_OK(bl_parse_duration(cases[i].text, &value, &test_error));
        CHECK_INT(value, cases[i].time);
    }
    CHECK_OK(bl_parse_size("1.5 GiB", &value, &test_error));
    CHECK_INT(value, 1536 * BL_MIB);
}

TEST(malformed_and_huge_amounts_are_refused)
{
    const char *texts[] = {"", "-", "nan", "inf", "1e999", "0x10", "1,5", "1 2", "1e"};
    int64_t value;
    for (size_t i = 0; i < BL_COUNT(texts); i++) {
        CHECK_FAILS(bl_parse_integer(texts[i], &value, &test_error), "not a whole number");
        CHECK_FAILS(bl_parse_duration(texts[i], &value, &test_error), "not a duration");
        CHECK_FAILS(bl_parse_size(texts[i], &value, &test_error), "not a size");
    }
    CHECK_FAILS(bl_parse_duration("99999w", &value, &test_error), "too long");
    CHECK_FAILS(bl_parse_size("65P", &value, &test_error), "too large");
}

TEST(labels_round_across_units)
{
    CHECK_TEXT(bl_human_duration(59.6).text, "1m");
    CHECK_TEXT(bl_human_duration(7870).text, "2h 11m");
    CHECK_TEXT(bl_human_duration((double)NAN).text, "-");
    CHECK_TEXT(bl_human_count(-232536).text, "-232,536");
    CHECK_TEXT(bl_human_size(1536).text, "1.5 KiB");
    CHECK_TEXT(bl_exact_seconds(-50).text, "-0.05");
}

TEST(integers_are_written_as_printf_does)
{
    static const int64_t values[] = {0, 7, -7, 10, -100, 1234567890123, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        CHECK_TEXT(bl_exact_integer(values[i]).text, bl_labelf("%lld", (long long)values[i]).text);
}

static void check_ten_digits(double value)
{
    CHECK_TEXT(bl_ten_digits(value).text, bl_labelf("%.10g", value).text);
}

TEST(ten_digits_are_written_as_printf_does)
{
    static const double edges[] = {0, -0.0, -1.5, 0.25, 1.0000000005, 9.9999999995, NAN, INFINITY};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        check_ten_digits(edges[i]);
    gsl_rng *rng = bl_random_open(&(bl_random){0}, 1, "digits", 0);
    for (int power = -6; power <= 12; power++) {
        double unit = pow(10, power);
        for (int step = -20; step <= 20; step++)
            check_ten_digits(unit * (1 + step * 1e-11));
        for (int trial = 0; trial < 1000; trial++) {
            double digits = floor(1e9 + 9e9 * gsl_rng_uniform(rng));
            check_ten_digits(unit * (digits + gsl_rng_uniform(rng)) / 1e9);
            check_ten_digits(unit * (digits + 0.5) / 1e9);
        }
    }
}
