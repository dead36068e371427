#include "base/byte_stream.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <zlib.h>

#include "base/memory.h"

enum {
    BLOCK_SIZE = 1 << 16,
    GZIP_WINDOW = 16 + MAX_WBITS,
};

struct bl_byte_stream {
    FILE *file;
    bool is_gzip, between_members, is_utf16;
    /* Even for a plain file, its next_in and avail_in mark the unread part of `raw`. */
    z_stream zlib;
    iconv_t to_utf8;
    size_t held_count;
    unsigned char raw[BLOCK_SIZE];
    char held[BLOCK_SIZE]; /* inflated, and not yet converted or handed on */
};

static bool refill_raw(bl_byte_stream *stream, bl_error *error)
{
    if (stream->zlib.avail_in > 0)
        return true;
    stream->zlib.next_in = stream->raw;
    stream->zlib.avail_in = (uInt)fread(stream->raw, 1, sizeof stream->raw, stream->file);
    if (!ferror(stream->file))
        return true;
    if (errno == EISDIR)
        return bl_fail(error, "this is a folder; name a file in it");
    return bl_fail_errno(error, "cannot read it");
}

/* gzread is not used because it ends without an error at the first bytes that begin no gzip member.
 * Of two logs joined with `cat`, it would silently lose the second if that were not compressed, or
 * were damaged at its start, or came after padding. */
static bool inflate_some(bl_byte_stream *stream, bl_error *error)
{
    z_stream *zlib = &stream->zlib;
    if (stream->between_members && *zlib->next_in == 0) { /* padding, which gzip also allows */
        zlib->next_in++;
        zlib->avail_in--;
        return true;
    }
    int status = inflate(zlib, Z_NO_FLUSH);
    stream->between_members = status == Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(zlib);
    if (status == Z_MEM_ERROR)
        return bl_fail_memory(error);
    return status == Z_OK ||
           bl_fail(error, "the gzip data is damaged (%s); copy or download the file again",
                   zlib->msg ? zlib->msg : zError(status));
}

static void copy_some(z_stream *zlib)
{
    uInt count = BL_MIN(zlib->avail_in, zlib->avail_out);
    memcpy(zlib->next_out, zlib->next_in, count);
    zlib->next_in += count;
    zlib->avail_in -= count;
    zlib->next_out += count;
    zlib->avail_out -= count;
}

/* Fills all the room unless the file ends. */
static bool unpack(bl_byte_stream *stream, char *bytes, size_t room, size_t *count, bl_error *error)
{
    z_stream *zlib = &stream->zlib;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)BL_MIN(room, UINT_MAX);
    while (zlib->avail_out > 0) {
        if (!refill_raw(stream, error))
            return false;
        if (zlib->avail_in == 0 && stream->is_gzip && !stream->between_members)
            return bl_fail(error, "the gzip data is truncated; copy or download the file again");
        if (zlib->avail_in == 0)
            break;
        if (!stream->is_gzip)
            copy_some(zlib);
        else if (!inflate_some(stream, error))
            return false;
    }
    *count = (size_t)((char *)zlib->next_out - bytes);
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
    stream->file = path ? fopen(path, "rbe") : stdin;
    if (!stream->file)
        return bl_fail_errno(error, "cannot open it");
    if (!refill_raw(stream, error))
        return false;
    if (stream->zlib.avail_in >= 2 && memcmp(stream->raw, "\x1f\x8b", 2) == 0) {
        if (inflateInit2(&stream->zlib, GZIP_WINDOW) != Z_OK)
            return bl_fail_memory(error);
        stream->is_gzip = true;
    }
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
    if (stream->is_gzip)
        inflateEnd(&stream->zlib);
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
