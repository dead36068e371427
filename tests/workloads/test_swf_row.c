/* The splitter against strtok and strtod. */
#include <math.h>

#include "tests/support/scene.h"
#include "workloads/formats/swf_row.h"

enum {
    LINE_ROOM = 8000
};

static void append(char *line, size_t *length, gsl_rng *rng, const char *alphabet, int64_t count)
{
    for (; count > 0; count--)
        line[(*length)++] = alphabet[test_draw(rng, 0, (int64_t)strlen(alphabet) - 1)];
}

static size_t draw_line(gsl_rng *rng, char *line)
{
    size_t length = 0;
    int64_t longest = test_draw(rng, 0, 3) ? test_draw(rng, 1, 10) : 90;
    append(line, &length, rng, " \t", test_draw(rng, 0, 2));
    for (int64_t fields = test_draw(rng, 0, 40); fields > 0; fields--) {
        append(line, &length, rng, "-", test_draw(rng, 0, 1));
        append(line, &length, rng, test_draw(rng, 0, 5) ? "0123456789" : "0123456789.-&;#/:\xe9",
               test_draw(rng, 1, longest));
        append(line, &length, rng, "   \t", test_draw(rng, fields > 1, longest));
    }
    line[length] = '\0';
    return length;
}

static void check_field(const bl_swf_row *row, size_t field, const char *word)
{
    char *end;
    double value = strtod(word, &end);
    CHECK_TEXT(bl_swf_text(row, field), word);
    CHECK(*end ? isnan(row->values[field]) : row->values[field] == value);
    size_t digits = strspn(word + (*word == '-'), "0123456789");
    bool is_short_integer =
        digits >= 1 && digits <= BL_SWF_SHORT_DIGITS && !word[(*word == '-') + digits];
    CHECK_INT(row->unusual >> field & 1, !is_short_integer);
}

TEST(fields_and_comments_are_found_wherever_they_lie)
{
    static char line[LINE_ROOM], copy[LINE_ROOM];
    for (uint64_t trial = 0; trial < 5000; trial++) {
        bl_random random;
        size_t length = draw_line(bl_random_open(&random, 1, "line", trial), line), count = 0;
        memcpy(copy, line, length + 1);
        bl_swf_row row;
        const char *comment = bl_swf_split(line, &row);
        char *rest, *word = strtok_r(copy, " \t", &rest);
        for (; word && !bl_swf_starts_comment(*word); word = strtok_r(NULL, " \t", &rest), count++)
            if (count < BL_SWF_FIELDS)
                check_field(&row, count, word);
        CHECK_INT(row.count, count);
        CHECK(comment == (word ? line + (word - copy) + 1 : NULL));
    }
}
