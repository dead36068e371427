#include "base/csv_row.h"
#include "base/random.h"
#include "tests/support/test.h"

/* Only the first line of a row may be split without libcsv, so a row that seems begun gets that. */
TEST(lines_without_quotes_are_split_as_libcsv_does)
{
    static const char letters[] = "ab'=  \t,,;", separators[] = ",;\t";
    gsl_rng *rng = bl_random_open(&(bl_random){0}, 1, "lines", 0);
    bl_csv_row ours = {0}, theirs = {0};
    for (size_t trial = 0; trial < 20000; trial++) {
        char line[12];
        size_t length = gsl_rng_uniform_int(rng, sizeof line);
        for (size_t i = 0; i < length; i++)
            line[i] = letters[gsl_rng_uniform_int(rng, sizeof letters - 1)];
        bl_csv_row_start(&ours, separators[trial % 3]);
        bl_csv_row_start(&theirs, separators[trial % 3]);
        theirs.length = 1;
        CHECK_OK(bl_csv_row_feed(&ours, line, length, &test_error) &&
                 bl_csv_row_feed(&theirs, line, length, &test_error));
        CHECK(ours.complete && theirs.complete);
        CHECK_INT(ours.cells.count, theirs.cells.count);
        for (size_t i = 0; i < ours.cells.count; i++)
            CHECK_TEXT(bl_csv_row_cell(&ours, i), bl_csv_row_cell(&theirs, i));
    }
    bl_csv_row_free(&ours);
    bl_csv_row_free(&theirs);
}
