#include "base/catalog.h"
#include "base/csv.h"
#include "base/csv_write.h"
#include "base/memory.h"
#include "tests/support/test.h"

#define COLUMNS BL_CHOICES("job_id", "value")

/* The sum of the column `value`. */
static bool total(const char *content, double *sum)
{
    bl_csv *csv = bl_csv_open_file(test_file("t.csv", content), COLUMNS, &test_error);
    bool ok = csv != NULL, found;
    *sum = 0;
    while (ok && (ok = bl_csv_next(csv, &found, &test_error)) && found) {
        double value = 0;
        ok = bl_csv_real(csv, bl_csv_column(csv, "value"), &value, &test_error);
        *sum += value;
    }
    bl_csv_close(csv);
    return ok;
}

TEST(tables_as_people_save_them_read_alike)
{
    const char *files[] = {
        "job_id,value\na,1.5\nb,2.125\n",
        "\xef\xbb\xbfValue , Job ID\r\n1.5,a\r\n\r\n2.125,b",
        "sep=;\nCurves, 5\" wide;;\n;;\njob_id;value;\n;;\na;1,5;\nb;2,125;\n",
        "job_id\tnote\tvalue\na\t\t1,5\nb\t\t2,125\n",
        "job_id;value\na;1.5\nb;2.125\n",
        "\"job_id\",\"value\"\n\"a,\n\n\"\"x\"\"\",\"1.5\"\njob_id,value\nb,2.125\n",
    };
    for (size_t i = 0; i < BL_COUNT(files); i++) {
        double sum;
        CHECK_OK(total(files[i], &sum));
        CHECK_NEAR(sum, 3.625, 0);
        CHECK(bl_csv_recognise(files[i] + (i == 1 ? 3 : 0), COLUMNS));
    }
    CHECK(!bl_csv_recognise("job_id,worth\n", COLUMNS));
}

TEST(faults_are_placed_and_explained)
{
    const char *cases[][2] = {
        {"", "no header row"},
        {"Title\njob_id,valeu\n", "t.csv:2: there is no column 'value' (the nearest is 'valeu')"},
        {"job_id,value,Value\n", "two columns are named"},
        {"job_id,value\n\"a\nb\",1\nc,x\n", "t.csv:4: column 'value': 'x' is not a number"},
        {"job_id,value\na,\n", "the cell is empty"},
        {"job_id,value\na,1,5\n", "3 cells but the header has 2"},
        {"job_id,value\na\n", "1 cells but the header has 2"},
        {"job_id,value\n\"a,1\nb,2\n", "t.csv:2: a quote is never closed"},
        {"job_id,value\n\"a\"b,1\n", "out of place"},
        {"job_id,value\na,\"1,5\"\n", "not a number"},
        {"job_id\tvalue\na\t1,234\n", "ambiguous"},
        {"job_id;value\na;1.234\n", "ambiguous"},
        {"job_id;value\na;1,5\nb;2.5\n", "ambiguous"},
        {"job_id;value\na;1.234,5\n", "thousands separator"},
        {"job_id,value\na,\"500,000\"\n", "thousands separator"},
    };
    double sum;
    for (size_t i = 0; i < BL_COUNT(cases); i++)
        CHECK_FAILS(total(cases[i][0], &sum), cases[i][1]);
}

TEST(cells_have_units)
{
    const char *path = test_file("t.csv", "n;time;size\n12;1,5h;0,5K\n");
    bl_csv *csv = bl_csv_open_file(path, BL_CHOICES("n"), &test_error);
    bool found;
    int64_t count = 0, time = 0, size = 0;
    CHECK_OK(csv && bl_csv_next(csv, &found, &test_error));
    CHECK_OK(bl_csv_integer(csv, 0, &count, &test_error) &&
             bl_csv_duration(csv, 1, &time, &test_error) &&
             bl_csv_size(csv, 2, &size, &test_error));
    CHECK(count == 12 && time == 90 * BL_MINUTE && size == 512);
    CHECK_TEXT(bl_csv_text(csv, bl_csv_column(csv, "absent")), "");
    bl_csv_close(csv);
}

TEST(written_text_is_inert_and_reads_back)
{
    const char *texts[] = {"=1+1", "'=1", "'tis", "-x", " @a ", "a,b;c", "\"q\"", "x\ny", ""};
    for (size_t i = 0; i < BL_COUNT(texts); i++) {
        char content[100] = "job_id,value\n";
        FILE *out = fmemopen(content, sizeof content, "a");
        bl_csv_write_text(out, texts[i]);
        fputs(",1\n", out);
        CHECK(fclose(out) == 0);
        CHECK(i > 0 || strstr(content, "\n'=1+1,"));
        bl_csv *csv = bl_csv_open_file(test_file("t.csv", content), COLUMNS, &test_error);
        bool found;
        CHECK_OK(csv && bl_csv_next(csv, &found, &test_error));
        CHECK_TEXT(bl_csv_text(csv, 0), texts[i]);
        bl_csv_close(csv);
    }
}
