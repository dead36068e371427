/* With the columns Constraints, Flags, NodeList and JobName, the text
 *
 *     fast|big|SchedMain|n1|a|b
 *
 * has two pieces too many, which Constraints and JobName can share in three ways. Each way costs a
 * point for every cell that is unlike what its column holds. Here `big` and `n1` are unlike flags,
 * so the cheapest way has `fast|big` and `a|b`. If the cheapest ways disagree about a column that
 * we use, the row is in doubt. */
#include "workloads/formats/sacct/split.h"

#include <string.h>

#include "base/lanes.h"

enum {
    UNLIKELY = 100,
    IMPOSSIBLE = 1 << 28,
    CHOICES_MAX = 1 << 22,
    NUMBERS_OF_A_ROW = 2, /* a line that starts with this many good numbers begins a row */
    PIECES_OF_A_ROW = 4,  /* and so does one that starts with an id and has this many pieces */
};

static const char *piece_end(const bl_sacct_layout *layout, const char *at)
{
    if (!layout->delimiter[1])
        return strchrnul(at, *layout->delimiter);
    const char *found = strstr(at, layout->delimiter);
    return found ? found : at + strlen(at);
}

static size_t length_of(bl_sacct_piece piece)
{
    return (size_t)(piece.end - piece.start);
}

bool bl_sacct_split(const bl_sacct_layout *layout, char *text, size_t length,
                    bl_sacct_pieces *pieces, bl_error *error)
{
    size_t width = strlen(layout->delimiter);
    pieces->count = 0;
    char *at = text;
    /* Most pieces are a few letters long, so one comparison finds several. */
    for (char *lane = text; width == 1 && text + length - lane >= BL_LANES; lane += BL_LANES)
        for (uint32_t ends = bl_lanes_spelling(lane, *layout->delimiter); ends; ends &= ends - 1) {
            bl_sacct_piece piece = {at, lane + bl_lanes_first(ends)};
            if (!bl_vec_push(pieces, piece, error))
                return false;
            at = piece.end + 1;
        }
    for (;; at += width) {
        bl_sacct_piece piece = {at, at + (piece_end(layout, at) - at)};
        if (!bl_vec_push(pieces, piece, error))
            return false;
        at = piece.end;
        if (at == text + length)
            break;
    }
    for (size_t i = 0; i < layout->padding && pieces->count > layout->count; i++)
        pieces->count -= length_of(pieces->items[pieces->count - 1]) == 0;
    return true;
}

size_t bl_sacct_count_pieces(const bl_sacct_layout *layout, const char *line)
{
    size_t count = 1;
    for (; *(line = piece_end(layout, line)); line += strlen(layout->delimiter))
        count++;
    return count;
}

/* The columns before any that may hold the delimiter vote. */
bool bl_sacct_starts_row(const bl_sacct_layout *layout, const char *line, bool last_row_is_short)
{
    size_t numbers = 0, good = 0, bad = 0, i = 0;
    const char *at = line;
    for (bool has_ended = false; i < layout->count && !bl_sacct_may_span(layout, i); i++) {
        bl_sacct_shape shape = layout->columns[i].shape;
        numbers += shape == BL_SACCT_NUMBER;
        if (has_ended)
            continue;
        const char *end = piece_end(layout, at);
        while (at < end && (*at == ' ' || *at == '"'))
            at++;
        bool looks_right = bl_sacct_is_typical(shape, at, (size_t)(end - at));
        bad += !looks_right;
        good += looks_right && shape == BL_SACCT_NUMBER && end > at;
        if (good >= NUMBERS_OF_A_ROW && good > bad)
            return true;
        has_ended = !*end;
        at = has_ended ? end : end + strlen(layout->delimiter);
    }
    size_t count = bl_sacct_count_pieces(layout, line);
    if (count >= layout->count && good > 0)
        return true;
    if (count >= layout->count && numbers < NUMBERS_OF_A_ROW)
        return bad == 0 || !last_row_is_short;
    return good > bad &&
           count >= (last_row_is_short ? layout->count : BL_MIN(i + 1, PIECES_OF_A_ROW));
}

/* The state (c, s) is that column c has just taken piece c + s, so s spare pieces have been used.
 * `choices` says for each what a cheapest way may do next. */
typedef struct search {
    const bl_sacct_layout *layout;
    const bl_sacct_piece *pieces;
    size_t spare;
    uint8_t *choices;
    int *costs; /* by s: the least for all columns from the one last weighed */
} search;

enum {
    CLOSE = 1,
    EXTEND = 2
};

static int cost_of_first_piece(bl_sacct_shape shape, bl_sacct_piece piece)
{
    piece = bl_sacct_trim(piece);
    return bl_sacct_fits(shape, piece.start, length_of(piece))
               ? !bl_sacct_is_typical(shape, piece.start, length_of(piece))
               : IMPOSSIBLE;
}

/* Free text seldom has a delimiter with nothing beside it, whereas many columns are empty. Features
 * never have, and nor are they named like the flags that often follow them. */
static int cost_of_joining(const bl_sacct_column *column, const bl_sacct_piece *piece)
{
    bool has_gap = length_of(piece[0]) == 0 || length_of(piece[1]) == 0;
    if (column->field != BL_SACCT_CONSTRAINTS)
        return has_gap;
    return has_gap || bl_sacct_is_typical(BL_SACCT_FLAG_LIST, piece[1].start, length_of(piece[1]))
               ? UNLIKELY
               : 0;
}

static void weigh_column(search *s, size_t column)
{
    bool spans = bl_sacct_may_span(s->layout, column);
    int rest = IMPOSSIBLE;
    for (size_t used = s->spare + 1; used-- > 0;) {
        const bl_sacct_piece *piece = &s->pieces[column + used];
        int closing = s->costs[used];
        int extending = spans && used < s->spare
                            ? rest + cost_of_joining(&s->layout->columns[column], piece)
                            : IMPOSSIBLE;
        rest = BL_MIN(closing, extending);
        s->choices[column * (s->spare + 1) + used] =
            (uint8_t)((closing == rest ? CLOSE : 0) | (extending == rest ? EXTEND : 0));
        int cost = rest + cost_of_first_piece(s->layout->columns[column].shape, *piece);
        s->costs[used] = BL_MIN(cost, IMPOSSIBLE);
    }
}

/* The column's cell in the cheapest way that makes the `preferred` choice whenever it can. */
static bl_sacct_piece take_cell(const search *s, size_t column, size_t *used, int preferred)
{
    const uint8_t *choices = &s->choices[column * (s->spare + 1)];
    char *start = s->pieces[column + *used].start;
    while (preferred == EXTEND ? choices[*used] & EXTEND : !(choices[*used] & CLOSE))
        ++*used;
    return (bl_sacct_piece){start, s->pieces[column + *used].end};
}

static bl_sacct_match doubt_of(const bl_sacct_column *column)
{
    if (column->field == BL_SACCT_UNUSED)
        return BL_SACCT_MATCHED;
    return bl_sacct_is_free_text(column->shape) || column->field == BL_SACCT_NODE_LIST ||
                   column->field == BL_SACCT_FLAGS
               ? BL_SACCT_TEXT_GUESSED
               : BL_SACCT_UNMATCHED;
}

/* Every cheapest way lies between the one that gives spare pieces to the latest columns, which is
 * taken, and the one that gives them to the earliest. */
static bl_sacct_match take_cells(const search *s, bl_sacct_piece *cells)
{
    bl_sacct_match match = BL_SACCT_MATCHED;
    for (size_t column = 0, used = 0, used_by_other = 0; column < s->layout->count; column++) {
        bl_sacct_piece cell = take_cell(s, column, &used, CLOSE);
        bl_sacct_piece other = take_cell(s, column, &used_by_other, EXTEND);
        if (length_of(cell) != length_of(other) ||
            memcmp(cell.start, other.start, length_of(cell)) != 0)
            match = BL_MAX(match, doubt_of(&s->layout->columns[column]));
        cells[column] = cell;
    }
    return match;
}

bool bl_sacct_join_pieces(const bl_sacct_layout *layout, bl_sacct_pieces *pieces,
                          bl_sacct_match *match, bl_error *error)
{
    search s = {.layout = layout, .pieces = pieces->items, .spare = pieces->count - layout->count};
    *match = BL_SACCT_UNMATCHED;
    if ((s.spare + 1) * layout->count > CHOICES_MAX)
        return true;
    s.choices = bl_alloc(s.spare + 1, layout->count, error);
    s.costs = s.choices ? bl_alloc(s.spare + 1, sizeof *s.costs, error) : NULL;
    bool ok = s.costs != NULL;
    for (size_t used = 0; ok && used < s.spare; used++)
        s.costs[used] = IMPOSSIBLE;
    for (size_t column = layout->count; ok && column-- > 0;)
        weigh_column(&s, column);
    if (ok && s.costs[0] < IMPOSSIBLE)
        *match = take_cells(&s, pieces->items);
    pieces->count = layout->count;
    free(s.choices);
    free(s.costs);
    return ok;
}
