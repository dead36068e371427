/* Splitting is most of the cost of reading a log. So fields are found 64 characters at a time, and
 * short integers, which nearly all are, are read without a loop over their digits. */
#include "workloads/formats/swf_row.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#include "base/lanes.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/units.h"

enum {
    STRETCH = 2 * BL_LANES,
    SHORT_DIGITS = 8
};

_Static_assert(BL_LINE_PADDING >= STRETCH + SHORT_DIGITS, "a stretch may begin at the line's end");
_Static_assert(BL_SWF_PLACES > BL_SWF_FIELDS + STRETCH / 2, "a stretch's fields may all be extra");

/* Each has a bit for every character. */
typedef struct stretch {
    uint64_t starts, ends; /* a field's first character, and the blank that follows it */
    uint64_t unusual;      /* some character of each field that is not a short integer */
} stretch;

static inline uint64_t within(const char *text, char low, char high)
{
    return bl_lanes_within(text, low, high) | (uint64_t)bl_lanes_within(text + BL_LANES, low, high)
                                                  << BL_LANES;
}

/* `text` does not begin within a field. */
static inline stretch classify(const char *text, size_t length)
{
    uint64_t filled = ~(within(text, ' ', ' ') | within(text, '\t', '\t'));
    if (length < STRETCH)
        filled &= (UINT64_C(1) << length) - 1;
    uint64_t starts = filled & ~(filled << 1), digits = filled & within(text, '0', '9');
    uint64_t signs = starts & within(text, '-', '-') & digits >> 1;
    uint64_t twos = digits & digits >> 1, fours = twos & twos >> 2,
             nines = fours & fours >> 4 & digits >> 8;
    return (stretch){starts, ~filled & filled << 1, (filled & ~signs & ~digits) | nines};
}

/* Joins neighbouring digits into twos, fours and eights. Any other text gives nonsense. */
static inline int64_t short_integer(const char *text, size_t length)
{
    int64_t negative = *text == '-';
    uint64_t digits;
    memcpy(&digits, text + negative, sizeof digits);
    digits = le64toh(digits) << 8 * (SHORT_DIGITS + (size_t)negative - length) % 64;
    digits = (digits & UINT64_C(0x0f0f0f0f0f0f0f0f)) * (1 + (10 << 8)) >> 8;
    digits = (digits & UINT64_C(0x00ff00ff00ff00ff)) * (1 + (100 << 16)) >> 16;
    digits = (digits & UINT64_C(0x0000ffff0000ffff)) * (1 + (UINT64_C(10000) << 32)) >> 32;
    return ((int64_t)digits ^ -negative) + negative;
}

/* Takes each field that ends in the stretch for a short integer, and returns the next place. */
static inline size_t read_integers(char *text, stretch *fields, bl_swf_row *row, size_t place)
{
    for (; fields->ends; fields->starts &= fields->starts - 1, fields->ends &= fields->ends - 1) {
        char *start = text + (unsigned)__builtin_ctzll(fields->starts),
             *end = text + (unsigned)__builtin_ctzll(fields->ends);
        row->starts[place] = start;
        row->ends[place] = end;
        row->values[place++] = (double)short_integer(start, (size_t)(end - start));
    }
    return place;
}

static void read_unusual(bl_swf_row *row, size_t place)
{
    row->unusual |= UINT64_C(1) << place;
    if (bl_scan_real(row->starts[place], &row->values[place]) != row->ends[place])
        row->values[place] = (double)NAN;
}

/* Reads the fields that begin in the stretch at *text, and moves past them. Returns a comment if it
 * meets one. */
static inline char *read_stretch(char **text, size_t length, bl_swf_row *row)
{
    char *base = *text;
    stretch fields = classify(base, length);
    size_t first = BL_MIN(row->count, BL_SWF_FIELDS),
           end = read_integers(base, &fields, row, first);
    *text =
        base + (fields.starts ? (size_t)__builtin_ctzll(fields.starts) : BL_MIN(length, STRETCH));
    if (*text == base) { /* one field fills the stretch */
        row->starts[end] = base;
        row->ends[end++] = *text += strcspn(base, " \t");
    }
    size_t place = first;
    for (; fields.unusual && place < end; place++) {
        if (row->ends[place] <= base + __builtin_ctzll(fields.unusual))
            continue;
        if (bl_swf_starts_comment(*row->starts[place]))
            break;
        read_unusual(row, place);
        size_t done = (size_t)(row->ends[place] - base);
        fields.unusual &= done < STRETCH ? UINT64_MAX << done : 0;
    }
    bool has_comment = fields.unusual && place < end;
    row->count += (has_comment ? place : end) - first;
    return has_comment ? row->starts[place] + 1 : NULL;
}

char *bl_swf_split(char *line, size_t length, bl_swf_row *row)
{
    char *comment = NULL;
    row->count = 0;
    row->unusual = 0;
    for (char *end = line + length; line < end && !comment;)
        comment = read_stretch(&line, (size_t)(end - line), row);
    return comment;
}
