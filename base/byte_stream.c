#include "base/byte_stream.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include <isa-l/igzip_lib.h>

#include "base/memory.h"

enum {
    BLOCK_SIZE = 1 << 16
};

#define GZIP_MARK "\x1f\x8b"

typedef enum gzip_part {
    BETWEEN_MEMBERS,
    IN_HEADER,
    IN_DATA
} gzip_part;

struct bl_byte_stream {
    FILE *file;
    double size, consumed; /* bytes of it */
    bool is_gzip, is_utf16;
    gzip_part part;
    struct isal_gzip_header header;
    /* ISA-L inflates in less than half of zlib's time. Even for a plain file, next_in and avail_in
     * mark the unread part of `raw`. */
    struct inflate_state flow;
    iconv_t to_utf8;
    size_t held_count;
    unsigned char raw[BLOCK_SIZE];
    char held[BLOCK_SIZE]; /* inflated, and not yet converted or handed on */
};

static bool refill_raw(bl_byte_stream *stream, bl_error *error)
{
    if (stream->flow.avail_in > 0)
        return true;
    stream->flow.next_in = stream->raw;
    stream->flow.avail_in = (uint32_t)fread(stream->raw, 1, sizeof stream->raw, stream->file);
    stream->consumed += stream->flow.avail_in;
    if (!ferror(stream->file))
        return true;
    if (errno == EISDIR)
        return bl_fail(error, "this is a folder; name a file in it");
    return bl_fail_errno(error, "cannot read it");
}

static bool refuse_gzip(const char *fault, bl_error *error)
{
    return bl_fail(error, "the gzip data is %s; copy or download the file again", fault);
}

/* Anything after a member but padding, which gzip also allows, must be another member. Otherwise
 * the second of two logs joined with `cat` would be lost silently if it were not compressed, or
 * were damaged at its start. */
static bool seek_member(bl_byte_stream *stream, bl_error *error)
{
    struct inflate_state *flow = &stream->flow;
    if (*flow->next_in == 0) {
        flow->next_in++;
        flow->avail_in--;
        return true;
    }
    isal_inflate_reset(flow);
    isal_gzip_header_init(&stream->header);
    stream->part = IN_HEADER;
    return *flow->next_in == (unsigned char)GZIP_MARK[0] ||
           refuse_gzip("damaged (it is followed by something else)", error);
}

/* With no input left, it may still have output to give. */
static bool inflate_some(bl_byte_stream *stream, bl_error *error)
{
    struct inflate_state *flow = &stream->flow;
    if (stream->part == BETWEEN_MEMBERS)
        return seek_member(stream, error);
    uint32_t input = flow->avail_in, room = flow->avail_out;
    int status = stream->part == IN_HEADER ? isal_read_gzip_header(flow, &stream->header)
                                           : isal_inflate(flow);
    if (status < 0)
        return refuse_gzip(status == ISAL_INCORRECT_CHECKSUM ? "damaged (its checksum is wrong)"
                                                             : "damaged",
                           error);
    if (stream->part == IN_HEADER && status == ISAL_DECOMP_OK)
        stream->part = IN_DATA;
    else if (flow->block_state == ISAL_BLOCK_FINISH)
        stream->part = BETWEEN_MEMBERS;
    else if (input == 0 && flow->avail_out == room)
        return refuse_gzip("truncated", error);
    return true;
}

static void copy_some(struct inflate_state *flow)
{
    uint32_t count = BL_MIN(flow->avail_in, flow->avail_out);
    memcpy(flow->next_out, flow->next_in, count);
    flow->next_in += count;
    flow->avail_in -= count;
    flow->next_out += count;
    flow->avail_out -= count;
}

/* Fills all the room unless the file ends. */
static bool unpack(bl_byte_stream *stream, char *bytes, size_t room, size_t *count, bl_error *error)
{
    struct inflate_state *flow = &stream->flow;
    flow->next_out = (uint8_t *)bytes;
    flow->avail_out = (uint32_t)BL_MIN(room, UINT32_MAX);
    while (flow->avail_out > 0) {
        if (!refill_raw(stream, error))
            return false;
        if (flow->avail_in == 0 && stream->part == BETWEEN_MEMBERS)
            break;
        if (!stream->is_gzip)
            copy_some(flow);
        else if (!inflate_some(stream, error))
            return false;
    }
    *count = (size_t)((char *)flow->next_out - bytes);
    return true;
}

static bool top_up_held(bl_byte_stream *stream, bl_error *error)
{
    size_t count;
    if (!unpack(stream, stream->held + stream->held_count, BLOCK_SIZE - stream->held_count, &count,
                error))
        return false;
    stream->held_count += count;
    return true;
}

static void keep_last_held(bl_byte_stream *stream, size_t count)
{
    memmove(stream->held, stream->held + stream->held_count - count, count);
    stream->held_count = count;
}

static bool starts_with(const bl_byte_stream *stream, const char *mark)
{
    return stream->held_count >= 2 && memcmp(stream->held, mark, 2) == 0;
}

/* Without a byte-order mark, UTF-16 shows as ASCII characters alternating with zeros. */
static bool alternates_with_zeros(const bl_byte_stream *stream, size_t first_zero)
{
    size_t count = BL_MIN(stream->held_count, 16);
    for (size_t i = 0; i < count; i++)
        if ((stream->held[i] == 0) != (i % 2 == first_zero))
            return false;
    return count >= 4;
}

static bool choose_encoding(bl_byte_stream *stream, bl_error *error)
{
    bool little = starts_with(stream, "\xff\xfe") || alternates_with_zeros(stream, 1);
    bool big = starts_with(stream, "\xfe\xff") || alternates_with_zeros(stream, 0);
    if (!little && !big)
        return true;
    stream->to_utf8 = iconv_open("UTF-8", little ? "UTF-16LE" : "UTF-16BE");
    stream->is_utf16 = (intptr_t)stream->to_utf8 != -1;
    return stream->is_utf16 || bl_fail(error, "this system cannot read UTF-16; save it as UTF-8");
}

static bool start(bl_byte_stream *stream, const char *path, bl_error *error)
{
    isal_inflate_init(&stream->flow);
    stream->flow.crc_flag = ISAL_GZIP_NO_HDR_VER; /* we read headers, and it verifies the data */
    stream->file = path ? fopen(path, "rbe") : stdin;
    if (!stream->file)
        return bl_fail_errno(error, "cannot open it");
    struct stat facts;
    if (fstat(fileno(stream->file), &facts) == 0 && S_ISREG(facts.st_mode))
        stream->size = (double)facts.st_size;
    if (!refill_raw(stream, error))
        return false;
    stream->is_gzip = stream->flow.avail_in >= 2 && memcmp(stream->raw, GZIP_MARK, 2) == 0;
    return top_up_held(stream, error) && choose_encoding(stream, error);
}

bl_byte_stream *bl_byte_stream_open(const char *path, bl_error *error)
{
    bl_byte_stream *stream = bl_alloc(1, sizeof *stream, error);
    if (stream && start(stream, path, error))
        return stream;
    bl_byte_stream_close(stream);
    return NULL;
}

void bl_byte_stream_close(bl_byte_stream *stream)
{
    if (!stream)
        return;
    if (stream->is_utf16)
        iconv_close(stream->to_utf8);
    if (stream->file && stream->file != stdin)
        (void)fclose(stream->file);
    free(stream);
}

static bool convert(bl_byte_stream *stream, char *bytes, size_t room, size_t *count,
                    bl_error *error)
{
    if (!top_up_held(stream, error))
        return false;
    char *in = stream->held, *out = bytes;
    size_t left = stream->held_count;
    /* A character cut by the block's end is completed next time; a bad one stops all progress. */
    (void)iconv(stream->to_utf8, &in, &left, &out, &room);
    keep_last_held(stream, left);
    *count = (size_t)(out - bytes);
    return *count > 0 || left == 0 ||
           bl_fail(error, "the UTF-16 text is damaged or truncated; save it again as UTF-8");
}

bool bl_byte_stream_read(bl_byte_stream *stream, char *bytes, size_t room, size_t *count,
                         bl_error *error)
{
    if (stream->is_utf16)
        return convert(stream, bytes, room, count, error);
    if (stream->held_count == 0)
        return unpack(stream, bytes, room, count, error);
    *count = BL_MIN(room, stream->held_count);
    memcpy(bytes, stream->held, *count);
    keep_last_held(stream, stream->held_count - *count);
    return true;
}

double bl_byte_stream_fraction(const bl_byte_stream *stream)
{
    return stream->size > 0 ? BL_MIN(1, stream->consumed / stream->size) : 0;
}
