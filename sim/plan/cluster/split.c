#include "sim/plan/cluster/split.h"

/* Of numbers that are not negative. Most jobs come in powers of two, and dividing is slow. */
static inline int64_t quotient(int64_t a, int64_t b)
{
    return (b & (b - 1)) == 0 ? a >> __builtin_ctzll((uint64_t)b) : a / b;
}

/* a x b / c, rounded down, for a result that fits. */
static int64_t scale(int64_t a, int64_t b, int64_t c)
{
    __extension__ typedef __int128 wide;
    int64_t product;
    return __builtin_mul_overflow(a, b, &product) ? (int64_t)((wide)a * b / c)
                                                  : quotient(product, c);
}

/* `rounding` is 0 for down, and `pieces` - 1 for up. */
static inline bl_resources divided(const bl_resources *total, int32_t pieces, int64_t rounding)
{
    return (bl_resources){(int32_t)quotient(total->cores + rounding, pieces),
                          (int32_t)quotient(total->gpus + rounding, pieces),
                          quotient(total->memory + rounding, pieces)};
}

static void size_even_pieces(bl_split *split)
{
    const bl_resources *total = &split->total;
    int32_t pieces = split->pieces;
    bl_resources least = split->least = divided(total, pieces, 0);
    const int32_t left_over[] = {total->cores - least.cores * pieces,
                                 total->gpus - least.gpus * pieces,
                                 (int32_t)(total->memory - least.memory * pieces)};
    for (int32_t first = 0, end; first < pieces; first = end) {
        end = pieces;
        for (size_t r = 0; r < BL_COUNT(left_over); r++)
            if (left_over[r] > first)
                end = BL_MIN(end, left_over[r]);
        bl_resources size = {least.cores + (first < left_over[0]),
                             least.gpus + (first < left_over[1]),
                             least.memory + (first < left_over[2])};
        split->sizes[split->size_count++] = (struct bl_piece_size){size, end - first};
    }
}

void bl_split_init(bl_split *split, const bl_shape *shape)
{
    int32_t wanted = shape->nodes ? shape->nodes : shape->gpus ? shape->gpus : shape->cores;
    int32_t pieces = BL_MIN(wanted, shape->cores);
    split->total = (bl_resources){shape->cores, shape->gpus, shape->memory};
    split->pieces = pieces;
    split->placed = 0;
    split->one_per_node = shape->nodes > 0;
    split->size_count = 0;
    if (split->one_per_node)
        size_even_pieces(split);
    else
        split->least = divided(&split->total, pieces, pieces - 1);
}

static int64_t pieces_within(int64_t available, int64_t total, int32_t pieces)
{
    return available >= total ? pieces
           : total == pieces  ? available
                              : scale(available, pieces, total);
}

int32_t bl_split_offer(const bl_split *split, const bl_resources *available)
{
    if (!bl_resources_cover(available, &split->least))
        return 0;
    if (split->one_per_node)
        return 1;
    int64_t by_cores = pieces_within(available->cores, split->total.cores, split->pieces);
    int64_t by_gpus = pieces_within(available->gpus, split->total.gpus, split->pieces);
    int64_t by_memory = pieces_within(available->memory, split->total.memory, split->pieces);
    int64_t by_devices = BL_MIN(by_cores, by_gpus);
    return (int32_t)BL_MIN(by_devices, by_memory);
}

static bl_parcel take_largest_pieces(bl_split *split, const bl_parcel *available)
{
    for (struct bl_piece_size *piece = split->sizes; piece < split->sizes + split->size_count;
         piece++)
        if (piece->left > 0 && bl_resources_cover(&available->amount, &piece->size)) {
            int32_t nodes = BL_MIN(piece->left, available->count);
            piece->left -= nodes;
            split->placed += nodes;
            return (bl_parcel){available->node, nodes, piece->size};
        }
    return (bl_parcel){0};
}

/* Rounded up, as offers assume, so that a job always fits again where it was reserved. */
static int64_t part_of(int64_t total, const bl_split *split, int32_t count)
{
    return total == 0               ? 0
           : total == split->pieces ? count
                                    : total - scale(total, split->pieces - count, split->pieces);
}

bl_parcel bl_split_take(bl_split *split, const bl_parcel *available)
{
    if (split->one_per_node)
        return take_largest_pieces(split, available);
    int32_t left = split->pieces - split->placed, offer = bl_split_offer(split, &available->amount);
    int32_t each = BL_MIN(offer, left);
    if (each == 0)
        return (bl_parcel){0};
    int32_t nodes = (int64_t)available->count * each <= left ? available->count : left / each;
    split->placed += nodes * each;
    return (bl_parcel){available->node,
                       nodes,
                       {(int32_t)part_of(split->total.cores, split, each),
                        (int32_t)part_of(split->total.gpus, split, each),
                        part_of(split->total.memory, split, each)}};
}
