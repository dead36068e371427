#include "base/text.h"

#include <string.h>

#include "base/byte_stream.h"
#include "base/memory.h"
#include "base/units.h"

enum {
    READ_SIZE = 1 << 17 /* stays in the processor's cache between inflating and parsing */
};

struct bl_text {
    bl_byte_stream *stream;
    const bl_progress *progress; /* may be NULL */
    char *name;
    BL_VEC(char) buffer; /* a NUL follows its last byte */
    size_t next;         /* where the unread part of `buffer` starts */
    size_t line_number;
    bool ended, has_returns, is_marked;
    size_t mark, marked_line_number;
    char *cut, ending; /* after a mark: the NUL that ends the line last read, and what it hides */
};

/* Files joined with `cat` have a mark at the start of later lines too. */
static void skip_byte_order_mark(bl_text *text)
{
    const char *at = text->buffer.items + text->next;
    if (*at == '\xef' && strncmp(at, "\xef\xbb\xbf", 3) == 0)
        text->next += 3;
}

/* Drops what has been read from the buffer, and adds more of the file. */
static bool fill(bl_text *text, bl_error *error)
{
    size_t dropped = text->is_marked ? text->mark : text->next;
    size_t kept = text->buffer.count - dropped, added;
    if (!bl_vec_reserve(&text->buffer, kept + READ_SIZE + 1, error))
        return false;
    if (dropped > 0)
        memmove(text->buffer.items, text->buffer.items + dropped, kept);
    text->next -= dropped;
    text->mark = 0;
    char *fresh = text->buffer.items + kept;
    if (!bl_byte_stream_read(text->stream, fresh, READ_SIZE, &added, error))
        return bl_fail_in(error, "%s", text->name);
    if (memchr(fresh, '\0', added))
        return bl_fail(
            error,
            "%s: it is binary or damaged, for it holds NUL bytes. Give UTF-8 text, plain "
            "or gzip: unpack any other archive first, and save a workbook as CSV",
            text->name);
    bl_progress_report(text->progress, bl_byte_stream_fraction(text->stream));
    fresh[added] = '\0';
    text->buffer.count = kept + added;
    text->ended = added == 0;
    text->has_returns = text->has_returns || memchr(fresh, '\r', added);
    return true;
}

static bool start(bl_text *text, const char *path, bl_error *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    text->name = bl_strdup(is_stdin ? "standard input" : path, error);
    if (!text->name)
        return false;
    text->stream = bl_byte_stream_open(is_stdin ? NULL : path, error);
    if (!text->stream)
        return bl_fail_in(error, "%s", text->name);
    if (!fill(text, error))
        return false;
    skip_byte_order_mark(text);
    return true;
}

bl_text *bl_text_open(const char *path, bl_error *error)
{
    bl_text *text = bl_alloc(1, sizeof *text, error);
    if (text && start(text, path, error))
        return text;
    bl_text_close(text);
    return NULL;
}

void bl_text_close(bl_text *text)
{
    if (!text)
        return;
    bl_byte_stream_close(text->stream);
    free(text->name);
    free(text->buffer.items);
    free(text);
}

void bl_text_watch(bl_text *text, const bl_progress *progress)
{
    text->progress = progress;
}

const char *bl_text_name(const bl_text *text)
{
    return text->name;
}

size_t bl_text_line_number(const bl_text *text)
{
    return text->line_number;
}

const char *bl_text_peek(const bl_text *text)
{
    return text->buffer.items + text->next;
}

/* Reads on until the buffer holds the next line and its whole ending. */
static bool buffer_line(bl_text *text, size_t *length, bl_error *error)
{
    for (;;) {
        skip_byte_order_mark(text);
        const char *line = text->buffer.items + text->next;
        *length =
            text->has_returns ? strcspn(line, "\r\n") : (size_t)(strchrnul(line, '\n') - line);
        if (*length > BL_LINE_MAX)
            return bl_fail(error,
                           "%s:%zu: the line is longer than the limit of %s; is it the right file?",
                           text->name, text->line_number + 1, bl_human_size(BL_LINE_MAX).text);
        const char *end = line + *length;
        if (*end == '\n' || (*end == '\r' && end[1]) || text->ended)
            return true;
        if (!fill(text, error))
            return false;
    }
}

static void restore_ending(bl_text *text)
{
    if (text->cut)
        *text->cut = text->ending;
    text->cut = NULL;
}

void bl_text_mark(bl_text *text)
{
    text->is_marked = true;
    text->mark = text->next;
    text->marked_line_number = text->line_number;
}

void bl_text_rewind(bl_text *text)
{
    restore_ending(text);
    text->next = text->mark;
    text->line_number = text->marked_line_number;
}

bool bl_text_read_line(bl_text *text, char **line, size_t *length, bl_error *error)
{
    *line = NULL;
    restore_ending(text);
    if (!buffer_line(text, length, error))
        return false;
    if (text->next == text->buffer.count)
        return true;
    *line = text->buffer.items + text->next;
    char *end = *line + *length;
    text->next += *length + (*end != '\0') + (*end == '\r' && end[1] == '\n');
    text->cut = text->is_marked ? end : NULL;
    text->ending = *end;
    *end = '\0';
    text->line_number++;
    return true;
}

bool bl_text_read_block(bl_text *text, const char **block, size_t *length, bl_error *error)
{
    if (text->next == text->buffer.count && !text->ended && !fill(text, error))
        return false;
    *block = bl_text_peek(text);
    *length = text->buffer.count - text->next;
    text->next = text->buffer.count;
    return true;
}

char *bl_text_read_all(const char *path, size_t limit, bl_error *error)
{
    bl_text *text = bl_text_open(path, error);
    bool ok = text != NULL;
    while (ok && !text->ended)
        ok = text->buffer.count - text->next <= limit
                 ? fill(text, error)
                 : bl_fail(error, "%s: it is larger than the limit of %s; is it the right file?",
                           text->name, bl_human_size((double)limit).text);
    char *all = ok ? bl_strdup(bl_text_peek(text), error) : NULL;
    bl_text_close(text);
    return all;
}
