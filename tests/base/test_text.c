#include <stdio.h>

#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "tests/support/test.h"

#define BYTES(literal) literal, sizeof(literal) - 1

/* Reads the file, leaving as much as fits in `joined` with a bar after each line. */
static bool read_lines(const void *bytes, size_t size, char joined[64], size_t *count)
{
    bl_text *text = bl_text_open(test_binary_file("t.txt", bytes, size), &test_error);
    bool ok = text != NULL;
    char *line;
    size_t length;
    *joined = '\0';
    while (ok && (ok = bl_text_read_line(text, &line, &length, &test_error)) && line)
        snprintf(joined + strlen(joined), 64 - strlen(joined), "%s|", line);
    *count = text ? bl_text_line_number(text) : 0;
    bl_text_close(text);
    return ok;
}

static void check_lines(const void *bytes, size_t size, const char *expected)
{
    char joined[64];
    size_t count;
    CHECK_OK(read_lines(bytes, size, joined, &count));
    CHECK_TEXT(joined, expected);
}

static void check_refused(const void *bytes, size_t size, const char *words)
{
    char joined[64];
    size_t count;
    CHECK_FAILS(read_lines(bytes, size, joined, &count), words);
}

static size_t gzip_with(const char *text, gz_header *header, unsigned char *packed, uInt room)
{
    z_stream zlib = {.next_in = (Bytef *)text,
                     .avail_in = (uInt)strlen(text),
                     .next_out = packed,
                     .avail_out = room};
    CHECK_INT(deflateInit2(&zlib, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    CHECK_INT(deflateSetHeader(&zlib, header), Z_OK);
    CHECK_INT(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    deflateEnd(&zlib);
    return room - zlib.avail_out;
}

static size_t gzip(const char *text, unsigned char *packed, uInt room)
{
    return gzip_with(text, NULL, packed, room);
}

TEST(endings_and_encodings_read_alike)
{
    check_lines(BYTES("x\n\né\n"), "x||é|");
    check_lines(BYTES("x\r\n\r\né"), "x||é|");
    check_lines(BYTES("x\r\ré\r"), "x||é|");
    check_lines(BYTES("\xef\xbb\xbfx\n\n\xef\xbb\xbfé\n"), "x||é|");
    check_lines(BYTES("\xff\xfex\0\n\0\n\0\xe9\0"), "x||é|");
    check_lines(BYTES("\xfe\xff\0x\0\n\0\n\0\xe9"), "x||é|");
    check_lines(BYTES("x\0\n\0\n\0\xe9\0"), "x||é|");
    check_lines(BYTES(""), "");
}

TEST(endings_and_characters_may_straddle_blocks)
{
    enum {
        LINES = 150000
    };

    static char bytes[2 + 10 * LINES] = "\xff\xfe";
    char joined[64];
    size_t count;
    for (size_t i = 0; i < LINES; i++)
        memcpy(bytes + 2 + 10 * i, "x\0\x3d\xd8\x00\xde\r\0\n", 10);
    CHECK_OK(read_lines(bytes, sizeof bytes, joined, &count));
    CHECK_INT(count, LINES);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = "x\r\n"[i % 3];
    CHECK_OK(read_lines(bytes, (size_t)3 * LINES, joined, &count));
    CHECK_INT(count, LINES);
}

TEST(gzip_is_whole_or_an_error)
{
    unsigned char packed[200] = {0};
    size_t first = gzip("one\n", packed, 100), size = first + gzip("two\n", packed + first, 100);
    check_lines(packed, size, "one|two|");
    check_lines(packed, size + 9, "one|two|");
    for (size_t cut = 2; cut < size; cut++)
        if (cut != first)
            check_refused(packed, cut, "truncated");
    check_lines(packed, size + 9 + gzip("three\n", packed + size + 9, 100), "one|two|three|");
    memcpy(packed + size, "junk", 5);
    check_refused(packed, size + 4, "damaged");
    packed[size - 6] ^= 1;
    check_refused(packed, size, "damaged");
}

TEST(a_gzip_member_may_straddle_blocks_anywhere)
{
    enum {
        BLOCK = 1 << 16
    };

    unsigned char member[100];
    gz_header header = {.name = (Bytef *)"two.txt",
                        .comment = (Bytef *)"a log",
                        .hcrc = 1,
                        .extra = (Bytef *)"BC\2\0ab",
                        .extra_len = 6};
    size_t size = gzip_with("two\n", &header, member, sizeof member);
    for (size_t before = 0; before <= size; before++) {
        static unsigned char packed[BLOCK + 300];
        memset(packed, 0, sizeof packed);
        gzip("one\n", packed, 100);
        memcpy(packed + BLOCK - before, member, size);
        size_t end = BLOCK - before + size;
        check_lines(packed, end + gzip("three\n", packed + end, 100), "one|two|three|");
    }
}

TEST(a_little_gzip_may_hold_many_blocks)
{
    static char text[600001];
    for (size_t i = 0; i + 1 < sizeof text; i++)
        text[i] = "x\n"[i % 2];
    unsigned char packed[2000];
    char joined[64];
    size_t count;
    CHECK_OK(read_lines(packed, gzip(text, packed, sizeof packed), joined, &count));
    CHECK_INT(count, sizeof text / 2);
}

static void hear_fraction(void *latest, double fraction)
{
    CHECK(fraction >= *(double *)latest);
    *(double *)latest = fraction;
}

TEST(a_watcher_hears_how_much_has_been_read)
{
    static char lines[1000000];
    memset(lines, '\n', sizeof lines);
    bl_text *text = bl_text_open(test_binary_file("t.txt", lines, sizeof lines), &test_error);
    double fraction = 0;
    const bl_progress progress = {hear_fraction, &fraction};
    bl_text_watch(text, &progress);
    const char *block;
    size_t length, total = 0;
    do {
        CHECK_OK(bl_text_read_block(text, &block, &length, &test_error));
        total += length;
        CHECK_NEAR(fraction, (double)total / sizeof lines, 0.15);
    } while (length > 0);
    CHECK_NEAR(fraction, 1, 0);
    bl_text_close(text);
}

TEST(what_is_not_text_is_refused)
{
    check_refused(BYTES("PK\x03\x04\x14\0"), "save a workbook as CSV");
    check_refused(BYTES("\xff\xfe\0\0x\0\0\0"), "Give UTF-8 text");
    check_refused(BYTES("some\0thing"), "binary");
    check_refused(BYTES("\xff\xfex\0y"), "UTF-16");
    CHECK_FAILS(bl_text_open(".", &test_error), "folder");
    CHECK_FAILS(bl_text_open("no-such-file", &test_error), "no-such-file: cannot open");
}

TEST(limits_are_exact)
{
    static char line[BL_LINE_MAX + 1];
    memset(line, 'x', sizeof line);
    char joined[64];
    size_t count;
    CHECK_OK(read_lines(line, BL_LINE_MAX, joined, &count));
    check_refused(line, sizeof line, "t.txt:1: the line is longer");
    const char *path = test_binary_file("all.txt", line, sizeof line);
    CHECK_FAILS(bl_text_read_all(path, BL_LINE_MAX, &test_error), "larger than the limit");
    char *all = bl_text_read_all(path, sizeof line, &test_error);
    CHECK_OK(all && strlen(all) == sizeof line);
    free(all);
}
